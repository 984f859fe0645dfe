import { defineConfig } from "vitest/config";

const onDesktop = { testTimeout: 60_000, hookTimeout: 90_000, expect: { poll: { timeout: 15_000, interval: 20 } } };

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
          // Every other folder, so that a new one is never left out.
          include: ["test/**/*.test.ts"],
          exclude: ["test/{unit,conformance,rig,windows,macos,wayland}/**"],
          globalSetup: "test/rig/build.ts",
          ...onDesktop,
        },
      },
    ],
  },
});
