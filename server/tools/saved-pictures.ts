import { randomUUID } from "node:crypto";
import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tolerate } from "../errors.ts";
import { cacheFolder } from "../files.ts";
import type { Picture } from "../road/sight.ts";

const keptMs = 7 * 24 * 3600_000;
const folder = join(cacheFolder, "screenshots");

export async function removeOldPictures(): Promise<void> {
  for (const name of (await readdir(folder).catch(tolerate("ENOENT"))) ?? []) {
    const old = await stat(join(folder, name)).catch(tolerate("ENOENT"));
    if (old && Date.now() - old.mtimeMs > keptMs) await rm(join(folder, name), { force: true });
  }
}

/** Returns the file's path. */
export async function savePicture({ data, mimeType }: Picture): Promise<string> {
  await removeOldPictures();
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const time = new Date().toISOString().replaceAll(":", "-");
  const path = join(folder, `${time}-${randomUUID().slice(0, 4)}.${mimeType.replace("image/", "")}`);
  await writeFile(path, data, { mode: 0o600 });
  return path;
}
