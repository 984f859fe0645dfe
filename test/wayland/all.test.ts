// Wayland's own cases, through a real MCP client, on each compositor.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import type { Point } from "../../server/helper/shapes.ts";
import { Caller } from "../conformance/caller.ts";
import { Agent, bin, decodeImage, launch, magenta, snapshotId, until, type AgentOptions } from "../rig/index.ts";
import { Hold } from "../soak/hold.ts";
import { startSurprises } from "../soak/surprises.ts";
import { limits, waylandStage } from "./stage.ts";

// All of it on a German keyboard at twice the size, which the conformance suite leaves plain.
const stage = await waylandStage({ width: 1000, height: 760, scale: 2, layout: "de" });
const { desktop, person } = stage;
const form = await stage.form("gtk3");
const { app } = form;
const forward = { restore_window: true };
await person.place(form.window, { x: 40, y: 70 });

async function connect(options?: AgentOptions) {
  const agent = await Agent.connect(desktop, options);
  onTestFinished(() => agent.close());
  // What the person did in the case before may still fence the app.
  const clear = () => agent.call("set_value", { app, name: "Name", role: "textbox", value: "" });
  if (!options) await until("the fence to open", async () => !(await clear()).isError, 60_000);
  return agent;
}

async function another(options = {}) {
  const other = await stage.form("gtk3", { title: "Another", ...options });
  onTestFinished(() => other.close());
  await person.activate(other.window);
  return other;
}

beforeEach(async () => {
  await person.activate(form.window);
  await form.set("Name", "");
  await form.forget();
});

test("an editor saves typed text under a new name", async () => {
  const agent = await connect();
  const editor = await launch(desktop, "mousepad", [], { env: { GTK_USE_PORTAL: "0" } });
  onTestFinished(() => editor.close());
  const act = (tool: string, more: object) => agent.ok(tool, { app: editor.app, ...more });
  const [text, path] = ["Crème brûlée\n日本語のテキスト 👍🏽\n", join(desktop.home, "notes é.txt")];
  await act("wait_for", { role: "textbox", timeout_ms: 45_000 });
  expect(await act("type_text", { text, ...forward })).toMatch(/^verified/);
  await act("select_menu", { path: ["File", "Save As"], ...forward });
  await act("wait_for", { name: "Name", role: "textbox", timeout_ms: 45_000 });
  await act("set_value", { name: "Name", role: "textbox", value: path, ...forward });
  await act("click", { name: "Save", role: "button", ...forward });
  expect(await until("the file", () => existsSync(path) && readFileSync(path, "utf8"))).toBe(text);
});

test("status and doctor say what this desktop can do, also to a server whose variables were stripped", async () => {
  const stripped = { WAYLAND_DISPLAY: undefined, DISPLAY: undefined, XAUTHORITY: undefined };
  const agent = await connect({ env: stripped as never });
  const status = await agent.ok("status");
  expect(status).toMatch(/Wayland/);
  expect(/no shake|without (a )?shake/.test(status)).toBe(limits.noShake === true);
  expect(await agent.ok("list_windows", { app })).toContain(form.title);
  const doctor = await desktop
    .run(process.execPath, [bin, "doctor", "--json"], agent.env)
    .catch(({ stdout }) => stdout);
  const { requirements } = JSON.parse(doctor);
  expect(requirements).toContainEqual({ what: expect.stringMatching(/^desktop: .*Wayland/), met: true });
  if (!limits.noCapture) expect(requirements.filter(({ met }) => !met)).toEqual([]);
});

test("keys give the same text on a German layout, and leave the person's as it was", async () => {
  const agent = await connect();
  const text = "zy@/ß^´é Привет";
  await agent.ok("type_text", { app, name: "Name", role: "textbox", text, keystrokes: true });
  await form.holds("Name", text);
  await person.press("y");
  await form.holds("Name", `${text}z`);
});

