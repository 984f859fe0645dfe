import { readFileSync } from "node:fs";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { Agent, bin, fixtureScript, Person, startFixture, testDesktop, until } from "../rig/index.ts";

const desktop = await testDesktop();
const person = new Person(desktop);
const form = await startFixture(desktop, "gtk3");
// The person works elsewhere, so that answering a card is never input to the app in front.
const other = await startFixture(desktop, "qt5", { title: "elsewhere" });
await person.place(other.window, { x: 950, y: 300 });
await person.place(form.window, { x: 10, y: 250 });
const { app } = form;

async function connect(settings = {}, name = "claude-code") {
  const agent = await Agent.connect(desktop, { name, settings: { approval: "ask", ...settings } });
  onTestFinished(() => agent.close());
  return agent;
}

const count = (agent, options) => agent.call("click", { app, name: "Count" }, options);
const card = () => desktop.window("halohand");
const noCard = () => until("the card to go", async () => (await person.cards()).length === 0);

async function presses() {
  await form.sync();
  return form.events({ event: "press" }).length;
}

beforeEach(() => form.forget());
afterEach(noCard);

test("nothing happens before Allow, calls share a card, and access lasts for that agent alone", async () => {
  const agent = await connect();
  const focus = await person.focus();
  expect(await agent.ok("list_apps")).not.toContain(form.title);
  expect(await agent.ok("list_windows")).not.toContain(form.title);
  const answered = [];
  const calls = [count(agent), agent.call("get_app_state", { app }), agent.call("screenshot", { app })];
  for (const call of calls) void call.then((reply) => answered.push(reply));
  await card();
  expect(await agent.ok("status")).toContain("access: none");
  expect([await person.cards(), answered, await presses(), await person.focus()]).toEqual([
    [expect.any(Number)],
    [],
    0,
    focus,
  ]);

  await person.answer("Allow");
  expect((await Promise.all(calls)).map(({ isError }) => isError)).toEqual([false, false, false]);
  await count(agent);
  expect(await presses()).toBe(2);

  const second = (await connect()).call("get_app_state", { app });
  await person.answer("Deny");
  expect((await second).text).toMatch(/^grant_denied:/);
});

test("Deny holds without a new card, even if the settings then allow all", async () => {
  const agent = await connect();
  const first = count(agent);
  await person.answer("Deny");
  expect((await first).text).toMatch(/^grant_denied:.*\ndelivery: none$/s);
  agent.configure({});
  expect((await agent.call("get_app_state", { app })).text).toMatch(/^grant_denied:/);
  expect([await person.cards(), await presses()]).toEqual([[], 0]);
});

test("a cancelled call never runs, and the card goes with its last caller", async () => {
  const agent = await connect();
  const [acting, reading] = [new AbortController(), new AbortController()];
  const cancelled = count(agent, { signal: acting.signal });
  const read = agent.call("get_app_state", { app });
  await card();
  acting.abort();
  await expect(cancelled).rejects.toThrow();
  await person.answer("Allow");
  expect((await read).isError).toBe(false);
  expect(await presses()).toBe(0);

  const alone = agent.call("get_app_state", { app: other.app }, { signal: reading.signal });
  await card();
  reading.abort();
  await expect(alone).rejects.toThrow();
  await noCard();
});

test("a call that has waited its time is pending, and a late Allow grants access and runs nothing", async () => {
  const agent = await connect({}, "omp-coding-agent");
  expect((await count(agent)).text).toMatch(/^approval_pending:.*\ndelivery: none$/s);
  await person.answer("Allow");
  expect(await agent.ok("get_app_state", { app })).toContain('button "Count"');
  expect(await presses()).toBe(0);
});

test("Always allow writes the identity into the settings, and taking it out ends the access", async () => {
  const text = '{\n  // mine\n  "enabled": true,\n  "providers": { "claude": true }\n}\n';
  const agent = await connect();
  agent.configure(text);
  const first = count(agent);
  await person.answer("Always allow");
  expect((await first).isError).toBe(false);
  const written = readFileSync(agent.settingsPath, "utf8");
  expect(written).toContain("// mine");
  expect(written).toContain(JSON.stringify(fixtureScript("gtk3")));

  const waiting = agent.call("wait_for", { app, name: "Never there", timeout_ms: 50_000 });
  await agent.ok("get_app_state", { app });
  agent.configure(text);
  const asked = until("a card", async () => (await person.cards()).length > 0, 1000).then(
    () => person.answer("Deny"),
    () => undefined,
  );
  expect((await waiting).text).toMatch(/^grant_denied:/);
  await asked;
  await until("control to be free", async () => (await agent.ok("status")).includes("control: nobody"));
});

