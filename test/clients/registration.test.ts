// What setup does to each client's files.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { valueAt } from "../../server/json-text.ts";

const folder = fs.mkdtempSync(join(tmpdir(), "halohand-setup-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));
const home = join(folder, "home");
const moved = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "PI_CODING_AGENT_DIR", "PI_CONFIG_DIR"];
for (const name of Object.keys(process.env).filter((each) => /^(XDG|HALOHAND)_/.test(each) || moved.includes(each))) {
  vi.stubEnv(name, undefined);
}
Object.entries({ HOME: home, PATH: "", XDG_STATE_HOME: join(folder, "state") }).map((pair) => vi.stubEnv(...pair));
const { knownClients } = await import("../../server/setup/clients.ts");
const { register, registrationOf, unregister } = await import("../../server/setup/registration.ts");
const { settingsPath } = await import("../../server/files.ts");
const { launchLine, shellLine } = await import("../../server/setup/launch-line.ts");

const pretend = (value) => Object.defineProperty(process, "platform", { value });
beforeEach(() => {
  fs.rmSync(home, { recursive: true, force: true });
  fs.mkdirSync(home);
});
afterEach(() => void pretend("linux"));

const client = (wanted) => knownClients().find(({ id }) => id === wanted);
const read = (name) => fs.readFileSync(join(home, name), "utf8");
const json = (name, ...path) => valueAt(read(name).replace("\ufeff", ""), path);
const toml = () => getStaticTOMLValue(parseTOML(read(".codex/config.toml")));
function write(files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    fs.writeFileSync(join(home, name), text);
  }
}
const everything = () =>
  fs
    .readdirSync(home, { recursive: true })
    .sort()
    .map((name) => {
      const stat = fs.lstatSync(join(home, name));
      return [name, stat.mode, stat.isFile() && read(name)];
    });

const { command, args, env } = JSON.parse(JSON.stringify(launchLine()));
const hookWords = [command, ...args, "hook", "turn-end"];
const hook = { type: "command", command: shellLine(hookWords) };
const theirHook = '{ "hooks": [{ "type": "command", "command": "say done" }] }';
const servers = '\ufeff{\r\n\t// Mine\r\n\t"mcpServers": {\r\n\t\t"x": {"command": "y"}, // kept\r\n\t},\r\n}';

