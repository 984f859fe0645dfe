// The same cases on each compositor. `npm run test:wayland` runs this.
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const root = join(import.meta.dirname, "../..");
const compositors = ["sway", "gnome", "kwin"];

export default defineConfig({
  test: {
    root,
    maxWorkers: 3,
    projects: compositors.map((name) => ({
      test: {
        root,
        name,
        include: ["test/conformance/*.test.ts", `test/wayland/{all,${name}}[-.]*test.ts`],
        env: { HALOHAND_STAGE: "../wayland/stage", HALOHAND_COMPOSITOR: name },
        testTimeout: 90_000,
        hookTimeout: 180_000,
        expect: { poll: { timeout: 15_000, interval: 20 } },
      },
    })),
  },
});
