import { copyFile, mkdir, readdir } from "node:fs/promises";
import { cpus } from "node:os";
import { join } from "node:path";
import { Failure } from "../errors.ts";
import { packageFolder } from "../files.ts";
import type { Platform, Requirement } from "./platform.ts";

const oldestSystem = 14;
const bundle = "halohand.app";
const installTools = "xcode-select --install";

/** The system's own tool, whatever comes first on PATH. A failure is in the result. */
async function run(tool: string, args: string[], cwd?: string) {
  const { execa } = await import("execa");
  return execa(`/usr/bin/${tool}`, args, { cwd, reject: false, all: true });
}

function reaches(version: RegExpExecArray | null, major: number, minor = 0): boolean {
  const [has, hasMinor] = [Number(version?.[1]), Number(version?.[2] ?? 0)];
  return has > major || (has === major && hasMinor >= minor);
}

async function compiler(): Promise<Requirement> {
  const what = "Apple's Command Line Tools, with Swift 5.9 or later";
  // Without them, xcrun would open an installer's dialog, and xcode-select does not.
  if ((await run("xcode-select", ["--print-path"])).failed) return { what, met: false, fix: installTools };
  const { all, failed } = await run("xcrun", ["swiftc", "--version"]);
  if (reaches(/Swift version (\d+)\.(\d+)/.exec(all), 5, 9)) return { what, met: true };
  if (/xcodebuild -license/.test(all)) return { what, met: false, fix: "sudo xcodebuild -license" };
  return {
    what,
    met: false,
    fix: failed ? installTools : "softwareupdate --list, and install the tools that it names",
  };
}

/** Compiles an app for this Mac, whose processor is not Node's under Rosetta. */
export async function compile(sources: string[], output: string, cwd: string): Promise<void> {
  const processor = cpus().some(({ model }) => /Apple/.test(model)) ? "arm64" : "x86_64";
  const target = `${processor}-apple-macosx${oldestSystem}.0`;
  const options = ["-O", "-wmo", "-swift-version", "5", "-target", target, "-module-name", "Halohand"];
  await demand(run("xcrun", ["--sdk", "macosx", "swiftc", ...options, "-o", output, ...sources], cwd));
}

async function demand(running: ReturnType<typeof run>): Promise<void> {
  const { failed, all, shortMessage } = await running;
  if (!failed) return;
  const lines = all.trim().split("\n");
  const cause = lines.find((line) => line.includes("error:")) ?? (lines.at(-1) || shortMessage);
  // An update of the system can leave a compiler and an SDK that do not belong together.
  const next = /SDK is not supported by the compiler|redefinition of module|unable to load standard library/.test(all)
    ? `Ask the person to run: sudo rm -rf /Library/Developer/CommandLineTools && ${installTools}`
    : "Ask the person to report this line to halohand, with the output of `xcrun swiftc --version`.";
  throw new Failure("computer_use_unavailable", `The helper could not be built: ${cause?.slice(0, 500) ?? ""}`, {
    next,
  });
}

export const macos: Platform = {
  // The system ties permissions to the exact build, so nothing else may cause a new one.
  sources: { folder: join(packageFolder, "helper-macos"), files: /^((core|native)\/(\w+\/)*\w+\.swift|Info\.plist)$/ },

  desktopKey: () => "macos",

  async requirements() {
    const [{ stdout }, tools] = await Promise.all([run("sw_vers", ["-productVersion"]), compiler()]);
    const met = reaches(/^(\d+)\.(\d+)/.exec(stdout), oldestSystem);
    const fix = met ? undefined : "open x-apple.systempreferences:com.apple.preferences.softwareupdate";
    return [{ what: `macOS ${oldestSystem} or later`, met, fix }, tools];
  },

  async build(copy) {
    const sources = (await readdir(copy, { recursive: true })).filter((path) => path.endsWith(".swift"));
    const contents = join(copy, bundle, "Contents");
    await mkdir(join(contents, "MacOS"), { recursive: true });
    await copyFile(join(copy, "Info.plist"), join(contents, "Info.plist"));
    await compile(sources.sort(), join(contents, "MacOS", "halohand"), copy);
    await demand(run("codesign", ["--force", "--sign", "-", bundle], copy));
  },

  // Started through Launch Services, it has permissions of its own, and not those of whichever client came first.
  launch: (built, args, log) => ({
    command: "/usr/bin/open",
    args: ["-n", "-g", "--stderr", log, "-a", join(built, bundle), "--args", ...args],
    cwd: built,
    indirect: true,
  }),
};