test("each-action asks before every action, and not before a read", async () => {
  const agent = await connect({ approval: "each-action" });
  const read = agent.call("get_app_state", { app });
  await person.answer("Allow");
  await read;
  const allowed = count(agent);
  await card();
  expect(await presses()).toBe(0);
  await person.answer("Allow");
  expect((await allowed).isError).toBe(false);
  await agent.ok("get_app_state", { app });
  const denied = count(agent);
  await person.answer("Deny");
  expect((await denied).text).toMatch(/^grant_denied:/);
  expect(await presses()).toBe(1);
});

test("no tool reaches a card, not even another agent's that may use every app", async () => {
  const asking = await connect();
  const trusted = await connect({ approval: "allow-all" }, "codex-mcp-client");
  const pending = count(asking);
  const { id: window, pid } = await card();
  expect(await trusted.ok("list_apps")).not.toContain(`pid:${pid}`);
  for (const [tool, args] of [
    ["click", { window, name: "Allow" }],
    ["click", { app: `pid:${pid}`, name: "Allow" }],
    ["perform_action", { window, name: "Allow", action: "press" }],
    ["press_key", { window, key: "Return", restore_window: true }],
    ["drag", { from: { app, name: "Drag me" }, to: { window, name: "Allow" } }],
    ["manage_window", { window, action: "close" }],
    ["screenshot", { window }],
  ]) {
    expect((await trusted.call(tool, args)).text, tool).toMatch(/^(app_blocked|window_not_found):/);
  }

  // A pixel of an allowed window that lies under the card's Allow button.
  const { x, y, width, height } = await desktop.bounds(window);
  const button = { x: x + Math.round((width * 5) / 6), y: y + height - 34 };
  await trusted.ok("manage_window", {
    app: other.app,
    action: "move",
    bounds: { x: button.x - 300, y: button.y - 100 },
  });
  const snapshot_id = /snapshot_id: (\w+)/.exec(await trusted.ok("screenshot", { app: other.app }))[1];
  for (const restore_window of [false, true])
    await trusted.call("click", { snapshot_id, x: 300, y: 100, restore_window });
  await trusted.ok("manage_window", { app: other.app, action: "move", bounds: { x: 950, y: 300 } });
  expect(await person.cards()).toEqual([window]);
  await person.answer("Deny");
  expect((await pending).text).toMatch(/^grant_denied:/);
  expect(await presses()).toBe(0);
});

test("a Deny holds from one `halohand call` to the next", async () => {
  const { env } = await connect();
  const call = () =>
    desktop.run(
      "sh",
      [
        "-c",
        '"$@"; echo "exit $?"',
        "sh",
        process.execPath,
        bin,
        "call",
        "click",
        JSON.stringify({ app, name: "Count" }),
      ],
      env,
    );
  const first = call();
  await person.answer("Deny");
  expect(await first).toMatch(/^grant_denied:.*exit 1/s);
  expect(await call()).toMatch(/^grant_denied:/);
  expect(await presses()).toBe(0);
});

test("after a stop, nothing is read until the person allows again, whatever the settings", async () => {
  const agent = await connect({ approval: "allow-all", allowedApps: ["gtk3.py"] });
  const snapshot_id = /snapshot_id: (\w+)/.exec(await agent.ok("screenshot", { app }))[1];
  await desktop.run(process.execPath, [bin, "stop"], agent.env);
  let read;
  const reading = agent.call("get_app_state", { app }).then((reply) => (read = reply));
  await card();
  expect(read).toBeUndefined();
  await person.answer("Allow");
  expect((await reading).isError).toBe(false);
  expect((await agent.call("click", { snapshot_id, x: 1, y: 1 })).text).toMatch(/^window_stale:/);
});
