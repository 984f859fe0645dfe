// The entry of `npm run demo`, `npm test` and `npm run bench`, which work in a fresh clone.
import { join } from "node:path";
import { checkout, giveUp, installNodePackages, installSystemPackages, succeeds } from "./install.js";

const [purpose = "", ...args] = process.argv.slice(2);

/** @param {string} script */
const buildAndRun = (script) =>
  succeeds(["npm", "run", "--silent", "build"]) && succeeds([process.execPath, "--import=tsx", script, ...args]);

function test() {
  // Arguments choose among vitest's tests.
  const helper =
    args.length > 0 || succeeds(["/usr/bin/python3", "-m", "pytest", "-q"], { cwd: join(checkout, "helper-linux") });
  const rest = succeeds([process.execPath, "node_modules/vitest/vitest.mjs", "run", ...args]);
  if (!helper) console.error("The helper's Python tests failed; see above.");
  return helper && rest;
}

const work = new Map([
  ["demo", () => buildAndRun("scripts/demo.ts")],
  ["bench", () => buildAndRun("bench/main.ts")],
  ["soak", () => buildAndRun("test/soak/main.ts")],
  ["test", test],
  ["test:windows", () => buildAndRun("scripts/test-windows.ts")],
  ["test:macos", () => buildAndRun("scripts/test-macos.ts")],
  ["test:wayland", () => buildAndRun("scripts/test-wayland.ts")],
  ["test:clients", () => buildAndRun("scripts/test-clients.ts")],
]).get(purpose);

if (!work) giveUp("Usage: node scripts/run.js demo|test|bench|soak [arguments]");
if (process.platform === "win32" && ["demo", "test", "test:windows"].includes(purpose)) {
  installNodePackages();
  if (purpose === "demo") args.unshift("demo");
  process.exit(buildAndRun("scripts/test-windows.ts") ? 0 : 1);
}
if (process.platform === "darwin" && ["demo", "test"].includes(purpose)) {
  installNodePackages();
  if (purpose === "demo") args.unshift("demo");
  process.exit(buildAndRun("test/real-mac/run.ts") ? 0 : 1);
}
if (process.platform !== "linux") giveUp(`The ${purpose} command starts an X11 desktop of its own, so it needs Linux.`);
installSystemPackages(purpose === "test:clients" ? "demo" : purpose === "soak" ? "test" : purpose);
if (purpose === "test:windows") installSystemPackages("demo");
installNodePackages();
process.exitCode = work() ? 0 : 1;
