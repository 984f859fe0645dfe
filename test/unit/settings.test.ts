import { lstatSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { SettingsFile } from "../../server/policy/settings-file.ts";

const folder = mkdtempSync(join(tmpdir(), "halohand-settings-"));
afterAll(() => rmSync(folder, { recursive: true }));

let count = 0;
function file(content) {
  const path = join(folder, `${count++}.json`);
  writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return new SettingsFile(path);
}

test.each([
  ["no file", new SettingsFile(join(folder, "none/settings.json"))],
  ["an empty file", file("")],
  ["the master switch alone", file({ enabled: true })],
  ["a provider without the master switch", file({ providers: { claude: true } })],
  ["another provider", file({ enabled: true, providers: { codex: true, other: true } })],
  ["false", file({ enabled: true, providers: { claude: false } })],
])("an agent is off with %s", (_, settings) => {
  expect(settings.standing("claude").code).toBe("computer_use_disabled");
});

test("a provider's object overrides the common keys, and adds to blockedApps", () => {
  const settings = file({
    enabled: true,
    lookOnly: true,
    allowedApps: ["a"],
    blockedApps: ["b"],
    providers: { claude: true, codex: { lookOnly: false, allowedApps: [], blockedApps: ["c"] } },
  });
  expect(settings.standing("claude")).toMatchObject({
    approval: "ask",
    lookOnly: true,
    allowedApps: ["a"],
    blockedApps: ["b"],
  });
  expect(settings.standing("codex")).toMatchObject({ lookOnly: false, allowedApps: [], blockedApps: ["b", "c"] });
});

test("a byte-order mark, comments, trailing commas and CRLF read like a clean file", () => {
  const settings = file('\ufeff// mine\r\n{\r\n"enabled": true, /* on */\r\n"providers": {"claude": true,},\r\n}\r\n');
  expect(settings.standing("claude")).toEqual(file({ enabled: true, providers: { claude: true } }).standing("claude"));
});

test.each([
  ['{\n  "enabled": true\n  "lookOnly": true}', ":3:3: not valid JSON (comma expected)"],
  ['{\n  "lookonly": true}', ':2:3: unknown key "lookonly"'],
  ['{"providers": {"claud": true}}', ':1:16: unknown key "providers.claud"'],
  ['{"providers": {"codex": {"providers": {}}}}', ':1:26: unknown key "providers.codex.providers"'],
  ['{"providers": {"codex": {"approval": "yes"}}}', ":1:26: providers.codex.approval: expected one of"],
  ['{"providers": {"codex": "on"}}', ":1:16: providers.codex: expected boolean or object"],
  ['{"enabled": "true"}', ":1:2: enabled: expected boolean, received string"],
  ['{"lookOnly": true, "lookOnly": false}', ':1:20: the key "lookOnly" stands twice'],
  ["[]", ":1:1: expected object"],
  [Buffer.from("\ufeff{}", "utf16le"), " cannot be read as UTF-8"],
])("a broken file turns everything off, and names the place and the cause: %s", (text, said) => {
  const settings = file(text);
  expect(settings.standing("claude").headline).toContain(`settings_invalid: ${settings.path}${said}`);
});

test("allowing an app keeps comments, other keys and a link", async () => {
  const real = file(
    '{\n\t// why\n\t"enabled": true,\n\t"providers": { "claude": true, "codex": { "allowedApps": ["x",] } },\n}\n',
  );
  const settings = new SettingsFile(join(folder, "link.json"));
  symlinkSync(real.path, settings.path);
  await settings.allowApp("claude", "/usr/bin/a");
  await settings.allowApp("claude", "/usr/bin/a");
  await settings.allowApp("codex", "/usr/bin/b");
  expect(lstatSync(settings.path).isSymbolicLink()).toBe(true);
  expect(readFileSync(real.path, "utf8")).toContain("\t// why\n");
  expect(real.standing("claude").allowedApps).toEqual(["/usr/bin/a"]);
  expect(real.standing("codex").allowedApps).toEqual(["x", "/usr/bin/b"]);
});

test("an edit is noticed, also when the folder is made later", async () => {
  const settings = new SettingsFile(join(folder, "later/halohand/settings.json"));
  let seen;
  const stop = settings.watch(() => (seen = settings.read()));
  mkdirSync(join(folder, "later/halohand"), { recursive: true });
  for (const enabled of [true, false]) {
    writeFileSync(settings.path, JSON.stringify({ enabled }));
    await vi.waitFor(() => expect(seen).toEqual({ enabled }), 10_000);
  }
  stop();
});
