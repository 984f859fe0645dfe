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
  const env: Environment = { HALOHAND_SETTINGS: process.env.HALOHAND_SETTINGS ? settingsPath : undefined };
  for (const name of process.platform === "linux" ? folderVariables : []) env[name] = process.env[name] || undefined;
  return { command: node ?? process.execPath, args: [join(packageFolder, "dist", "halohand.js")], env };
}

export const hookWords = ({ command, args }: LaunchLine): string[] => [command, ...args, "hook", "turn-end"];

/** Whether a hook is ours, from this installation or an earlier one. */
export const isOurHook = (hook: unknown): boolean => /halohand\b.*\bhook\W+turn-end\b/.test(JSON.stringify(hook ?? ""));

/** For sh, or for PowerShell on Windows. */
export function shellLine(words: string[]): string {
  const windows = process.platform === "win32";
  const quoted = words.map((word) =>
    /^[\w./-]+$/.test(word) ? word : `'${windows ? word.replace(/['‘’]/g, "$&$&") : word.replaceAll("'", "'\\''")}'`,
  );
  return [...(windows ? ["&"] : []), ...quoted].join(" ");
}
