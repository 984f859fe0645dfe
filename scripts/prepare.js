// npm's `prepare`: builds dist/ after `npm ci`, before `npm pack`, and in the clone that an install from git makes.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { checkout, giveUp, succeeds } from "./install.js";

const { npm_execpath: npm = "", npm_config_global_prefix: prefix = "", _PACOTE_NO_PREPARE_: preparing } = process.env;

// For `npm install --global <git URL>`, npm runs its own `npm install` in the clone with --global still set. That
// installs none of the build's tools...
if (!existsSync(join(checkout, "node_modules", "esbuild"))) {
  const install = ["ci", "--global=false", "--location=project", "--prefix", checkout, "--include=dev"];
  if (!succeeds([process.execPath, npm, ...install, "--ignore-scripts", "--no-audit", "--no-fund"])) {
    giveUp("The packages that build halohand could not be installed.");
  }
}

// ...and it puts a link to the clone, which is about to be deleted, in place of the folder that npm then unpacks into.
// `prepare` runs once more when that inner install has ended.
const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "halohand");
const isClone = basename(checkout).startsWith("git-clone");
if (isClone && !preparing && existsSync(installed) && lstatSync(installed).isSymbolicLink()) {
  if (realpathSync(installed) === realpathSync(checkout)) {
    rmSync(installed);
    mkdirSync(installed);
  }
}

process.exitCode = succeeds([process.execPath, "--import=tsx", "scripts/build.ts"]) ? 0 : 1;
