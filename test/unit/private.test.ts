import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { appOf } from "../../server/policy/apps.ts";
import { Grants } from "../../server/policy/grants.ts";
import { memoryHolds } from "../../server/policy/holds.ts";
import { SettingsFile } from "../../server/policy/settings-file.ts";
import { defaultTerms } from "../../server/policy/settings.ts";
import { shellPrefix } from "../../server/private/environment.ts";

test("a shell gets each variable as it is, whatever it holds", () => {
  const text = fc.string({ unit: fc.constantFrom(..."'\"\\$`!*~;&|#() \n\ta=é") });
  const values = fc.sample(text, { seed: 1, numRuns: 200 });
  const prefix = shellPrefix(Object.fromEntries(values.map((value, index) => [`V${index}`, value])));
  const printed = execFileSync("sh", ["-c", `${prefix} env -0`], { encoding: "utf8", cwd: tmpdir() });
  expect(printed.split("\0")).toEqual(expect.arrayContaining(values.map((value, index) => `V${index}=${value}`)));
});

test("the settings can admit an app with no identity, but only on a private desktop", () => {
  const app = appOf({ pid: 7, start: "1", name: "Sketch", argv: [], aliases: [], categories: [] } as any);
  const admits = (terms) => new Grants(memoryHolds()).hasAccess(app, { ...defaultTerms, ...terms });
  expect(app.identity).toBeUndefined();
  for (const open of [{ approval: "allow-all" }, { allowedApps: ["sketch"] }]) {
    expect([admits(open), admits({ ...open, desktop: "private" })]).toEqual([false, true]);
  }
  expect(admits({ desktop: "private" })).toBe(false);
});

test.each(["darwin", "win32"] as const)("%s refuses, and never falls back to the person's desktop", (platform) => {
  const folder = mkdtempSync(join(tmpdir(), "halohand-unit-"));
  const pretence = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  onTestFinished(() => {
    pretence.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const path = join(folder, "settings.json");
  writeFileSync(path, JSON.stringify({ enabled: true, providers: { claude: true }, desktop: "private" }));
  expect(new SettingsFile(path).standing("claude")).toMatchObject({
    headline: expect.stringMatching(/^unsupported_capability: A private desktop needs Linux.*"desktop" to "user"/),
  });
});
