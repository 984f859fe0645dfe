// A private desktop beside the person's, who stays in charge of it from there.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serverAlone } from "../clients/apart.ts";
import { startPanel } from "../panel/panel.ts";
import { Agent, bin, checkout, decodeImage, id, openSettings, Person, python, testDesktop } from "../rig/index.ts";
import { desktopOf, editing, holds, privateAgent, variablesOf } from "./scene.ts";

const desktop = await testDesktop();
const person = new Person(desktop);
const halohand = (command: string) => desktop.run(process.execPath, [bin, command]);
const titles = async () => (await desktop.windows()).map(({ title }) => title).join("\n");

test("the card, the stop key, a pause and the panel all reach it", { timeout: 120_000 }, async () => {
  const panel = await startPanel(desktop);
  onTestFinished(panel.end);
  const agents = async () => (await panel.get("status")).agents;
  const agent = await privateAgent(desktop, { settings: { approval: "ask" } });
  await agent.client.listTools();
  await expect.poll(agents).toMatchObject([{ pid: agent.pid, desktop: "elsewhere" }]);
  expect(readdirSync(join(desktop.env.XDG_RUNTIME_DIR, "halohand")).join()).not.toContain("private");

  const own = await desktopOf(agent);
  const file = desktop.write("asked.txt", "");
  const [launch, ...steps] = editing(file, "allowed");
  const launching = agent.ok(launch.tool, launch.args);
  await desktop.window("halohand");
  const card = () => desktop.run(python, [join(checkout, "test/safety/screen_reader.py")]);
  await expect.poll(card).toContain("wants to use Mousepad on its private desktop");
  expect(own.processes().filter(({ command }) => command.includes("mousepad"))).toEqual([]);
  await person.answer("Allow");
  await launching;
  for (const { tool, args } of steps) await agent.ok(tool, args);
  await holds(file, "allowed");
  expect(await titles()).toBe("");

  const [seen, ...more] = await agents();
  expect([seen, more]).toMatchObject([{ desktop: "private", control: { app: { id: "mousepad" } } }, []]);
  const [shown] = (await panel.get(`desktop?agent=${seen.id}`)).windows;
  expect(decodeImage(Buffer.from(shown.jpeg, "base64")).width).toBe(shown.bounds.width);

  const waitLong = async () => {
    const reply = agent.call("wait_for", { app: "nothing", timeout_ms: 40_000 });
    await agent.ok("list_apps");
    return { text: reply.then(({ text }) => text) };
  };
  const paused = await waitLong();
  expect(await halohand("pause")).toContain("Paused 1 agent,");
  expect(await paused.text).toMatch(/^paused:/);
  await halohand("resume");
  await agent.ok("select_text", { app: "mousepad", role: "textbox", text: "allowed" });

  const stopped = await waitLong();
  await person.press("ctrl+alt+shift+period");
  expect(await stopped.text).toMatch(/^cancelled: The person pressed the stop key/);
  expect(await agent.ok("status")).toMatch(/access: none\n.*stopped this agent.*\ncontrol: nobody/);

  const again = agent.call("set_value", { app: "mousepad", role: "textbox", value: "again" });
  await person.answer("Allow");
  expect((await again).text).toMatch(/^verified/);
  expect((await panel.post("stop", { agent: seen.id })).status).toBe(200);
  expect(await agent.ok("status")).toContain("control: nobody");
});

test("an editor with one instance hands no launch to the other desktop, and an edit only moves the agent", async () => {
  const agent = await privateAgent(desktop);
  const own = await desktopOf(agent);
  const open = (name: string) => desktop.spawn("mousepad", [desktop.write(name, "")]);
  await agent.ok("activate_app", { app: "mousepad", file: desktop.write("agent-1.txt", "") });
  open("person.txt");
  await desktop.window(/person\.txt/);
  await agent.ok("activate_app", { app: "mousepad", file: desktop.write("agent-2.txt", "") });
  await expect.poll(() => agent.ok("list_windows")).toContain("agent-2.txt");
  expect(await agent.ok("list_windows")).not.toContain("person.txt");
  expect(await titles()).not.toContain("agent");

  // A server with no variables takes the person's desktop for this user's only one.
  const HALOHAND_SETTINGS = desktop.write("open.json", JSON.stringify(openSettings));
  const fromShell = { DISPLAY: own.display, XAUTHORITY: own.variable("XAUTHORITY") };
  const sessions = [variablesOf(own.pidOf(/^openbox/)), fromShell, desktop.env];
  const stripped = await serverAlone({ HOME: desktop.home, HALOHAND_SETTINGS }, { sessions });
  expect(await stripped("list_windows")).toContain("person.txt");

  const element = id(await agent.ok("get_app_state", { app: "mousepad" }), /textbox/);
  agent.configure("{ broken");
  expect((await agent.call("list_apps")).text).toMatch(/^settings_invalid/);
  agent.configure({ desktop: "private" });
  expect(await agent.ok("list_windows")).toContain("agent-2.txt");

  await agent.ok("set_value", { app: "mousepad", role: "textbox", value: "unsaved" });
  const waiting = agent.call("wait_for", { app: "nothing", timeout_ms: 40_000 });
  await agent.ok("list_apps");
  agent.configure({});
  expect((await agent.call("list_windows")).text).toMatch(/^cancelled: The person has moved this agent/);
  expect(await agent.ok("list_windows")).toContain("person.txt");
  expect((await waiting).text).toMatch(/^cancelled: The person has moved this agent/);
  expect((await agent.call("type_text", { element, text: "x" })).text).toMatch(/^element_not_found/);
  expect(await agent.ok("status")).toContain("private desktop: kept with its apps");

  await agent.ok("set_value", { app: "mousepad", role: "textbox", value: "theirs" });
  agent.configure({ desktop: "private" });
  expect(await agent.ok("list_windows")).not.toContain("person.txt");
  expect(await agent.ok("read_text", { app: "mousepad" })).toContain("unsaved");
  // No diff starts from lines whose ids ended with the move.
  expect(await agent.ok("set_value", { app: "mousepad", role: "textbox", value: "back" })).not.toMatch(/^[-+]/m);
  const other = await Agent.connect(desktop);
  onTestFinished(() => other.close());
  expect(await other.ok("status")).toContain("control: nobody");

  // Moved between two calls, it still takes "mousepad" for its own.
  agent.configure({});
  const unaware = await agent.call("set_value", { app: "mousepad", role: "textbox", value: "mine" });
  expect(unaware.text).toMatch(/^cancelled: The person has moved this agent to their own desktop[^]*delivery: none$/);
  expect(await agent.ok("read_text", { app: "mousepad" })).toContain("theirs");
  await agent.close();
  await own.isRemoved();
});