test.each([
  ...knownClients().flatMap(({ id }) => (id === "other" ? [] : [[id, "nothing", {}]])),
  [
    "claude",
    "other hooks",
    { ".claude.json": '{"a":1}', ".claude/settings.json": `{"hooks":{"Stop":[${theirHook}]}}` },
  ],
  [
    "claude",
    "empty things",
    { ".claude.json": "", ".claude/settings.json": '{\n  "hooks": {\n    "Stop": [ ]\n  }\n}\n' },
  ],
  ["claude-desktop", "comments", { ".config/Claude/claude_desktop_config.json": servers }],
  ["codex", "CRLF and no last line break", { ".codex/config.toml": '\ufeffmodel = "m" # why\r\n\r\n[tui]\r\nx = 1' }],
  ["codex", "a look-alike in a string", { ".codex/config.toml": 'a = """\n[mcp_servers.halohand]\nnotify = 1\n"""\n' }],
  ["codex", "dotted keys", { ".codex/config.toml": 'mcp_servers.x.command = "y"\nat = 2026-01-01T00:00:00Z\n' }],
  [
    "codex",
    "tables only",
    { ".codex/config.toml": '#:schema x\n[mcp_servers.x] # why\ncommand = "y"\n[[a]]\nb = nan\n\n\n' },
  ],
  [
    "codex",
    "its own notify",
    { ".codex/config.toml": 'notify = ["x"]\n', ".codex/hooks.json": `{"hooks":{"Stop":[${theirHook}]}}` },
  ],
  ["gemini", "comments", { ".gemini/settings.json": servers }],
  [
    "cursor",
    "empty things",
    { ".cursor/mcp.json": '{\n  "mcpServers": {}\n}', ".cursor/hooks.json": '{\n  "version": 1\n}\n' },
  ],
  ["opencode", "JSONC", { ".config/opencode/opencode.jsonc": '// Mine\n{"mcp": { /* none */ }}' }],
  ["omp", "comments", { ".omp/agent/mcp.json": servers }],
])("%s with %s is registered once, and left as it was found", async (id, _, files) => {
  write(files);
  const before = everything();
  expect(registrationOf(client(id))).toBe("absent");
  expect(await unregister(client(id))).toEqual([]);
  expect(await register(client(id))).not.toEqual([]);
  expect(registrationOf(client(id))).toBe("current");
  for (const [name, text] of Object.entries(files)) {
    for (const comment of text.match(/\/\/ \w+|# \w+|\/\*.*\*\/|"say done"/g) ?? [])
      expect(read(name)).toContain(comment);
  }
  expect(await register(client(id))).toEqual([]);
  await unregister(client(id));
  expect(everything()).toEqual(before);
});

test("each client gets its own shape", async () => {
  for (const each of knownClients()) await register(each);
  const server = { command, args, env };
  expect(json(".claude.json")).toEqual({ mcpServers: { halohand: { type: "stdio", ...server, alwaysLoad: true } } });
  expect(json(".claude/settings.json")).toEqual({ hooks: { Stop: [{ hooks: [hook] }] } });
  expect(json(".config/Claude/claude_desktop_config.json")).toEqual({ mcpServers: { halohand: server } });
  expect(toml()).toMatchObject({ notify: hookWords, mcp_servers: { halohand: { ...server, required: true } } });
  expect(json(".gemini/settings.json")).toMatchObject({
    mcpServers: { halohand: server },
    hooks: { AfterAgent: [{ hooks: [hook] }] },
  });
  expect(json(".cursor/hooks.json")).toEqual({ version: 1, hooks: { stop: [{ command: hook.command }] } });
  expect(json(".config/opencode/opencode.json", "mcp", "halohand")).toEqual({
    type: "local",
    command: [command, ...args],
    environment: env,
  });
  expect(json(".omp/agent/mcp.json", "mcpServers", "halohand")).toMatchObject(server);
  for (const plugin of [".config/opencode/plugins/halohand.js", ".omp/agent/extensions/halohand.js"]) {
    await execa(process.execPath, ["--input-type=module", "--check"], { input: read(plugin) });
  }
});

test("Codex's own notify stays, and a Stop hook takes the place of ours", async () => {
  write({ ".codex/config.toml": 'notify = ["x"]\n' });
  await register(client("codex"));
  expect(toml().notify).toEqual(["x"]);
  expect(json(".codex/hooks.json")).toEqual({ hooks: { Stop: [{ hooks: [hook] }] } });
  expect(client("codex").advice()).toContain("/hooks");
});

test("an earlier installation's entries are brought up to date, and keep what the person added", async () => {
  const old = { type: "command", command: "/old/node /old/halohand.js hook turn-end", timeout: 5 };
  write({
    ".gemini/settings.json": JSON.stringify({
      mcpServers: { halohand: { command: "/old/node", trust: true, env: { A: "b" } } },
      hooks: { AfterAgent: [{ hooks: [{ type: "command", command: "mine" }, old] }] },
    }),
    ".codex/config.toml": `notify = ["/old/halohand.js", "hook", "turn-end"]
[mcp_servers.halohand]
command = "/old/node"
[mcp_servers.halohand.tools.click]
approval_mode = "approve"

# Mine
[tui]
x = 1
`,
  });
  for (const id of ["gemini", "codex"]) {
    expect(registrationOf(client(id))).toBe("outdated");
    await register(client(id));
  }
  expect(json(".gemini/settings.json")).toMatchObject({
    mcpServers: { halohand: { command, trust: true, env: { A: "b" } } },
    hooks: { AfterAgent: [{ hooks: [{ command: "mine" }, { ...hook, timeout: 5 }] }] },
  });
  expect(toml()).toMatchObject({
    notify: hookWords,
    mcp_servers: { halohand: { command, tools: { click: { approval_mode: "approve" } } } },
  });
  for (const id of ["gemini", "codex"]) await unregister(client(id));
  expect(json(".gemini/settings.json")).toEqual({
    hooks: { AfterAgent: [{ hooks: [{ type: "command", command: "mine" }] }] },
  });
  expect(read(".codex/config.toml")).toBe("\n# Mine\n[tui]\nx = 1\n");
});

test("a settings file that an entry names stays when a later setup names none", async () => {
  for (const value of ["/moved/settings.json", undefined]) {
    vi.stubEnv("HALOHAND_SETTINGS", value);
    for (const id of ["codex", "cursor"]) await register(client(id));
    const envs = [toml().mcp_servers.halohand.env, json(".cursor/mcp.json", "mcpServers", "halohand", "env")];
    expect(envs.map((each) => each.HALOHAND_SETTINGS)).toEqual([settingsPath, settingsPath]);
  }
});

test("what the person has added since stays after a removal", async () => {
  await register(client("codex"));
  write({ ".codex/config.toml": `${read(".codex/config.toml")}# Later\n[tui]\nx = 1\n` });
  await unregister(client("codex"));
  expect(read(".codex/config.toml")).toBe("# Later\n[tui]\nx = 1\n");
});

test("a link stays a link, and a file keeps its mode", async () => {
  write({ "dotfiles/mcp.json": "{}\n", ".cursor/hooks.json": '{"version": 1}' });
  fs.chmodSync(join(home, "dotfiles/mcp.json"), 0o640);
  fs.symlinkSync("../dotfiles/mcp.json", join(home, ".cursor/mcp.json"));
  const before = everything();
  await register(client("cursor"));
  expect(read("dotfiles/mcp.json")).toContain("halohand");
  expect(everything().map(([name, mode]) => [name, mode])).toEqual(before.map(([name, mode]) => [name, mode]));
  await unregister(client("cursor"));
  expect(everything()).toEqual(before);
});

test.each([
  ["claude", ".claude/settings.json", '{\n"a": 1\n"b": 2}', ":3:1: not valid JSON (comma expected)"],
  ["claude", ".claude/settings.json", '{"hooks": {"Stop": "x"}}', ":1:20: expected a list"],
  ["cursor", ".cursor/mcp.json", '{"mcpServers": {}, "mcpServers": {}}', ':1:20: the key "mcpServers" stands twice'],
  ["gemini", ".gemini/settings.json", Buffer.from('{"a": "\xe9"}', "latin1"), ": The encoded data was not valid"],
  ["codex", ".codex/config.toml", 'a = 1\nb = "open\n', ":2:"],
  ["codex", ".codex/config.toml", 'mcp_servers = { x = { command = "y" } }\n', ": its mcp_servers is an inline table"],
  ["omp", ".omp/agent/extensions/halohand.js", "mine", ": halohand did not write it"],
])("%s gets nothing when %s is %j", async (id, name, text, cause) => {
  write({ [name]: text });
  const before = everything();
  await expect(register(client(id))).rejects.toThrow(`~/${name}${cause}`);
  expect(everything()).toEqual(before);
});

test("Claude Desktop's file is found on macOS, and in its package on Windows", () => {
  const path = () => dirname(client("claude-desktop").entries(launchLine())[0].path);
  pretend("darwin");
  expect(path()).toBe(join(home, "Library/Application Support/Claude"));
  pretend("win32");
  expect(path()).toBe(join(home, "AppData/Roaming/Claude"));
  const packaged = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude";
  write({ [`${packaged}/log`]: "" });
  expect(path()).toBe(join(home, packaged));
});

test("a hook's command survives spaces, quotes and dollars in its path", async () => {
  const word = `/it's a "$HOME"/x`;
  expect((await execa("/bin/sh", ["-c", shellLine(["printf", "%s", word])])).stdout).toBe(word);
  pretend("win32");
  expect(shellLine(["C:\\Program Files\\node.exe", "it's", "hook"])).toBe(
    "& 'C:\\Program Files\\node.exe' 'it''s' hook",
  );
});
