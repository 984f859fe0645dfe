// Bundles the server into dist/, since loading its libraries file by file would take several times as long.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { writeFileSync } from "atomically";
import { build, type Plugin } from "esbuild";
import { packageFolder } from "../server/files.ts";
import { licences } from "./licences.ts";

const dist = join(packageFolder, "dist");
const entry = "halohand.js";

/** Two thirds of what the SDK loads, none of which is used: zod's 60 languages, and a validator for elicitation. */
const withoutBallast: Plugin = {
  name: "without-ballast",
  setup(bundle) {
    bundle.onLoad({ filter: /zod[/\\]v4[/\\]locales[/\\]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
    bundle.onLoad({ filter: /validation[/\\]ajv-provider\.js$/ }, () => ({
      contents: "export class AjvJsonSchemaValidator {}",
    }));
  },
};

const { outputFiles, metafile } = await build({
  absWorkingDir: packageFolder,
  entryPoints: { halohand: "server/main.ts", supervisor: "server/private/supervisor.js" },
  outdir: dist,
  bundle: true,
  splitting: true,
  minify: true,
  platform: "node",
  target: "node20",
  format: "esm",
  mainFields: ["module", "main"],
  // The build in plain JavaScript, which loads no native add-on.
  alias: { msgpackr: "msgpackr/pack" },
  plugins: [withoutBallast],
  // Bundled CommonJS libraries ask for Node's own modules this way.
  banner: { js: "const require = process.getBuiltinModule;" },
  write: false,
  metafile: true,
});

const page = await build({
  absWorkingDir: packageFolder,
  entryPoints: ["tsx", "html", "svg"].map((kind) => `server/panel/page/panel.${kind}`),
  outdir: dist,
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".html": "copy", ".svg": "copy" },
  write: false,
  metafile: true,
});
outputFiles.push(...page.outputFiles);

// A server may be starting from dist right now, so the entry changes last and old chunks stay for a while.
for (const { path, contents } of outputFiles.toSorted(
  (a, b) => Number(a.path.endsWith(entry)) - Number(b.path.endsWith(entry)),
)) {
  if (!existsSync(path) || !readFileSync(path).equals(contents))
    writeFileSync(path, Buffer.from(contents), { mode: 0o755 });
}
for (const name of readdirSync(dist).filter((each) => !outputFiles.some(({ path }) => basename(path) === each))) {
  const age = Date.now() - (statSync(join(dist, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  if (age > 3600_000 || process.env.npm_command === "pack" || process.env.npm_command === "publish")
    rmSync(join(dist, name), { force: true });
}
writeFileSync(join(packageFolder, "dist", "LICENSES.txt"), licences(metafile, page.metafile));
