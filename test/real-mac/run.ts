// `npm test` and `npm run demo` on a Mac. `demo` runs the demo alone, and other arguments choose among the cases.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { checkout, python } from "../../scripts/desktop/desktop.ts";
import { Failure, messageOf } from "../../server/errors.ts";
import { readIfThere } from "../../server/files.ts";
import type { HelperClient } from "../../server/helper/client.ts";
import { connectHelper } from "../../server/helper/connect.ts";
import { compile } from "../../server/helper/macos.ts";
import { bundle, startHands } from "./apps.ts";
import { demo } from "./demo.ts";

const args = process.argv.slice(2);
const isDemo = args[0] === "demo";
const folder = mkdtempSync("/tmp/halohand-mac-");
// The helper is the person's own build, which holds the permissions, on a socket where none of their agents is.
Object.assign(process.env, { HALOHAND_TEST_MAC: folder, XDG_RUNTIME_DIR: folder, HALOHAND_STAGE: "macos" });

async function demandPermissions(helper: HelperClient) {
  const { missing = [] } = await helper.request("status", {});
  const needed = missing.filter(({ what }) => !isDemo || what.includes("Accessibility"));
  if (needed.length === 0) return;
  await helper.request("permit", {}, { timeoutMs: 60_000 });
  throw new Error(`${needed.map(({ what, fix }) => `Missing: ${what}. ${fix}`).join("\n")}\nThen run this again.`);
}

async function conformance() {
  if ((await execa(python, ["-c", "import PIL"], { reject: false })).failed)
    throw new Error(`The cases read images with Pillow. Run: ${python} -m pip install --user pillow`);
  console.log("The cases take over the display, keyboard, pointer and clipboard. Leave them alone until the end.");
  // The display keeps its mode for as long as this process lives.
  const hands = startHands();
  try {
    const { trusted, roomy } = await hands.tell({ do: "sit" });
    if (!trusted)
      throw new Error("The cases play the person. Allow this terminal in Privacy & Security > Accessibility.");
    if (!roomy) throw new Error("The main display has no mode of 1920×1080 or more with one pixel to the point.");
    const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project=conformance", "--no-file-parallelism"];
    await execa(process.execPath, [...vitest, "--exclude=test/rig/**", ...args], { cwd: checkout, stdio: "inherit" });
  } finally {
    await hands.close();
  }
}

let helper: HelperClient | undefined;
try {
  console.log("Building the helper, if its sources have changed, and the AppKit form.");
  helper = await connectHelper();
  await demandPermissions(helper);
  const sources = join(checkout, "test/fixtures/appkit");
  const files = readdirSync(sources).filter((name) => name.endsWith(".swift"));
  await compile(files, join(folder, "form"), sources);
  const app = await bundle("Form", folder);
  if (!isDemo) await conformance();
  if (isDemo || args.length === 0) await demo(app);
} catch (error) {
  process.exitCode = 1;
  console.error(messageOf(error), (error instanceof Failure && error.particulars.next) || "");
  console.error(readIfThere(join(folder, "halohand/macos.sock.log"))?.toString().slice(-4000) ?? "");
} finally {
  helper?.close();
  rmSync(folder, { recursive: true, force: true });
}
// A form that a failure has left open would keep this process, and ends with it.
process.exit();
