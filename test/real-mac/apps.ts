// The AppKit fixture, which test/real-mac/run.ts has built into a folder of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { Witness, type Fixture } from "../rig/fixture.ts";

export function folder(): string {
  if (!process.env.HALOHAND_TEST_MAC) throw new Error("This is started by `npm test` or `npm run demo` on a Mac.");
  return process.env.HALOHAND_TEST_MAC;
}

/** Makes the fixture an app of this name in `parent`, and gives its bundle id. */
export async function bundle(name: string, parent: string): Promise<string> {
  const [app, id] = [join(parent, `${name}.app`), `test.fixture.${name}`];
  mkdirSync(join(app, "Contents/MacOS"), { recursive: true });
  cpSync(join(folder(), "form"), join(app, "Contents/MacOS/form"));
  const info = { Identifier: id, Name: name, Executable: "form", PackageType: "APPL" };
  const keys = Object.entries(info).map(([key, value]) => `<key>CFBundle${key}</key><string>${value}</string>`);
  writeFileSync(
    join(app, "Contents/Info.plist"),
    `<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>${keys.join("")}</dict></plist>`,
  );
  await execa("/usr/bin/codesign", ["--force", "--sign", "-", app]);
  return id;
}

function start(program: string, args: string[]) {
  const child = spawn(join(folder(), program), args);
  child.stderr.pipe(process.stderr, { end: false });
  const ended = once(child, "exit");
  // A frozen or suspended form heeds nothing milder.
  async function close() {
    child.kill("SIGKILL");
    await ended;
  }
  return Object.assign(new Witness(child), { pid: child.pid!, close });
}

/** It has the permissions of the terminal that runs the tests. */
export const startHands = () => start("form", ["--person"]);

export async function startForm(title = "appkit form"): Promise<Fixture> {
  const form = start("Form.app/Contents/MacOS/form", ["--title", title]);
  const window = (await form.saw({ event: "ready" }, 60_000)).window as number;
  return Object.assign(form, { app: `pid:${form.pid}`, window, title });
}
