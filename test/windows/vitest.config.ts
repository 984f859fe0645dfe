import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/conformance/*.test.ts", "test/windows/*.test.ts"],
    setupFiles: "test/windows/setup.ts",
    env: { HALOHAND_STAGE: "windows-stage" },
    // There is one desktop, with one keyboard.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 15_000, interval: 20 } },
  },
});
