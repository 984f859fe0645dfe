// Walks the tool registry, so that a new tool fails here until it is shown to pass every gate.
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { tools } from "../../server/tools/registry.ts";
import {
  Agent,
  bin,
  decodeImage,
  id,
  magenta,
  Person,
  snapshotId,
  startFixture,
  testDesktop,
  until,
} from "../rig/index.ts";

const desktop = await testDesktop();
const person = new Person(desktop);
const form = await startFixture(desktop, "gtk3");
const { app } = form;

const samples = {
  status: {},
  list_apps: {},
  list_windows: { app },
  get_app_state: { app },
  find: { app, name: "Count" },
  read_text: { app },
  screenshot: { app },
  wait_for: { app, name: "Count" },
  click: { app, name: "Count" },
  hover: { app, name: "Canvas" },
  set_value: { app, name: "Name", value: "set" },
  select_text: { app, name: "Notes", text: "words" },
  type_text: { app, name: "Name", text: "typed" },
  paste_text: { app, name: "Name", text: "pasted" },
  press_key: { app, name: "Name", key: "k" },
  scroll: { app, name: "Rows", direction: "down" },
  drag: { app, from: { name: "Drag me" }, to: { name: "Drop here" } },
  perform_action: { app, name: "Count", action: "press" },
  select_menu: { app, path: ["File", "New"] },
  activate_app: { app },
  manage_window: { app, action: "move", bounds: { x: 200, y: 100 } },
  run_steps: { app, steps: [{ tool: "click", args: { name: "Count" } }] },
  computer: { actions: [{ action: "focus_app", app }] },
};

const named = (...kinds) => tools.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
const acting = named("action", "batch");
const switched = named("read", "action", "batch");
const inApp = switched.filter((name) => name !== "list_apps");

async function connect(given = {}, name?: string) {
  const settings = typeof given === "string" ? given : { screenTool: true, ...given };
  const agent = await Agent.connect(desktop, { settings, name });
  onTestFinished(() => agent.close());
  return agent;
}

/** Each of these tools answers that code, shows nothing of the app, and leaves it untouched. */
async function allRefuse(agent, names, code, before = () => undefined) {
  const bounds = await desktop.bounds(form.window);
  for (const name of names) {
    await before();
    const { text, images, isError } = await agent.call(name, samples[name]);
    expect({ name, code: text.split(":")[0], isError }).toEqual({ name, code, isError: true });
    if (acting.includes(name)) expect(text, name).toMatch(/\ndelivery: none$/);
    // `computer` ends with the screen as far as the agent may read it.
    if (name === "computer" && /look_only|busy|user_active/.test(code)) continue;
    if (name === "computer" && images[0]) expect(decodeImage(images[0].data).find(magenta)).toBeUndefined();
    else expect(images, name).toEqual([]);
    if (code !== "user_active") expect(text, name).not.toMatch(/\[\d+\]|gtk3 form/);
  }
  await form.sync();
  expect(form.log.filter(({ event, key }) => event !== "active" && key !== "Shift_L")).toEqual([]);
  expect(await desktop.bounds(form.window)).toEqual(bounds);
}

beforeEach(async () => {
  await form.set("Notes", "some words");
  await form.forget();
});

test("every tool has a sample, and with the gates open each one works and is recorded", async () => {
  expect(Object.keys(samples)).toEqual(tools.map(({ name }) => name));
  const agent = await connect();
  for (const { name } of tools) await agent.ok(name, samples[name]);
  await agent.ok("manage_window", { app, action: "move", bounds: { x: 20, y: 250 } });
  await form.saw({ event: "press", name: "New" });
  const log = await desktop.run(process.execPath, [bin, "log", "--json"], agent.env);
  const entries = log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const tool of inApp)
    expect(entries).toContainEqual({
      v: 1,
      time: expect.any(String),
      agent: "claude",
      app: "gtk3.py",
      tool,
      outcome: expect.stringMatching(/^(ok|verified|unverified)$/),
    });
  expect(log).not.toMatch(/typed|pasted|words|Count|gtk3 form/);
});

