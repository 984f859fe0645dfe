import { describe, expect, onTestFinished, test } from "vitest";
import { middleOf } from "../../server/view/snapshots.ts";
import { click, fails, type InWindow } from "../conformance/caller.ts";
import { decodeImage, fixtureScript, launch, magenta, python, until } from "../rig/index.ts";
import { scene, type } from "./scene.ts";

const green: [number, number, number] = [0, 255, 0];

/** Finds the canvas's mark in a screenshot, and gives its middle in the window. */
async function markIn(inside: InWindow, maxSize = 2000) {
  const { data, width, area } = await inside.capture({ maxSize });
  const mark = decodeImage(data).find(magenta);
  if (!mark) throw new Error("The screenshot does not show the mark");
  const unscaled = (start: number, length: number) => Math.round(((start + length / 2) * area.width) / width);
  return { x: area.x + unscaled(mark.x, mark.width), y: area.y + unscaled(mark.y, mark.height) };
}

describe.each(["openbox", "xfwm4"] as const)("under %s", async (windowManager) => {
  const { desktop, person, theirs, form } = await scene({ windowManager });

  test("a covered window is captured and clicked, and the cover gets nothing", async () => {
    const app = await form("gtk3");
    const cover = await launch(desktop, "xterm", ["-bg", "#00ff00", "-geometry", "200x60+0+0"]);
    const image = decodeImage((await app.inside.capture()).data);
    expect(image.find(green)).toBeUndefined();
    await cover.close();

    await person.place(theirs.window, { x: 60, y: 40 });
    await person.activate(theirs.window);
    await theirs.forget();
    await app.inside.act([click(await markIn(app.inside), { count: 2 })]);
    await app.saw({ event: "click", onMark: true, count: 2 });
    const drag = { from: await app.middle("Drag me"), to: await app.middle("Drop here"), toWindow: app.window };
    await fails(app.inside.act([{ do: "drag", ...drag }]), "window_not_focused", "none");
    await theirs.sync();
    expect(theirs.log).toEqual([]);

    await person.click(await app.middle("Mark"), app.window);
    await theirs.saw({ event: "button", down: true });
    await app.close();
  });

  test("the picture of a drag that nothing took does not swallow the next click", async () => {
    const app = await form("gtk3");
    await person.place(theirs.window, { x: 900, y: 330 });
    onTestFinished(() => person.place(theirs.window, { x: 60, y: 40 }));
    const from = await app.middle("Drag me");
    await app.inside.act([{ do: "drag", from, to: { x: from.x - 12, y: from.y }, toWindow: app.window }, click(from)]);
    await app.sync();
    expect(app.log.filter(({ event, down }) => event === "button" && down)).toHaveLength(2);
    await app.close();
  });

  test("an open drop-down is in the screenshot, and leaves the person their keyboard", async () => {
    const app = await form("qt5");
    const closed = await app.inside.capture();
    await app.inside.act([click(await app.middle("Colour"))]);
    const blue = await app.inside.inspect(await app.inside.handle("Blue"));
    if (!blue?.bounds) throw new Error("The option has no place");
    const open = await app.inside.capture({ region: blue.bounds });
    const { x, y } = blue.bounds;
    const before = decodeImage(closed.data);
    const after = decodeImage(open.data);
    const row = Array.from({ length: 40 }, (_, dx) => ({ x: dx, y: open.height >> 1 }));
    expect(row.map(after.at)).not.toEqual(row.map((point) => before.at({ x: x + point.x, y: y + point.y })));

    await theirs.forget();
    await person.press("q");
    await theirs.saw({ event: "key", key: "q" });
    await app.inside.act([click({ x: x + 10, y: y + 5 })]);
    await app.holds("Colour", "Blue");
    await app.close();
  });

  test("the window manager still sees the person come to a window that the agent is in", async () => {
    const app = await form("gtk3");
    await app.inside.act([{ do: "attend" }]);
    await person.activate(app.window);
    await expect.poll(() => person.xdotool("getactivewindow")).toBe(String(app.window));
    await app.close();
  });

  test("a minimized window and one on another workspace say so", async () => {
    const app = await form("gtk3");
    await app.inside.act([{ do: "window", action: "minimize" }]);
    await fails(app.inside.capture(), "screenshot_failed");
    await fails(app.inside.act([type("a")]), "window_not_focused", "none");
    await app.inside.act([{ do: "window", action: "restore" }]);
    await person.xdotool("set_desktop_for_window", app.window, 1);
    await until("the move", async () => (await app.inside.listed())?.onOtherWorkspace);
    await fails(app.inside.capture(), "window_on_other_space");
    await fails(app.inside.act([type("a")]), "window_on_other_space", "none");
    await app.close();
  });
});

describe("on a 4K screen", async () => {
  const { desktop, person, theirs, caller, form } = await scene({ size: "3840x2160" });

  test("a scaled window that fills it gives an image within limits, whose pixels can be clicked", async () => {
    const app = await form("gtk3", { env: { GDK_SCALE: "2" } });
    await app.inside.act([{ do: "window", action: "maximize" }]);
    const { data, width, area } = await app.inside.capture({ maxSize: 1568, maxBytes: 60_000 });
    expect(area.width).toBe(3840);
    expect(width).toBeLessThanOrEqual(1568);
    expect(data.length).toBeLessThanOrEqual(60_000);
    await app.inside.act([click(await markIn(app.inside, 1568))]);
    await app.saw({ event: "click", onMark: true });
    const { bounds } = await app.inside.inspect(await app.inside.handle("Count"));
    await app.inside.act([click(middleOf(bounds))]);
    await app.saw({ event: "press", name: "Count" });
    await app.close();
  });

  test.each([
    ["qt5", false],
    ["gtk4", true],
  ] as const)("the part of a %s window beyond the edge is captured and clicked", async (toolkit, foreground) => {
    const app = await form(toolkit);
    await app.inside.act([{ do: "window", action: "move", bounds: { x: 3500, y: 300 } }]);
    expect((await app.inside.listed())?.bounds).toMatchObject({ x: 3500, y: 300 });
    const steps = [click(await markIn(app.inside))];
    if (foreground) await fails(app.inside.act(steps), "window_not_focused", "none");
    await app.inside.act(steps, { foreground });
    await app.saw({ event: "click", onMark: true });
    await app.close();
  });

  test("an app that is launched in the background leaves the person their focus", async () => {
    const entry = `[Desktop Entry]\nType=Application\nName=Form\nExec=${python} -B ${fixtureScript("gtk3")} --title %f\n`;
    desktop.write(".local/share/applications/form.desktop", entry);
    const file = desktop.write("a file; $HOME.txt", "");
    await person.activate(theirs.window);
    await caller.request("launch", { epoch: caller.epoch, entry: "form", file, env: desktop.env, background: true });
    const inside = await caller.window(file);
    await inside.find("Name");
    await expect.poll(() => person.focus()).toBe(theirs.window);
    await inside.act([{ do: "window", action: "close" }]);
  });
});