test("on a scaled monitor, a screenshot has every pixel and a click lands on the one that was meant", async () => {
  const agent = await connect();
  agent.configure({ maxImageSize: 2000 });
  const { text, images } = await agent.call("screenshot", { app });
  if (limits.noCapture) {
    expect(text).toMatch(/^screenshot_failed:/);
    await agent.ok("click", { app, name: "Count", role: "button", count: 2 });
    return form.holds("Presses", "Presses: 2");
  }
  const { x, y, width } = decodeImage(images[0]!.data).find(magenta)!;
  expect(Math.abs(width - 60)).toBeLessThanOrEqual(2);
  await agent.ok("click", { snapshot_id: snapshotId(text), x: x + 30, y: y + 30 });
  const click = await form.saw({ event: "click" });
  expect(Math.hypot(Number(click.x) - 175, Number(click.y) - 45)).toBeLessThan(2);
});

test("the whole-screen tool masks an app that is not allowed, and clicks and types in one that is", async () => {
  await person.place((await another()).window, { x: 100, y: 110 });
  await person.activate(form.window);
  const stranger = await connect({ settings: { screenTool: true, approval: "ask" } });
  const masked = await stranger.call("computer", { actions: [{ action: "screenshot" }] });
  expect(masked.text).toMatch(/^masked /m);
  expect(decodeImage(masked.images[0]!.data)).toMatchObject({ width: 1000, height: 760 });
  expect(decodeImage(masked.images[0]!.data).find(magenta)).toBeUndefined();

  const agent = await connect();
  agent.configure({ screenTool: true });
  const origin = await desktop.bounds(form.window);
  const onScreen = ({ x, y }: Point) => ({ x: origin.x + x, y: origin.y + y });
  const [mark, name] = [onScreen(await form.middle("Mark")), onScreen(await form.middle("Name"))];
  const clicks = [mark, name].map((at) => ({ action: "left_click", ...at }));
  const { text, images, isError } = await agent.call("computer", {
    actions: [...clicks, { action: "type", text: "zy@" }],
  });
  expect(isError, text).toBe(false);
  expect(text.match(/^window /gm)?.length, text).toBe(limits.noCapture ? undefined : 2);
  expect(String(decodeImage(images[0]!.data).at(mark)) === String(magenta)).toBe(!limits.noCapture);
  await form.saw({ event: "click", onMark: true });
  await form.holds("Name", "zy@");
});

test("input goes to a window behind only with restore_window, and accessibility needs no focus", async () => {
  const [agent, other] = [await connect(), await another()];
  const typing = { app, name: "Name", role: "textbox", text: "keys", keystrokes: true };
  expect((await agent.call("type_text", typing)).text).toMatch(/^window_not_focused:[^]*delivery: none/);
  await agent.ok("set_value", { app, name: "Notes", role: "textbox", value: "from behind" });
  await form.holds("Notes", "from behind");
  expect(await person.focus()).toBe(other.window);
  await agent.ok("type_text", { ...typing, ...forward });
  await form.holds("Name", "keys");
  await other.sync();
  expect(other.events({ event: "key" })).toEqual([]);
});

async function surprises(title: string, toolkit = "gtk3") {
  const { log, obey } = startSurprises(desktop, toolkit, title);
  /** The window that it opens. */
  async function tell(order: string, opens: string) {
    const before = await desktop.windows();
    await obey(order);
    return (await desktop.window(opens, before)).id;
  }
  return { window: (await desktop.window(title)).id, log, tell };
}

test.each([
  ["gtk3", "ask"],
  ["gtk3", "ask elsewhere"],
  ["gtk4", "ask"],
])("nothing reaches a %s window behind a password dialog, or that: %s", async (toolkit, order) => {
  const agent = await connect();
  const title = `${toolkit} ${order}`;
  const { window, log, tell } = await surprises(title, toolkit);
  await agent.ok("wait_for", { window, name: "Erase", timeout_ms: 45_000 });
  await tell(order, `Unlock ${title}`);
  for (const [tool, args] of [
    ["type_text", { role: "textbox", text: "stray", keystrokes: true }],
    ["type_text", { text: "stray", keystrokes: true }],
    ["set_value", { role: "textbox", value: "stray" }],
    ["click", { name: "Erase" }],
  ] as const) {
    const { text } = await agent.call(tool, { window, ...args, ...forward });
    expect(log).toEqual([]);
    expect(text).toMatch(/^element_not_clickable: /);
  }
});

