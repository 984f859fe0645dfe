// What is GNOME's alone: its layouts, its Shell, its indicator and its portal's file dialog.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { Caller, click, fails, key } from "../conformance/caller.ts";
import { Agent, checkout, decodeImage, python, until, type Colour } from "../rig/index.ts";
import { extensionSocket, inShell } from "./gnome.ts";
import { listens } from "./listens.ts";
import { waylandStage } from "./stage.ts";

const stage = await waylandStage({ width: 1400, height: 900 });
const { desktop, person } = stage;
const form = await stage.form("gtk3");
await person.place(form.window, { x: 40, y: 80 });
const shell = (body: string) => inShell(desktop, body);
/** Keeps the helper alive between the cases. */
const onlooker = await Caller.join(stage, "Onlooker");

beforeEach(async () => {
  await person.activate(form.window);
  await form.set("Name", "");
  await form.forget();
});

async function agentInName(rules = {}) {
  const caller = await Caller.visit(stage, "Claude Code", rules);
  const window = await caller.window(form.title);
  await window.act([click(await form.middle("Name"))], {}, { timeoutMs: 60_000 });
  return { caller, window };
}

async function useLayouts(ids: string[], active: number) {
  const sources = `[${ids.map((id) => `('xkb', '${id}')`).join(", ")}]`;
  await desktop.run("gsettings", ["set", "org.gnome.desktop.input-sources", "sources", sources]);
  const activate = `const { getInputSourceManager } = await import("resource:///org/gnome/shell/ui/status/keyboard.js");
    const sources = Object.values(getInputSourceManager().inputSources);
    if (sources.map(({ id }) => id).join() !== "${ids.join()}") return false;
    sources[${active}].activate(true);
    await sleep(100);
    return true;`;
  await until("the layout", () => shell(activate));
}

describe("text is exact", () => {
  test.each([
    [["de"], 0, "Zy@€{ä ^é"],
    [["us", "ru"], 1, "Привет, Zy"],
  ])("with the layouts %j", async (ids, active, text) => {
    onTestFinished(() => useLayouts(["us"], 0));
    const { window } = await agentInName();
    await useLayouts(ids, active);
    await stage.copy("the person's");
    await window.act([{ do: "type", text: "1" }, key("a", "ctrl"), { do: "type", text }]);
    await form.holds("Name", text);
    expect(await stage.clipboard()).toBe("the person's");
  });

  test("with Caps Lock on", async () => {
    await person.press("Caps_Lock");
    onTestFinished(() => person.press("Caps_Lock"));
    await (await agentInName()).window.act([{ do: "type", text: "aB1!" }]);
    await form.holds("Name", "aB1!");
  });
});

test("a paste leaves an empty clipboard empty, though Mutter keeps a copy of the last text", async () => {
  const selection = "global.display.get_selection()";
  await shell(`const nothing = Meta.SelectionSourceMemory.new("x/y", new GLib.Bytes([0]));
    ${selection}.set_owner(1, nothing);
    ${selection}.unset_owner(1, nothing);`);
  await (await agentInName()).window.act([{ do: "paste", text: "pasted", key: "v", modifiers: ["ctrl"] }]);
  await form.holds("Name", "pasted");
  expect(await shell(`return ${selection}.get_mimetypes(1);`)).toEqual([]);
});

test("nothing is sent while the person holds a modifier", async () => {
  const { window } = await agentInName();
  await desktop.session.keys([[29, true]]);
  onTestFinished(() => desktop.session.keys([[29, false]]));
  await fails(window.act([key("q")]), "user_active");
  await form.sync();
  expect(form.events({ key: "q" })).toEqual([]);
});

test("nothing is typed into the Shell's own prompt", async () => {
  const { window } = await agentInName();
  await shell("Main.openRunDialog();");
  onTestFinished(() => shell("Main.runDialog.close();"));
  await fails(window.act([{ do: "type", text: "x" }]), "activation_failed");
  expect(await shell("return Main.runDialog._entryText.text;")).toBe("");
});

test("turning off GNOME's indicator stops the agent", async () => {
  const { caller } = await agentInName();
  await shell("Main.panel.statusArea.screenSharing._stopSharing();");
  await expect.poll(() => caller.interruptions).toMatchObject([{ reason: "stop_key" }]);
});

