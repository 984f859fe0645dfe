// Builds the helper once for each state of its sources.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure, tolerate } from "../errors.ts";
import { cacheFolder, shortHash } from "../files.ts";
import type { Platform } from "./platform.ts";

export interface Sources {
  version: string;
  files: [path: string, content: Buffer][];
}

export function readSources({ sources }: Platform): Sources {
  const files: Sources["files"] = readdirSync(sources.folder, { recursive: true, encoding: "utf8" })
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

/** The folder of the built helper. It appears whole or not at all, so servers can race for it. */
export async function prepareHelper(platform: Platform, { version, files }: Sources): Promise<string> {
  const built = join(cacheFolder, `helper-${version}`);
  if (existsSync(built)) return built;
  await demandRequirements(platform);
  await mkdir(cacheFolder, { recursive: true });
  const draft = await mkdtemp(`${built}.draft-`);
  try {
    for (const [path, content] of files) {
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await writeFile(join(draft, path), content);
    }
    await platform.build(draft);
    await rename(draft, built).catch(tolerate("ENOTEMPTY", "EEXIST"));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return built;
}