test.each(["gtk3", "gtk4"])(
  "a password dialog of %s that opens elsewhere during a call gets no keys",
  async (toolkit) => {
    const hold = new Hold(join(desktop.folder, `${toolkit}.hold`));
    const agent = await connect({ env: hold.env });
    const { window, log, tell } = await surprises(`Held ${toolkit}`, toolkit);
    await agent.ok("wait_for", { window, name: "Erase", timeout_ms: 45_000 });
    await agent.ok("press_key", { window, role: "textbox", key: "End", ...forward });
    let text = "";
    const call = async () => ({ text } = await agent.call("press_key", { window, key: "x", ...forward }));
    await hold.during({ among: ["act"], nth: 1 }, call, () => tell("ask elsewhere", `Unlock Held ${toolkit}`));
    expect(log).toEqual([]);
    expect(text).toMatch(/^(focus_unverified|element_not_clickable): .*modal dialog/);
  },
);

test("GTK's password dialog gets no keys from a window that it has opened", async () => {
  const agent = await connect();
  const { log, tell } = await surprises("Palette");
  const window = await tell("ask with a palette", "Beside Palette");
  await desktop.window("Unlock Palette");
  await agent.ok("wait_for", { window, role: "textbox", timeout_ms: 45_000 });
  const { text } = await agent.call("type_text", { window, text: "stray", keystrokes: true, ...forward });
  expect(log).toEqual([]);
  expect(text).toMatch(/^(focus_unverified|element_not_clickable): .*modal dialog/);
});

test("windows with one title and size are told apart", async () => {
  const agent = await connect();
  const { log, tell } = await surprises("Twins");
  const numbers = [1, 2, 3, 4];
  const windows: number[] = [];
  while (windows.length < numbers.length) windows.push(await tell("open a twin", "Twin"));
  for (const window of windows) {
    await agent.ok("wait_for", { window, role: "textbox", timeout_ms: 45_000 });
    await agent.ok("set_value", { window, role: "textbox", value: "mine", ...forward });
  }
  await expect.poll(() => [...new Set(log)]).toEqual(numbers.map((number) => `text Twin ${number}`));
});

test("an XWayland app is read, typed into and clicked", async () => {
  const [agent, other] = [await connect(), await another({ env: { GDK_BACKEND: "x11" } })];
  await person.place(other.window, { x: 40, y: 70 });
  const text = "Zy@€ 語";
  await agent.ok("type_text", { app: other.app, name: "Name", role: "textbox", text, keystrokes: true });
  await other.holds("Name", text);
  await agent.ok("click", { app: other.app, name: "Count", role: "button", count: 2 });
  await other.holds("Presses", "Presses: 2");
});

test("the halo and the named pointer show on the screen, and in no screenshot", async () => {
  const agent = await connect({});
  if (limits.noCapture) return expect((await agent.call("screenshot", { app })).text).toMatch(/^screenshot_failed:/);
  const { x, y } = await form.bounds("Canvas");
  const { x: left, y: top } = await desktop.bounds(form.window);
  const seen = async (dx: number, dy: number) =>
    decodeImage(await desktop.screenshot()).at({ x: 2 * (left + dx), y: 2 * (top + dy) });
  // The agent of the case before may still be leaving.
  const helper = await stage.connect();
  await until("control to end", async () => !(await helper.request("status", {})).controller);
  helper.close();
  const beside = await seen(-5, 300);
  const { text, images } = await agent.call("screenshot", { app });
  const shrunk = decodeImage(images[0]!.data).width / 880;
  const point = { snapshot_id: snapshotId(text), x: Math.round((x + 20) * shrunk), y: Math.round((y + 40) * shrunk) };
  await until(
    "the pointer's label",
    async () => {
      await agent.ok("hover", point);
      return String(await seen(x + 40, y + 69)) !== "255,255,255";
    },
    60_000,
  );
  expect(await seen(-5, 300)).not.toEqual(beside);
  const during = decodeImage((await agent.call("hover", { ...point, screenshot: true })).images[0]!.data);
  expect(
    Math.min(...during.at({ x: Math.round((x + 40) * shrunk), y: Math.round((y + 69) * shrunk) })),
  ).toBeGreaterThan(245);
});

