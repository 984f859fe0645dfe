// Installs the real clients in the user's cache, once for each pair of versions, and tests halohand in them.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { toolchains } from "./debian-root.ts";

const [claude, codex] = ["2.1.358", "0.177.4"];
const folder = join(toolchains, `claude-${claude}-codex-${codex}`);

if (!existsSync(folder)) {
  console.log(`Installing Claude Code ${claude} and Codex ${codex} from npm in ${folder}.`);
  mkdirSync(toolchains, { recursive: true });
  const draft = mkdtempSync(`${folder}.draft-`);
  try {
    const packages = [`@anthropic-ai/claude-code@${claude}`, `@openai/codex@${codex}`];
    const run = execa({ cwd: draft, stdio: "inherit" });
    await run`npm install --prefix ${draft} --ignore-scripts --prefer-offline --no-audit --no-fund ${packages}`;
    // It puts the binary for this system in place.
    await run`${process.execPath} node_modules/@anthropic-ai/claude-code/install.cjs`;
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "test/clients/vitest.config.ts"];
const { failed } = await execa(process.execPath, [...vitest, ...process.argv.slice(2)], {
  env: { CLIENTS_BIN: join(folder, "node_modules", ".bin") },
  stdio: "inherit",
  reject: false,
});
process.exitCode = failed ? 1 : 0;
