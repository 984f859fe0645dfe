import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { checkout } from "../rig/index.ts";
import { scratch } from "../rig/scratch.ts";

test("a global install from a git URL builds itself, and runs once the clone has gone", async () => {
  const folder = scratch();
  const [repository, prefix] = [join(folder, "repository"), join(folder, "global")];
  // A repository of its own, which holds the working tree whether that is committed or not.
  await execa`git init --quiet --bare ${repository}`;
  const git = execa({
    cwd: checkout,
    env: { GIT_DIR: repository, GIT_WORK_TREE: checkout, GIT_CONFIG_GLOBAL: "/dev/null" },
  });
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.invalid commit --quiet --message test`;

  const url = `git+${pathToFileURL(repository)}`;
  await execa({ cwd: folder })`npm install --global --prefix ${prefix} --prefer-offline --no-audit --no-fund ${url}`;
  expect((await execa(join(prefix, "bin/halohand"), ["--version"])).stdout).toBe(manifest.version);
  expect(existsSync(join(prefix, "lib/node_modules/halohand/helper-linux/halohand_helper/__main__.py"))).toBe(true);
}, 300_000);
