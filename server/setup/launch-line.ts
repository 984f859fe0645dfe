// How a client starts this installation. The paths are absolute, since an app started from a menu has another PATH,
// and nothing stands between the client and Node, since the end-of-turn hook knows a server by its parent.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { packageFolder, settingsPath, type Environment } from "../files.ts";
import { folderVariables } from "../helper/linux-desktop.ts";

export interface LaunchLine {
  command: string;
  args: string[];
  /** `undefined` takes out what an earlier setup has left. */
  env: Environment;
}

/** Links that outlive an upgrade of Node, unlike the folder that they lead to. */
const steadyLinks = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/home/linuxbrew/.linuxbrew/bin/node"];

export function launchLine(): LaunchLine {
  const node = steadyLinks.find((link) => existsSync(link) && realpathSync(link) === process.execPath);
  // A client may strip these or never have had them, and its server must still read the file that setup wrote.
  // A file that an entry already names stays, since it may be stricter than the common one.
  const env: Environment = process.env.HALOHAND_SETTINGS ? { HALOHAND_SETTINGS: settingsPath } : {};
  for (const name of process.platform === "linux" ? folderVariables : []) env[name] = process.env[name] || undefined;
  return { command: node ?? process.execPath, args: [join(packageFolder, "dist", "halohand.js")], env };
}

export const hookWords = ({ command, args }: LaunchLine): string[] => [command, ...args, "hook", "turn-end"];

/** A word as `shellLine` writes it: nothing that a shell would expand, join or run beside it. */
const word = String.raw`(?:\\'|[\w./:\\-]|'[^']*'|"[^"$\x60]*")+`;
const ourLine = new RegExp(String.raw`^(?:& )?(?:${word} )?(?=.*halohand(?:\.js)?['"]? hook)${word} hook turn-end$`);

/** Whether a hook, or a group of them, is ours from any installation. One that does more besides is the person's. */
export function isOurHook(hook: unknown): boolean {
  if (typeof hook === "string") return ourLine.test(hook);
  if (Array.isArray(hook)) return hook.every((each) => typeof each === "string") && isOurHook(shellLine(hook));
  if (typeof hook !== "object" || hook === null) return false;
  if ("hooks" in hook) return Array.isArray(hook.hooks) && hook.hooks.some(isOurHook);
  const args: unknown[] = "args" in hook && Array.isArray(hook.args) ? hook.args : [];
  return "command" in hook && isOurHook(args.length > 0 ? [hook.command, ...args] : hook.command);
}

/** For sh, or for PowerShell on Windows. */
export function shellLine(words: string[]): string {
  const windows = process.platform === "win32";
  const quoted = words.map((word) =>
    /^[\w./-]+$/.test(word) ? word : `'${windows ? word.replace(/['‘’]/g, "$&$&") : word.replaceAll("'", "'\\''")}'`,
  );
  return [...(windows ? ["&"] : []), ...quoted].join(" ");
}
