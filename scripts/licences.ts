// The notices of the libraries that the build bundles, which their licences ask to be passed on.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";
import { packageFolder } from "../server/files.ts";

function noticeOf(library: string): string {
  const folder = join(packageFolder, library);
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
  if (files.length === 0) throw new Error(`${library} is bundled, and has no licence file`);
  const texts = files.map((name) => readFileSync(join(folder, name), "utf8").trim());
  return [`==== ${library.replace(/.*node_modules\//, "")} ====`, ...texts].join("\n\n");
}

export function licences(...builds: Metafile[]): string {
  const inputs = builds.flatMap(({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)));
  const libraries = new Set(inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return `The files in this folder hold these libraries.\n\n${[...libraries].sort().map(noticeOf).join("\n\n")}\n`;
}