test("while the extension is off, as under the lock screen, calls are refused, and then work again", async () => {
  const { caller, window } = await agentInName();
  await shell(`Main.extensionManager.disableExtension("halohand@halohand");`);
  await until("the extension to stop", () => !existsSync(extensionSocket(desktop)));
  const refusal = { code: "permission_denied", message: expect.stringContaining("gnome-extensions enable") };
  await expect(window.send([key("a")])).rejects.toMatchObject(refusal);
  await shell(`Main.extensionManager.enableExtension("halohand@halohand");`);
  await until("the extension", () => listens(extensionSocket(desktop)));
  await window.act([key("b")]);
  await form.holds("Name", "b");
  await person.press("Escape");
  await expect.poll(() => caller.interruptions).toMatchObject([{ reason: "escape" }]);
});

test("the halo and the named pointer show, and are in no capture", async () => {
  const violet: Colour = [124, 77, 255];
  const { caller, window } = await agentInName();
  const point = await form.middle("Canvas");
  const onScreen = async () => decodeImage(await desktop.screenshot()).find(violet, 30);
  await until("the halo", onScreen);
  await window.act([{ do: "attend" }], { point });
  expect(decodeImage((await window.capture()).data).find(violet, 30)).toBeUndefined();
  await caller.request("release", {});
  await until("the halo to go", async () => !(await onScreen()));
});

test("a window that is wholly covered is captured as it is now, also if it draws slowly", async () => {
  const slow = `
import sys, time, gi
gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
colour = [1, 1, 1]
def draw(_, context):
    done = time.monotonic() + 0.2
    while time.monotonic() < done: pass
    context.set_source_rgb(*colour)
    context.paint()
def told(*_):
    colour[:] = map(int, sys.stdin.readline().split(","))
    area.queue_draw()
    print(flush=True)
    return True
area = Gtk.DrawingArea()
area.connect("draw", draw)
GLib.io_add_watch(sys.stdin, GLib.IO_IN, told)
Gtk.Window(title="Slow", child=area).show_all()
Gtk.main()`;
  const child = desktop.spawn(python, ["-c", slow]);
  onTestFinished(() => void child.kill());
  const window = await onlooker.window("Slow");
  const cover = await stage.form("gtk3", { title: "Cover" });
  onTestFinished(() => cover.close());
  await shell(`find(${cover.window}).make_fullscreen();`);
  await until("the cover", async () => (await desktop.bounds(cover.window)).width === 1400);
  // Each capture starts a glance, which wakes the window, so the later ones meet it awake.
  for (const colour of ["255,0,0", "0,255,0", "0,0,255"]) {
    child.stdin.write(`${colour}\n`);
    await once(child.stdout, "data");
    expect(String(decodeImage((await window.capture()).data).at({ x: 100, y: 150 }))).toBe(colour);
  }
});

test("a screen reader can answer the card", async () => {
  const card = { heading: "Claude Code wants to use Form", identity: "form", body: "", buttons: ["Allow", "Deny"] };
  let answer: unknown;
  void onlooker.request("ask", card, { timeoutMs: 60_000 }).then((given) => (answer = given));
  const script = join(checkout, "test/safety/screen_reader.py");
  await until("the card", async () => (await desktop.run(python, [script])).includes("Deny (enabled)"), 60_000);
  expect(await person.focus()).toBe(form.window);
  await desktop.run(python, [script, "Deny"]);
  await expect.poll(() => answer).toEqual({ button: 1 });
});

test("the portal's file dialog is its app's own, and saves the file", async () => {
  const script = join(import.meta.dirname, "gnome_saver.py");
  const editor = desktop.spawn(python, ["-B", script], { GTK_USE_PORTAL: "1" });
  onTestFinished(() => void editor.kill());
  await person.activate((await desktop.window("Saver")).id);
  const agent = await Agent.connect(desktop, { settings: { approval: "ask", allowedApps: [script] } });
  onTestFinished(() => agent.close());
  const act = (tool: string, args = {}) => agent.ok(tool, { app: `pid:${editor.pid}`, ...args });

  await act("wait_for", { name: "Export…" });
  await act("click", { name: "Export…" });
  const { pid } = (await onlooker.window("Export")).scope;
  expect(readFileSync(`/proc/${pid}/comm`, "utf8")).toBe("nautilus\n");
  await act("wait_for", { name: "Save", role: "button", timeout_ms: 60_000 });
  await act("set_value", { name: "File Name", role: "textbox", value: "final.txt" });
  await act("click", { name: "Save", role: "button" });
  const saved = join(desktop.home, "final.txt");
  await expect.poll(() => existsSync(saved) && readFileSync(saved, "utf8")).toBe("through the portal");
});
