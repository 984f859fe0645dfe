// Runs the Wayland tests, all inside the Debian root that has the compositors.
//
//   test-wayland.ts [vitest's arguments]      --project=sway chooses a compositor
//   test-wayland.ts --run command...          runs anything else in there
import { copyFileSync, existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { waylandRoot } from "./wayland-root.ts";

const cwd = join(import.meta.dirname, "..");
const root = await waylandRoot();

const node = `/usr/local/bin/node-${process.version}`;
if (!existsSync(join(root.path, node))) {
  const partial = join(root.path, `${node}.${process.pid}`);
  copyFileSync(process.execPath, partial);
  renameSync(partial, join(root.path, node));
}

const args = process.argv.slice(2);
const vitest = [node, "node_modules/vitest/vitest.mjs", "run", "--config", "test/wayland/vitest.config.ts"];
const words = args[0] === "--run" ? args.slice(1).map((word) => (word === "node" ? node : word)) : [...vitest, ...args];
const [file, ...rest] = root.command(words, [cwd, "/sys"]);
process.exitCode = (await execa(file, rest, { cwd, stdio: "inherit", reject: false })).exitCode ?? 1;
