import { defineConfig } from "vitest/config";

// These need npm's registry, so they are apart from `npm test`.
export default defineConfig({
  test: {
    include: ["test/clients/*.check.ts"],
    testTimeout: 120_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 50 } },
  },
});
