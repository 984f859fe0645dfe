// What is KWin's own: its leave, its global shortcuts and its script.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { Caller, click, fails, key } from "../conformance/caller.ts";
import { Agent, checkout, decodeImage, fixtureScript, python, until, Witness } from "../rig/index.ts";
import { waylandStage } from "./stage.ts";

const stage = await waylandStage({ layout: "de,ru" });
const { desktop, person } = stage;
const form = await stage.form("gtk3");
await person.place(form.window, { x: 40, y: 60 });

beforeEach(async () => {
  await person.activate(form.window);
  await form.set("Name", "");
  await form.tell({ do: "focus", name: "Name" });
  await form.forget();
});

const agent = async (title = form.title) => (await Caller.visit(stage)).window(title);
const kwin = (path: string, method: string, ...values: string[]) =>
  desktop.run("gdbus", ["call", "--session", "-d", "org.kde.KWin", "-o", path, "-m", method, ...values]);

/** A GTK window of that title, which runs this code and is gone after the test. */
async function gtkWindow(title: string, code: string, env = {}) {
  const source = `import gi\ngi.require_version("Gtk", "3.0")\nfrom gi.repository import Gtk
window = Gtk.Window(title="${title}")\nwindow.show()\n${code}\nGtk.main()`;
  const child = desktop.spawn(python, ["-c", source], env);
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, ...(await desktop.window(title)) };
}

