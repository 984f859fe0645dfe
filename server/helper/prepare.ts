// Builds the helper once for each state of its sources.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Failure, tolerate } from "../errors.ts";
import { cacheFolder, readIfThere, shortHash } from "../files.ts";
import type { Platform } from "./platform.ts";

export interface Sources {
  version: string;
  files: [path: string, content: Buffer][];
}

export function readSources({ sources }: Platform): Sources {
  const files: Sources["files"] = readdirSync(sources.folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => sources.files.test(path))
    .sort()
    .map((path) => [path, readFileSync(join(sources.folder, path))]);
  return { version: shortHash(...files.flat()), files };
}

/** Throws with the fix if something that the helper needs is missing. */
export async function demandRequirements(platform: Platform): Promise<void> {
  const unmet = (await platform.requirements()).filter(({ met }) => !met);
  if (unmet.length === 0) return;
  throw new Failure("computer_use_unavailable", `Missing: ${unmet.map(({ what }) => what).join(", ")}`, {
    next: `Ask the person to run: ${unmet.map(({ fix }) => fix).join("; ")}`,
  });
}

let buildingSince: number | undefined;

/** What a call that waits for the helper is waiting for, if that is its build. */
export function buildProgress(): string | undefined {
  if (buildingSince === undefined) return undefined;
  return `Building the helper, as on every first run (${((Date.now() - buildingSince) / 1000).toFixed(0)} s so far)`;
}

/** The folder of the built helper, which appears whole or not at all. Of servers that race for it, one builds. */
export async function prepareHelper(platform: Platform, sources: Sources): Promise<string> {
  const built = join(cacheFolder, `helper-${sources.version}`);
  if (existsSync(built)) return built;
  buildingSince = Date.now();
  try {
    await demandRequirements(platform);
    await mkdir(cacheFolder, { recursive: true });
    const claim = `${built}.builder`;
    while (!existsSync(built)) {
      const mine = await writeFile(claim, String(process.pid), { flag: "wx" }).then(() => true, tolerate("EEXIST"));
      if (mine) await build(platform, sources, built).finally(() => rm(claim, { force: true }));
      else if (await isAbandoned(claim)) await rm(claim, { force: true });
      else await delay(50);
    }
    return built;
  } finally {
    buildingSince = undefined;
  }
}

const longestBuildMs = 15 * 60_000;

async function isAbandoned(claim: string): Promise<boolean> {
  const age = Date.now() - ((await stat(claim).catch(tolerate("ENOENT")))?.mtimeMs ?? Date.now());
  const pid = Number(readIfThere(claim)?.toString());
  if (!pid) return age > 5000;
  try {
    process.kill(pid, 0);
    return age > longestBuildMs;
  } catch (thrown) {
    tolerate("ESRCH", "EPERM")(thrown);
    return true;
  }
}

async function build(platform: Platform, { files }: Sources, built: string): Promise<void> {
  if (existsSync(built)) return;
  const draft = await mkdtemp(`${built}.draft-`);
  try {
    for (const [path, content] of files) {
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await writeFile(join(draft, path), content);
    }
    await platform.build(draft);
    // Windows refuses while a virus scanner has one of the new files open.
    const move = (): Promise<void> => rename(draft, built).catch(tolerate("ENOTEMPTY", "EEXIST"));
    for (let tries = 0; tries < 50 && !existsSync(built); tries++)
      await move().catch(async (thrown: unknown) => {
        tolerate("EPERM", "EBUSY")(thrown);
        await delay(100);
      });
    if (!existsSync(built)) await move();
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
