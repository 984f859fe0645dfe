// Opens the panel in the person's browser. Every user of the machine can read a command line, so the browser is given
// a file that only this user can read, and that sends it on to the URL with the token.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runtimeFolder } from "../files.ts";

const openers: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Settles when the opener ends, which can be as late as the browser does. */
export async function openInBrowser(url: string): Promise<void> {
  const path = join(runtimeFolder(), `panel-${String(process.pid)}.html`);
  const head = `<meta name="referrer" content="no-referrer"><meta http-equiv="refresh" content="0; url=${url}">`;
  writeFileSync(path, `<!doctype html><meta charset="utf-8"><title>halohand panel</title>${head}`, { mode: 0o600 });
  process.once("exit", () => rmSync(path, { force: true }));

  const [command, ...args] = openers[process.platform] ?? ["xdg-open"];
  // Detached, or the Ctrl+C that ends the panel would end the person's browser too.
  const opener = spawn(command, [...args, path], { detached: true, stdio: "ignore", windowsHide: true });
  await once(opener, "exit");
  if (opener.exitCode !== 0) throw new Error(`${command} ended with ${String(opener.exitCode ?? opener.signalCode)}`);
}
