// What only Sway makes hard.
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Caller, click, fails, key } from "../conformance/caller.ts";
import { Agent, decodeImage, magenta, until } from "../rig/index.ts";
import { listens } from "./listens.ts";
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

test("a modifier that the person holds is not on the agent's click", async () => {
  const window = await inFront();
  await form.forget();
  await desktop.session.keys([[29, true]]);
  onTestFinished(() => desktop.session.keys([[29, false]]));
  await form.saw({ key: "Control_L", down: true });
  await window.act([click(await form.middle("Mark"))]);
  expect(await form.saw({ event: "click", onMark: true })).toMatchObject({ modifiers: [] });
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
  await until("the prompt to go", () => person.focus());
});

test("an X11 launcher, which Sway does not list, gets no key and is in no capture", async () => {
  const { x, y } = await desktop.bounds(form.window);
  const launcher = `
from Xlib import X, display
server = display.Display()
server.screen().root.create_window(
    ${x}, ${y}, 880, 620, 0, 0, override_redirect=True, background_pixel=0xFF00FF, event_mask=X.ExposureMask | X.KeyPressMask
).map()
while True:
    print("key" if server.next_event().type == X.KeyPress else "shown", flush=True)`;
  const window = await inFront();
  const child = desktop.spawn("/usr/bin/python3", ["-c", launcher]);
  onTestFinished(() => void child.kill());
  let told = "";
  child.stdout.on("data", (text) => (told += text));
  const corner = async () => String(decodeImage(await desktop.screenshot()).at({ x: x + 5, y: y + 5 }));
  await until("the launcher", async () => (await corner()) === "255,0,255", 60_000);
  await fails(window.act([key("a")], { foreground: false }), "window_not_focused", "none");
  expect(decodeImage((await window.capture()).data).find(magenta)).toBeUndefined();
  expect(told).not.toContain("key");
  child.kill();
  await until("the keys to be the window's", async () => (await window.listed())?.focused);
});

test("no picture is taken while another app has a menu open, which Sway does not list", async () => {
  await person.activate(theirs.window);
  const window = await (await Caller.visit(stage)).window(form.title);
  const outcome = () =>
    window.capture().then(
      () => "taken",
      ({ code }) => code,
    );
  expect(await outcome()).toBe("taken");
  await person.move(await theirs.middle("Count"), theirs.window);
  await person.click(await theirs.middle("Options"), theirs.window, 3);
  await expect.poll(outcome).toBe("screenshot_failed");
  await person.press("Escape");
  await expect.poll(outcome).toBe("taken");
});

test("a tiled window is captured and clicked where it lies", async () => {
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

test.each(["scale 1.5", "transform 90", "transform flipped-270"])("a second monitor with %s", async (manner) => {
  if (!(await desktop.run("swaymsg", ["-t", "get_outputs"])).includes("HEADLESS-2"))
    await swaymsg(desktop, "create_output");
  await swaymsg(desktop, `output HEADLESS-2 mode 1500x1500 position 1920 0 scale 1 transform normal ${manner}`);
  await swaymsg(desktop, `[con_id=${form.window}] floating enable, resize set 884 647, move absolute position 1960 80`);
  const window = await inFront();
  await expect
    .poll(async () => {
      const [{ x, y }, { data, width, area }] = [await form.middle("Mark"), await window.capture()];
      const [found, density] = [decodeImage(data).find(magenta), width / area.width];
      return found ? Math.hypot(found.x / density + 15 - x, found.y / density + 15 - y) : Infinity;
    })
    .toBeLessThan(2);
  await form.forget();
  await window.act([click(await form.middle("Mark"))]);
  await form.saw({ event: "click", x: 175, y: 45 });
});

test("a compositor that is not known is named, and gets no call", async () => {
  copyFileSync("/usr/bin/sway", join(desktop.home, "stranger"));
  const nested = { WLR_BACKENDS: "headless", WLR_RENDERER: "pixman", SWAYSOCK: join(desktop.folder, "stranger") };
  desktop.spawn(join(desktop.home, "stranger"), ["-c", desktop.write("stranger.conf", "xwayland disable")], nested);
  await until("its socket", () => listens(join(desktop.env.XDG_RUNTIME_DIR!, "wayland-2")), 60_000);
  const agent = await Agent.connect(desktop, { env: { WAYLAND_DISPLAY: "wayland-2", DISPLAY: "" } });
  onTestFinished(() => agent.close());
  expect(await agent.ok("status")).toMatch(/stranger[^]*refused|refused[^]*stranger/);
  expect((await agent.call("press_key", { app: form.app, key: "a" })).text).toMatch(
    /^unsupported_capability: stranger/i,
  );
});

test("an X11 desktop that is nested in the session stays X11, and XWayland's display leads to Wayland", async () => {
  const server = desktop.spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
  const nested = `:${String((await once(server.stdout, "data"))[0]).trim()}`;
  // As a shell that was given only another DISPLAY.
  desktop.spawn("sleep", ["600"], { DISPLAY: nested });
  for (const [DISPLAY, kind] of [
    [nested, /X11/],
    [desktop.env.DISPLAY, /Wayland \(Sway\)/],
  ]) {
    const agent = await Agent.connect(desktop, { env: { DISPLAY, WAYLAND_DISPLAY: undefined } as never });
    onTestFinished(() => agent.close());
    expect(await agent.ok("status")).toMatch(kind!);
  }
});
