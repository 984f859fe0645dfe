// Checks the Windows helper: on Windows on the desktop itself, and on Linux under Wine.
// `demo` runs the demo instead, and other arguments choose among vitest's tests.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { execa } from "execa";
import { demandRequirements, readSources } from "../server/helper/prepare.ts";
import { windows } from "../server/helper/windows.ts";
import { checkout } from "./desktop/desktop.ts";
import { until } from "./desktop/until.ts";
import { Wine } from "./wine.ts";

const args = process.argv.slice(2);
const native = process.platform === "win32";
const folder = mkdtempSync(join(tmpdir(), "halohand-pc-"));
const helper = join(checkout, "helper-windows");
const run = execa({ cwd: checkout, stdio: "inherit", verbose: "short" });
const quietly = ["--disable-build-servers", "-tl:off", "-v", "q"];

async function checkSources() {
  await run("dotnet", ["build", join(helper, "Helper"), "-p:Lint=true", ...quietly]);
  await run("dotnet", ["test", join(helper, "Tests"), "-p:Lint=true", ...quietly]);
}

/** A copy of the package with the fixture beside it, so that nothing on the desktop depends on where the checkout is. */
async function lay() {
  const sources = readSources(windows);
  cpSync(join(checkout, "dist"), join(folder, "dist"), { recursive: true });
  cpSync(join(checkout, "package.json"), join(folder, "package.json"));
  const copySources = (to: string) => {
    for (const [path] of sources.files) cpSync(join(helper, path), join(to, path));
  };
  copySources(join(folder, "helper-windows"));
  await build({
    entryPoints: [join(checkout, "test/windows/usher.ts")],
    outfile: join(folder, "dist/usher.js"),
    bundle: true,
    platform: "node",
    format: "esm",
    alias: { msgpackr: "msgpackr/pack" },
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
  });
  await run("dotnet", ["build", "test/windows/Form", "-p:Lint=true", "-o", join(folder, "form"), ...quietly]);
  // Wine has .NET's runtime and no SDK, so the server's own build step runs out here. On Windows the server runs it.
  if (native) return;
  const built = join(folder, "local/halohand/Cache", `helper-${sources.version}`);
  copySources(built);
  await windows.build(built);
}

let wine: Wine | undefined;
let leave: (() => unknown) | undefined;
try {
  if (native) await demandRequirements(windows);
  if (args.length === 0) await checkSources();
  [wine] = await Promise.all([native ? undefined : Wine.prepare(), lay()]);

  const token = randomUUID();
  const inside = (path: string) => (native ? join(folder, path) : `Z:${join(folder, path).replaceAll("/", "\\")}`);
  mkdirSync(join(folder, "home"));
  const words = [inside("dist/usher.js"), inside("."), token, inside("home"), inside("local")];
  const usher = wine ? await wine.startNode(words, folder) : spawn(process.execPath, words, { stdio: "inherit" });
  await until("Windows' Node to start", () => usher.exitCode !== null || existsSync(join(folder, "port")), 120_000);
  const port = Number(readFileSync(join(folder, "port"), "utf8"));
  if (native) leave = () => usher.kill();

  const node = (...words: string[]) =>
    run(process.execPath, words, { env: { HALOHAND_TEST_PC: JSON.stringify({ port, token, folder }) } });
  if (args[0] !== "demo")
    await node("node_modules/vitest/vitest.mjs", "run", "-c", "test/windows/vitest.config.ts", ...args);
  if (args[0] === "demo" || args.length === 0) await node("--import=tsx", "test/windows/demo.ts");
} catch (error) {
  process.exitCode = 1;
  console.error(error instanceof Error ? error.message : error);
  for (const log of ["log", "home/.halohand/run/windows.sock.log"].map((name) => join(folder, name)))
    if (existsSync(log)) console.error(`${log}:\n${readFileSync(log, "utf8").slice(-4000)}`);
} finally {
  leave?.();
  await wine?.stop();
  // On Windows the helper holds its files until it leaves, five seconds after its last client.
  await rm(folder, { recursive: true, force: true, maxRetries: 20, retryDelay: 100 });
}
