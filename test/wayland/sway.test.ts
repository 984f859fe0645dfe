// What only Sway makes hard.
import { expect, test } from "vitest";
import { Caller, click, fails, key } from "../conformance/caller.ts";
import { decodeImage, magenta, until } from "../rig/index.ts";
import { waylandStage } from "./stage.ts";
import { swaymsg } from "./sway.ts";

const stage = await waylandStage();
const { desktop, person } = stage;
const [form, theirs] = [await stage.form("gtk3"), await stage.form("gtk3", { title: "The person's" })];
await person.place(form.window, { x: 40, y: 40 });
await person.place(theirs.window, { x: 1000, y: 40 });

async function inFront(rules = {}) {
  await person.activate(form.window);
  return (await Caller.visit(stage, "Agent", { hungMs: 30_000, ...rules })).window(form.title);
}

test("the pointer goes back without taking along a focus that follows it", async () => {
  await person.move({ x: 1500, y: 300 });
  await swaymsg(desktop, "focus_follows_mouse yes");
  await (await inFront()).act([click(await form.middle("Mark"))], { foreground: false });
  await form.saw({ event: "click", onMark: true });
  expect([await person.pointer(), await person.focus()]).toEqual([{ x: 1500, y: 300 }, form.window]);
  await swaymsg(desktop, "focus_follows_mouse no");
});

test("Esc still stops after Sway has read its configuration again", async () => {
  const window = await inFront();
  await window.control();
  await swaymsg(desktop, "reload");
  await until("a stop", () => person.press("Escape").then(() => window.caller.interruptions.length));
});

test("with escapeStops off, Esc is the app's", async () => {
  const window = await inFront({ escapeStops: false });
  await form.forget();
  await window.control();
  await person.press("Escape");
  await form.saw({ key: "Escape", down: true });
  expect(window.caller.interruptions).toEqual([]);
});

test("nothing is sent while an app that keeps the screen awake hides the person's input", async () => {
  await swaymsg(desktop, `[con_id=${theirs.window}] inhibit_idle open`);
  await form.forget();
  const window = await inFront();
  await expect.poll(() => window.control(0)).toEqual({ fenced: true });
  await fails(window.send([key("a")]), "user_active", "none");
  await swaymsg(desktop, `[con_id=${theirs.window}] inhibit_idle none`);
  await window.act([key("b")]);
  await form.saw({ key: "b", down: false });
  expect(form.events({ key: "a" })).toEqual([]);
});

test("a prompt that holds the keyboard gets no key, and hides the window from captures", async () => {
  const prompt = `
import gi
gi.require_versions({"Gtk": "3.0", "GtkLayerShell": "0.1"})
from gi.repository import Gtk, GtkLayerShell as Shell
window = Gtk.Window(child=Gtk.Entry())
Shell.init_for_window(window)
Shell.set_keyboard_mode(window, Shell.KeyboardMode.EXCLUSIVE)
window.connect("key-press-event", lambda *_: print("key", flush=True))
window.show_all()
Gtk.main()`;
  const window = await inFront();
  const child = desktop.spawn("/usr/bin/python3", ["-c", prompt]);
  await until("the prompt", async () => (await person.focus()) === 0, 60_000);
  await fails(window.act([key("a")], { foreground: false }), "window_not_focused", "none");
  await fails(window.act([key("a")], { foreground: true }), "activation_failed");
  expect(decodeImage((await window.capture()).data).find(magenta)).toBeUndefined();
  expect(child.stdout.read()).toBeNull();
  child.kill();
});

test("a tiled window is captured and clicked where it lies", async () => {
  await until("the prompt to go", () => person.focus());
  await swaymsg(desktop, "[all] floating disable");
  const window = await inFront();
  await expect.poll(async () => (await form.bounds("Canvas")).x).toBeGreaterThan(600);
  await expect
    .poll(async () => {
      const [{ x, y }, found] = [await form.middle("Mark"), decodeImage((await window.capture()).data).find(magenta)];
      return found && [found.x + 15 - x, found.y + 15 - y];
    })
    .toEqual([0, 0]);
  await form.forget();
  await window.act([click(await form.middle("Mark"))]);
  await form.saw({ event: "click", x: 175, y: 45 });
});