test("off: only status is listed or answers", async () => {
  const agent = await connect({ providers: { codex: true } });
  expect((await agent.client.listTools()).tools.map(({ name }) => name)).toEqual(["status"]);
  expect(await agent.ok("status")).toContain(agent.settingsPath);
  await allRefuse(agent, switched, "computer_use_disabled");
});

test("broken settings", async () => allRefuse(await connect('{"enabled": tru}'), switched, "settings_invalid"));
test("look only", async () => allRefuse(await connect({ lookOnly: true }), acting, "look_only"));
test("blocked", async () =>
  allRefuse(await connect({ blockedApps: ["gtk3.py"], allowedApps: ["gtk3.py"] }), inApp, "app_blocked"));

test("paused, for an agent that connects later too", async () => {
  await desktop.run(process.execPath, [bin, "pause"]);
  const agent = await connect();
  await allRefuse(agent, switched, "paused");
  await desktop.run(process.execPath, [bin, "resume"]);
  await agent.ok("get_app_state", { app });
});

test("consent: each tool waits for the card, and none runs after Deny", async () => {
  const agent = await connect({ approval: "ask" });
  const waiting = inApp.map((name) => agent.call(name, samples[name]));
  await person.answer("Deny");
  expect((await Promise.all(waiting)).map(({ text }) => text.split(":")[0])).toEqual(inApp.map(() => "grant_denied"));
  await allRefuse(agent, inApp, "grant_denied");
});

test("each-action: each action waits for a card of its own", async () => {
  const agent = await connect({ approval: "each-action" });
  const read = agent.call("get_app_state", { app });
  await person.answer("Allow");
  await read;
  for (const name of acting) {
    const cancel = new AbortController();
    const call = agent.call(name, samples[name], { signal: cancel.signal });
    await desktop.window("halohand");
    cancel.abort();
    await expect(call, name).rejects.toThrow();
    await until("the card to go", async () => (await person.cards()).length === 0);
  }
  await allRefuse(agent, [], "");
});

test("the lock", async () => {
  const holder = await connect({}, "codex-mcp-client");
  await holder.ok("set_value", { app, name: "Quantity", value: "5" });
  await form.forget();
  await allRefuse(await connect(), acting, "busy");
});

test("the fence", async () => {
  const agent = await connect();
  await agent.ok("set_value", { app, name: "Quantity", value: "6" });
  await person.activate(form.window);
  await form.forget();
  await allRefuse(agent, acting, "user_active", () => person.press("Shift_L"));
});

test("typing into a named field does not replace what the person has selected since", async () => {
  const agent = await connect();
  await agent.ok("click", { app, name: "Notes" });
  await person.press("ctrl+a");
  // Until the fence itself has opened again.
  await (await connect()).call("wait_for", { app, name: "Never there", timeout_ms: 3100 });
  expect((await agent.call("type_text", { app, name: "Notes", text: "x" })).text).toMatch(
    /^user_active:.*selection=0-10/s,
  );
  expect(await form.value("Notes")).toBe("some words");
});

describe("a target from before the app was blocked", () => {
  let agent;
  afterAll(() => agent.close());

  test("is refused by element, by pixel, by window and as the end of a drag", async () => {
    const free = await startFixture(desktop, "qt5");
    agent = await Agent.connect(desktop);
    const state = await agent.ok("get_app_state", { app, screenshot: true });
    const [element, snapshot_id] = [id(state, /button "Count"/), snapshotId(state)];
    agent.configure({ blockedApps: ["gtk3.py"] });
    await form.forget();
    for (const [tool, args] of [
      ["click", { element }],
      ["get_app_state", { element }],
      ["click", { snapshot_id, x: 5, y: 5 }],
      ["screenshot", { snapshot_id, region: { x: 0, y: 0, width: 9, height: 9 } }],
      ["press_key", { window: form.window, key: "a" }],
      ["drag", { from: { app: free.app, name: "Drag me" }, to: { element } }],
      ["click", { app: free.app, name: "Count", expect: { element, value: "Count" } }],
    ]) {
      expect((await agent.call(tool, args)).text, tool).toMatch(/^app_blocked:/);
    }
    await allRefuse(agent, [], "");
    expect(free.events({ event: "press" })).toEqual([]);
  });
});
