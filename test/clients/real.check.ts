// From a global install to a saved file, in the real Claude Code and the real Codex. `npm run test:clients` runs this.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, test } from "vitest";
import { Agent, checkout, decodeImage, id, launch, testDesktop } from "../rig/index.ts";
import { codexConfig, models, quietClaude, startClaude, startCodex } from "./sessions.ts";

const desktop = await testDesktop();
const model = await models();
afterAll(() => Object.values(model).forEach((each) => each.close()));

const npm = (args: string[], cwd = checkout) => execa("npm", [...args, "--no-audit", "--no-fund"], { cwd });
const prefix = join(desktop.folder, "global");
const packed = JSON.parse((await npm(["pack", "--json", "--pack-destination", desktop.folder])).stdout)[0];
await npm(["install", "--global", "--prefix", prefix, join(desktop.folder, packed.filename)]);

const { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR, HOME } = desktop.env;
const PATH = [join(prefix, "bin"), process.env.CLIENTS_BIN, dirname(process.execPath), "/usr/bin", "/bin"].join(
  delimiter,
);
const env = { PATH, HOME, DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR };
// Not the usual folder, and one that the clients know nothing of.
const XDG_CONFIG_HOME = join(HOME, "my settings");
const settingsPath = join(XDG_CONFIG_HOME, "halohand/settings.json");
const halohand = async (...args: string[]) =>
  (await execa("halohand", args, { env: { ...env, ...quietClaude, XDG_CONFIG_HOME }, extendEnv: false, cwd: HOME }))
    .stdout;

const configPath = desktop.write(".codex/config.toml", codexConfig(model.codex.url));
const file = desktop.write("notes.txt", "");
const app = "mousepad";
await Promise.all([
  halohand("setup", "claude", "codex", "--yes", "--set", `allowedApps=${app}`),
  launch(desktop, app, [file]),
]);
const [claude, codex] = await Promise.all([startClaude(model.claude, env), startCodex(model.codex, env)]);
const onlooker = await Agent.connect(desktop, { name: "onlooker" });
afterAll(() => onlooker.close());
const controller = async () => /^control: (.*)/im.exec(await onlooker.ok("status"))?.[1];

test("the package holds each helper's sources, the schema and the libraries' licences, and no tests or caches", () => {
  const paths = packed.files.map(({ path }) => path);
  for (const helper of readdirSync(checkout).filter((name) => name.startsWith("helper-"))) {
    expect(paths).toContainEqual(expect.stringMatching(`^${helper}/.*\\.(py|swift|cs)$`));
  }
  expect(paths).toContain("settings.schema.json");
  expect(paths.filter((path) => /(^|\/)(tests?|obj|artifacts|__pycache__|\.\w+_cache)\//i.test(path))).toEqual([]);
  const licences = readFileSync(join(prefix, "lib/node_modules/halohand/dist/LICENSES.txt"), "utf8");
  for (const library of ["@modelcontextprotocol/sdk", "zod", "execa", "@clack/prompts", "preact"]) {
    expect(licences).toContain(`==== ${library} ====`);
  }
});

test.each([
  ["Claude Code", claude],
  ["Codex", codex],
])("%s edits and saves a file, sees text and images, and frees the control with its turn", async (name, client) => {
  const { model } = client;
  await client.beginTurn();
  expect(JSON.stringify((await model.request()).tools)).toContain("select_menu");
  const state = await model.call("get_app_state", { app, screenshot: true });
  expect(state.text).toMatch(/notes\.txt/);
  expect(decodeImage(state.images[0]).width).toBeGreaterThan(300);

  const value = `Written by ${name}: café 日本語`;
  expect((await model.call("set_value", { element: id(state.text, /textbox/), value })).text).toMatch(/^verified/m);
  await model.call("select_menu", { app, path: ["File", "Save"] });
  await expect.poll(() => readFileSync(file, "utf8")).toBe(value);

  expect(await controller()).toContain(name);
  await client.endTurn();
  await expect.poll(controller).toMatch(/nobody/i);
  expect(client.child.exitCode).toBeNull();
});

test("turning codex off in the file stops Codex mid-task, and leaves Claude working", async () => {
  await Promise.all([codex.beginTurn(), claude.beginTurn()]);
  const write = (value) => ({ app, role: "textbox", value });
  const waiting = model.codex.call("run_steps", {
    steps: [
      { tool: "set_value", args: write("Codex began") },
      { tool: "wait_for", args: { app, name: "Never there", timeout_ms: 50_000 } },
      { tool: "set_value", args: write("Codex went on") },
    ],
  });
  await expect.poll(() => onlooker.ok("get_app_state", { app })).toContain("Codex began");
  expect((await model.claude.call("set_value", write("Too early"))).text).toMatch(/busy: .*Codex/);

  writeFileSync(settingsPath, readFileSync(settingsPath, "utf8").replace('"codex": true', '"codex": false'));
  expect((await waiting).text).toMatch(/computer_use_disabled: .*not_executed/s);
  expect((await model.codex.call("set_value", write("Codex again"))).text).toContain("computer_use_disabled:");

  await model.claude.call("type_text", { app, role: "textbox", text: "+Claude+" });
  await model.claude.call("select_menu", { app, path: ["File", "Save"] });
  await expect.poll(() => readFileSync(file, "utf8")).toContain("+Claude+");
  expect(readFileSync(file, "utf8").replace("+Claude+", "")).toBe("Codex began");
  await Promise.all([codex.endTurn(), claude.endTurn()]);
});

test("doctor sees both registrations, and --remove takes them out", async () => {
  const registered = async () => JSON.parse(await halohand("doctor", "--json")).clients.map(({ what }) => what);
  expect(await registered()).toEqual(
    expect.arrayContaining(["Claude Code is registered", "Codex is registered, and off in the settings"]),
  );
  await halohand("setup", "--remove", "--yes");
  expect(JSON.parse(readFileSync(join(HOME, ".claude.json"), "utf8")).mcpServers ?? {}).toEqual({});
  expect(readdirSync(join(HOME, ".claude"))).not.toContain("settings.json");
  expect(readFileSync(configPath, "utf8")).toBe(codexConfig(model.codex.url));
});
