import { defineConfig } from "vitest/config";

const onDesktop = { testTimeout: 60_000, hookTimeout: 90_000 };

export default defineConfig({
  test: {
    // Each file has a desktop of its own, with several busy processes.
    maxWorkers: 2,
    projects: [
      { test: { name: "unit", include: ["test/unit/**/*.test.ts"] } },
      { test: { name: "conformance", include: ["test/{conformance,rig}/**/*.test.ts"], ...onDesktop } },
      {
        test: {
          name: "desktop",
          include: ["test/{desktop,safety,background}/**/*.test.ts"],
          globalSetup: "test/rig/build.ts",
          ...onDesktop,
        },
      },
    ],
  },
});