test.each([
  { fate: "runs on", seconds: 1.5, hungMs: 30_000 },
  { fate: "is cancelled", seconds: 1.5, hungMs: 30_000 },
  { fate: "times out", seconds: 6, hungMs: 2500 },
])("a slow app never pastes the person's text when the call $fate", async ({ fate, seconds, hungMs }) => {
  const slow = `
import time, gi
gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
entry = Gtk.Entry()
entry.get_accessible().set_name("Field")
def pressed(_, event):
    if event.keyval == ord("v"):
        print("key", flush=True)
        time.sleep(${seconds})
        GLib.timeout_add(1, entry.paste_clipboard)
    return True
entry.connect("key-press-event", pressed)
entry.connect("changed", lambda _: print("pasted", entry.get_text(), flush=True))
Gtk.Window(title="Slow, ${fate}", child=entry).show_all()
Gtk.main()`;
  await stage.copy("the person's");
  const child = desktop.spawn("/usr/bin/python3", ["-c", slow]);
  onTestFinished(() => void child.kill());
  const cancel = new AbortController();
  let told = "";
  child.stdout.on("data", (text) => {
    told += text;
    if (fate === "is cancelled") cancel.abort();
  });
  await person.activate((await desktop.window(`Slow, ${fate}`)).id);
  const window = await (await Caller.visit(stage, "Agent", { hungMs })).window(`Slow, ${fate}`);
  await window.find("Field", "textbox");
  await window.control();
  const paste = window.send(
    [{ do: "paste", text: "ours", key: "v", modifiers: ["ctrl"] }],
    {},
    { signal: cancel.signal },
  );
  await (fate === "runs on" ? paste : expect(paste).rejects.toThrow());
  await expect.poll(() => told).toBe("key\npasted ours\n");
  await expect.poll(stage.clipboard).toBe("the person's");
});

test("a copy that a hung app makes late does not replace the person's clipboard", async () => {
  const slow = `
import time, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
entry = Gtk.Entry(text="the agent's")
entry.get_accessible().set_name("Field")
entry.connect("key-press-event", lambda _, event: event.keyval == ord("c") and (print("key", flush=True) or time.sleep(2)))
entry.connect_after("copy-clipboard", lambda _: print("copied", flush=True))
Gtk.Window(title="Late copy", child=entry).show_all()
Gtk.main()`;
  await stage.copy("the person's");
  const child = desktop.spawn("/usr/bin/python3", ["-c", slow]);
  onTestFinished(() => void child.kill());
  let told = "";
  child.stdout.on("data", (text) => (told += text));
  await person.activate((await desktop.window("Late copy")).id);
  const window = await (await Caller.visit(stage)).window("Late copy");
  const { handle } = await window.find("Field", "textbox");
  await window.act([{ do: "selectText", handle, start: 0, end: 11 }]);
  const [cancel, key] = [new AbortController(), { do: "key", key: "c", modifiers: ["ctrl"] } as const];
  child.stdout.once("data", () => cancel.abort());
  await expect(window.send([key], { clipboard: "copy" }, { signal: cancel.signal })).rejects.toThrow();
  await expect.poll(() => told).toBe("key\ncopied\n");
  // The app has told the compositor by the time it answers.
  await window.read();
  await expect.poll(stage.clipboard).toBe("the person's");
});

describe("the person", () => {
  test("allows an app on the card, and the action then runs", async () => {
    const agent = await connect({ settings: { approval: "ask" } });
    const setting = agent.call("set_value", { app, name: "Name", role: "textbox", value: "allowed" });
    await person.answer("Allow");
    expect((await setting).text).toMatch(/^verified/);
    await form.holds("Name", "allowed");
  });

  test("fences the app by typing in it", async () => {
    const agent = await connect();
    const setting = (value: string) => agent.call("set_value", { app, name: "Notes", role: "textbox", value });
    await setting("first");
    await form.tell({ do: "focus", name: "Name" });
    await person.press("a");
    expect((await setting("second")).text).toMatch(/^user_active:/);
    expect(await form.values()).toMatchObject({ Name: "a", Notes: "first" });
  });

  test("has Esc back once a helper is killed while an agent has control", async () => {
    const agent = await connect();
    await agent.ok("set_value", { app, name: "Notes", role: "textbox", value: "in control" });
    const helper = await stage.connect();
    process.kill((await helper.request("hello", {})).pid, "SIGKILL");
    await until("Esc to reach the app", async () => {
      await person.press("Escape");
      await form.sync();
      return form.events({ event: "key", key: "Escape" }).length > 0;
    });
  });
});
