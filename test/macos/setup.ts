// One pretend home for the whole run. It is new, so the first server to start there builds the helper.
import { mkdtempSync, rmSync } from "node:fs";
import type { TestProject } from "vitest/node";
import { setup as buildServer } from "../rig/build.ts";
import { pretendEnvironment } from "./tools.ts";

declare module "vitest" {
  export interface ProvidedContext {
    pretendEnvironment: Awaited<ReturnType<typeof pretendEnvironment>>;
  }
}

export async function setup(project: TestProject) {
  buildServer();
  const folder = mkdtempSync("/tmp/halohand-home-");
  project.provide("pretendEnvironment", await pretendEnvironment(folder));
  return () => rmSync(folder, { recursive: true, force: true });
}
