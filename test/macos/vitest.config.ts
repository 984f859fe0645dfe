// The helper's core on a pretend Mac. `npm run test:macos` runs this.
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const patient = {
  root: join(import.meta.dirname, "../.."),
  env: { HALOHAND_STAGE: "../macos/stage" },
  testTimeout: 60_000,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 15_000, interval: 20 } },
};

export default defineConfig({
  test: {
    root: patient.root,
    maxWorkers: 2,
    globalSetup: "test/macos/setup.ts",
    projects: [
      { test: { ...patient, name: "first run", include: ["test/macos/first-run.test.ts"], testTimeout: 600_000 } },
      {
        test: {
          ...patient,
          name: "pretend Mac",
          include: ["test/{conformance,macos}/*.test.ts"],
          exclude: ["test/macos/first-run.test.ts"],
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
