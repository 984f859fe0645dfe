import { expect, test } from "vitest";
import { click, key } from "./caller.ts";
import { platform } from "./stage.ts";
import type { Scene } from "./toolkits.test.ts";

/** The primitives of the agent's own keyboard and pointer, aimed at a window that does not have the person's focus. */
export function input(scene: Scene) {
  async function enter(name: string) {
    await scene.form.set(name, "");
    await scene.window.act([click(await scene.form.middle(name))]);
  }

  test.each([
    { button: "left", count: 2, modifiers: [] },
    { button: "right", count: 1, modifiers: [] },
    { button: "middle", count: 1, modifiers: [] },
    { button: "left", count: 1, modifiers: ["ctrl", "shift"] },
  ])("a click lands on its pixel: %j", async ({ count, ...manner }) => {
    await scene.window.act([click(await scene.form.middle("Mark"), { count, ...manner })]);
    await scene.form.saw({ event: "click", x: 175, y: 45, ...manner, ...(count > 1 && { count }) });
    await scene.form.saw({ event: "button", button: manner.button, down: false });
  });

  test("move hovers, also when it comes from another control", async () => {
    await scene.window.act([{ do: "move", to: await scene.form.middle("Later") }]);
    const { x, y } = await scene.form.bounds("Canvas");
    await scene.window.act([{ do: "move", to: { x: x + 20, y: y + 70 } }]);
    await scene.form.saw({ event: "hover", x: 20, y: 70 });
  });

  test("type gives exactly the text, and the app tells what has its focus", async () => {
    const text = 'Zy@€<|ñ "日本語" 👍\nnext';
    await enter("Notes");
    await scene.window.act([{ do: "type", text }]);
    await scene.form.holds("Notes", text);
    await scene.window.act([{ do: "attend" }]);
    await expect.poll(() => scene.window.inspect()).toMatchObject({ name: "Notes", caret: [...text].length });
  });

  test("a chord is pressed and released", async () => {
    const { window, form, stage } = scene;
    await enter("Name");
    await window.act([{ do: "type", text: "old" }, key("a", stage.command), key("n", "shift"), key("Left"), key("1")]);
    await form.holds("Name", "1N");
    await form.saw({ event: "key", key: "1", down: false });
    expect(form.events({ event: "key", down: false })).toHaveLength(form.events({ event: "key", down: true }).length);
  });

  test("paste leaves the person's clipboard as it was", async () => {
    const { window, form, stage } = scene;
    await stage.copy("the person's");
    await enter("Name");
    await window.act([{ do: "paste", text: "pasted 日本語", key: "v", modifiers: [stage.command] }]);
    await form.holds("Name", "pasted 日本語");
    expect(await stage.clipboard()).toBe("the person's");
  });

  test("the agent copies and pastes on a clipboard of its own", async () => {
    const { window, form, stage } = scene;
    await stage.copy("private");
    await enter("Name");
    await window.act([{ do: "type", text: "twice" }, key("a", stage.command)]);
    await window.act([key("c", stage.command)], { clipboard: "copy" });
    expect(await stage.clipboard()).toBe("private");
    await window.act([key(stage.command === "meta" ? "Left" : "End"), key("v", stage.command)], { clipboard: "paste" });
    await form.holds("Name", "twicetwice");
    expect(await stage.clipboard()).toBe("private");
  });

  test("the wheel scrolls", async () => {
    await scene.form.set("Scroll", 0);
    await scene.form.holds("Scroll", 0);
    await scene.window.act([{ do: "wheel", at: await scene.form.middle("Rows"), dx: 0, dy: 200 }]);
    await expect.poll(() => scene.form.value("Scroll")).toBeGreaterThan(0);
  });

  test("a context menu is in the tree, and takes a click", async () => {
    const { window, form } = scene;
    await window.act([click(await form.middle("Options"), { button: "right" })]);
    const handle = await window.handle("Duplicate", "menuitem");
    const { bounds } = (await window.inspect(handle))!;
    if (platform.limits?.noPopups && !bounds) await window.act([{ do: "action", handle, action: "press" }]);
    else await window.act([click({ x: bounds!.x + (bounds!.width >> 1), y: bounds!.y + (bounds!.height >> 1) })]);
    await form.saw({ event: "press", name: "Duplicate" });
  });

  test("a drag drops", async () => {
    const { window, form } = scene;
    const [from, to] = [await form.middle("Drag me"), await form.middle("Drop here")];
    await window.act([{ do: "drag", from, to, toWindow: window.scope.window }], { foreground: true });
    await form.saw({ event: "drop", value: "parcel" });
  });
}
