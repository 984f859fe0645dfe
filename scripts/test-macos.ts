// Checks on Linux as much of the macOS helper as runs there, with Debian's Swift. docs/macos.md says what that shows.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { swiftRoot } from "./swift-root.ts";

const cwd = join(import.meta.dirname, "..");
const swiftIn = (...folders: string[]) =>
  folders.flatMap((folder) =>
    readdirSync(join(cwd, folder), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".swift"))
      .map((path) => join(folder, path)),
  );

const root = await swiftRoot();
const scratch = mkdtempSync("/tmp/halohand-swift-");

async function step(what: string, words: string[]) {
  console.log(`== ${what}`);
  const { stdout } = await root.run(words, { cwd });
  if (stdout) console.log(stdout);
}

/** A copy without what needs the Objective-C runtime, which Swift on Linux lacks. */
function withoutObjectiveC(path: string): string {
  const copy = join(scratch, basename(path));
  const source = readFileSync(join(cwd, path), "utf8").replaceAll(/@convention\(c\) |@objc |#(?=selector\()/g, "");
  writeFileSync(copy, source);
  return copy;
}

try {
  const all = swiftIn("helper-macos", "test/macos", "test/fixtures/appkit");
  const unit = join(scratch, "unit");
  await step("Parse every Swift file", [
    "sh",
    "-ec",
    'for file; do swiftc -frontend -parse "$file"; done',
    "sh",
    ...all,
  ]);
  await step("Lint them", [
    "swift",
    "format",
    "lint",
    "--strict",
    "--configuration=helper-macos/.swift-format",
    ...all,
  ]);
  // As far as SIL, where Swift checks initialization, exclusive access and escaping closures.
  await step("Check the native layer against stand-ins for Apple's declarations", [
    ...["swiftc", "-emit-sil", "-o", "/dev/null", "-wmo", "-swift-version", "5", "-warnings-as-errors"],
    ...["-I", "test/macos/apple", "-module-cache-path", join(scratch, "modules")],
    ...swiftIn("helper-macos/core"),
    ...swiftIn("helper-macos/native").map(withoutObjectiveC),
  ]);
  await step("Build the core", ["swiftc", "-wmo", "-o", unit, ...swiftIn("helper-macos/core", "test/macos/unit")]);
  await step("The vectors and the framing", [unit]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "test/macos/vitest.config.ts"];
process.exitCode = (await execa(process.execPath, vitest, { cwd, stdio: "inherit", reject: false })).exitCode ?? 1;