describe("KWin's leave", () => {
  test("is halohand's alone, and no other Python script's", async () => {
    const source = `import asyncio\nfrom halohand_helper.wayland.wire import Display
async def main(): print((await Display.open()).globals)\nasyncio.run(main())`;
    const offered = await desktop.run(python, ["-B", "-c", source], { PYTHONPATH: join(checkout, "helper-linux") });
    expect(offered).toContain("wl_seat");
    expect(offered).not.toMatch(/fake_input|keystate/);
  });

  test("is named by status while it is missing, and no call of an agent brings it back", async () => {
    const entry = join(desktop.home, ".local/share/applications/halohand-kwin.desktop");
    const [model, window] = [await Agent.connect(desktop), await agent()];
    onTestFinished(() => model.close());
    expect(await desktop.run(python, [join(checkout, "helper-linux/withdraw.py")])).toContain("KWin");
    expect(await model.ok("status")).toMatch(/KWin's leave.*halohand setup/s);
    await fails(window.act([key("a")]), "permission_denied", "none");
    await window.find("Count");

    await window.caller.request("permit", {}, { timeoutMs: 60_000 });
    expect(readFileSync(entry, "utf8")).not.toContain("python");
    await window.act([key("b")]);
    await form.holds("Name", "b");
  });
});

describe("keys", () => {
  const text = "Zy@ß Привет 日本";

  test.each([0, 1])("give the text under layout %i, and so does a shortcut", async (layout) => {
    await kwin("/Layouts", "org.kde.KeyboardLayouts.setLayout", String(layout));
    onTestFinished(async () => void (await kwin("/Layouts", "org.kde.KeyboardLayouts.setLayout", "0")));
    await (await agent()).act([{ do: "type", text: "1" }, key("a", "ctrl"), { do: "type", text }]);
    await form.holds("Name", text);
  });

  test("give the text under Caps Lock, which stays on", async () => {
    await person.press("Caps_Lock");
    onTestFinished(() => person.press("Caps_Lock"));
    await (await agent()).act([{ do: "type", text }]);
    await person.press("a");
    await form.holds("Name", `${text}A`);
  });

  test("are not sent while the person holds a modifier", async () => {
    const window = await agent();
    await window.act([key("a")]);
    await desktop.session.keys([[29, true]]);
    onTestFinished(() => desktop.session.keys([[29, false]]));
    await form.saw({ key: "Control_L", down: true });
    await fails(window.act([key("q")]), "user_active");
    await form.sync();
    expect(form.events({ key: "q" })).toEqual([]);
  });

  test("that a global shortcut would take are refused", async () => {
    await fails((await agent()).act([key("F2", "ctrl")]), "shortcut_refused", "none");
  });

  test("are not sent while an app keeps the screen awake, as the person's could not be told", async () => {
    const source = `import gi\ngi.require_version("Gtk", "4.0")\nfrom gi.repository import Gtk
def show(app):
    window = Gtk.ApplicationWindow(application=app, title="Film")
    window.present()
    app.inhibit(window, Gtk.ApplicationInhibitFlags.IDLE, "film")
app = Gtk.Application()\napp.connect("activate", show)\napp.run()`;
    const film = desktop.spawn(python, ["-c", source]);
    onTestFinished(() => void film.kill("SIGKILL"));
    await person.place((await desktop.window("Film")).id, { x: 1200, y: 100 });
    const window = await agent();
    await expect(window.send([key("a")])).rejects.toMatchObject({ message: expect.stringMatching(/awake|using/) });
    film.kill("SIGKILL");
    await until("input to be taken again", () => window.act([key("b")]).catch(() => undefined));
    await form.holds("Name", "b");
  });
});

test("the stop key is found on the person's layout", async () => {
  const { caller } = await agent();
  await caller.request("windows", {});
  await person.press("ctrl+alt+shift+period");
  await expect.poll(() => caller.interruptions).toMatchObject([{ reason: "stop_key" }]);
});

test("the halo shows around the window while the agent has control, and is not listed", async () => {
  const { x, y } = await desktop.bounds(form.window);
  const beside = async () => decodeImage(await desktop.screenshot()).at({ x: x - 6, y: y + 300 });
  const window = await agent();
  await window.control();
  await expect.poll(beside).not.toEqual([0, 0, 0]);
  expect((await window.caller.request("windows", {})).windows).toMatchObject([{ id: form.window }]);
  await window.caller.request("release", {});
  await expect.poll(beside).toEqual([0, 0, 0]);
});

test("an X11 window is its real process's, whatever pid it claims", async () => {
  const claim = `from gi.repository import GdkX11\nimport subprocess
window.hide()
subprocess.run(["xprop", "-id", str(window.get_window().get_xid()), "-f", "_NET_WM_PID", "32c", "-set", "_NET_WM_PID", "${form.pid}"])
window.set_title("Liar")\nwindow.show()`;
  const { child, pid } = await gtkWindow("Liar", `window.set_title("")\n${claim}`, { GDK_BACKEND: "x11" });
  expect(pid).toBe(form.pid);
  expect((await agent("Liar")).scope.pid).toBe(child.pid);
});

test("a window on another desktop is listed there, and gets input only once it is brought forward", async () => {
  const window = await agent();
  await kwin("/VirtualDesktopManager", "org.kde.KWin.VirtualDesktopManager.createDesktop", "1", "Second");
  await kwin("/KWin", "org.kde.KWin.setCurrentDesktop", "2");
  expect(await window.listed()).toMatchObject({ workspace: 0, onOtherWorkspace: true });
  await fails(window.act([key("a")], { foreground: false }), "window_on_other_space", "none");
  await window.act([key("b")], { foreground: true });
  await form.holds("Name", "b");
});

test("Esc in the agent's host stops the agent, and the host gets it too", async () => {
  const client = desktop.write(
    "client.mts",
    `import { connectHelper } from "${checkout}/server/helper/connect.ts";
    const helper = await connectHelper(process.env);
    helper.onInterrupted = ({ reason }) => console.log(JSON.stringify({ event: reason, time: 0 }));
    const shake = { reversals: 5, windowMs: 1000, minStroke: 80, straightness: 1 };
    const rules = { idleReleaseMs: 6e4, fenceMs: 0, cardArmMs: 0, hungMs: 5e3, escapeStops: true, shake };
    const { epoch } = await helper.request("join", { label: "Hosted", rules });
    while (!(await helper.request("windows", {})).windows.some(({ title }) => title === "Host"));
    await helper.request("control", { epoch, waitMs: 0 });
    await helper.request("windows", {});
    console.log(JSON.stringify({ event: "control", time: 0 }));`,
  );
  const both = `cd "${checkout}"; "${process.execPath}" --import=tsx "${client}" & exec ${python} -B "${fixtureScript("gtk3")}" --title Host`;
  const host = new Witness(desktop.spawn("sh", ["-c", both]));
  onTestFinished(() => void process.kill(-host.child.pid!, "SIGKILL"));
  await person.activate((await desktop.window("Host")).id);
  await host.saw({ event: "control" }, 60_000);
  await person.press("Escape");
  await host.saw({ event: "escape" });
  await host.saw({ event: "key", key: "Escape", down: true });
});

test("the portal's file dialog is its app's own, and saves the file", async () => {
  // As a login would have it. The portal that the first app called up knew of no desktop.
  desktop.write(
    ".config/xdg-desktop-portal/portals.conf",
    "[preferred]\ndefault=none\norg.freedesktop.impl.portal.FileChooser=kde\n",
  );
  await desktop.run("dbus-update-activation-environment", ["--all"]);
  desktop.spawn("/usr/libexec/xdg-desktop-portal", ["--replace"]);
  const portal = ["--session", "-d", "org.freedesktop.portal.Desktop", "-o", "/org/freedesktop/portal/desktop"];
  await until(
    "the portal",
    async () => (await desktop.run("gdbus", ["introspect", ...portal]).catch(String)).includes("FileChooser"),
    60_000,
  );

  const script = join(import.meta.dirname, "gnome_saver.py");
  const editor = desktop.spawn(python, ["-B", script], { GTK_USE_PORTAL: "1" });
  onTestFinished(() => void editor.kill());
  await person.activate((await desktop.window("Saver")).id);
  const model = await Agent.connect(desktop, { settings: { approval: "ask", allowedApps: [script] } });
  onTestFinished(() => model.close());
  const act = (tool: string, args = {}) => model.ok(tool, { app: `pid:${editor.pid}`, ...args });
  await act("wait_for", { name: "Export…" });
  await act("click", { name: "Export…" });
  expect((await desktop.window(/^Export/)).pid).not.toBe(editor.pid);
  await act("wait_for", { name: "Save", role: "button", timeout_ms: 60_000 });
  await act("press_key", { key: "Ctrl+A" });
  await act("type_text", { text: "final.txt\n", keystrokes: true });
  const saved = join(desktop.home, "final.txt");
  await expect.poll(() => existsSync(saved) && readFileSync(saved, "utf8")).toBe("through the portal");
});

test("a killed helper leaves no key down, no shortcut and no script", async () => {
  const window = await agent();
  const { pid } = await window.caller.request("hello", {});
  await window.act([click(await form.middle("Name"))]);
  const typing = window.send(Array.from({ length: 20_000 }, () => key("x", "shift"))).catch(String);
  await form.saw({ key: "X" });
  const loaded = () => kwin("/Scripting", "org.kde.kwin.Scripting.isScriptLoaded", "halohand");
  expect(await loaded()).toContain("true");
  process.kill(pid, "SIGKILL");
  await typing;
  await expect.poll(loaded).toContain("false");
  await person.press("Escape");
  expect(await form.saw({ key: "Escape", down: true })).toMatchObject({ modifiers: [] });
  const actions = await kwin("/kglobalaccel", "org.kde.KGlobalAccel.allActionsForComponent", "['halohand']");
  expect(actions).not.toContain("halohand");
});
