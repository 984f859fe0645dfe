import { expect, test } from "vitest";
import type { Point } from "../../server/helper/shapes.ts";
import { click, fails, key } from "./caller.ts";
import type { Scene } from "./toolkits.test.ts";

/** The primitives that go through accessibility. One that an element lists has to work; input stands in for the rest. */
export function accessibility(scene: Scene, has: { table: boolean; rowsInViewAlone?: boolean }) {
  const can = async (handle: string, ability: string) =>
    (await scene.window.inspect(handle))!.abilities.includes(ability as "focus");

  async function pressOrClick(handle: string, window = scene.window) {
    const { actions, bounds } = (await window.inspect(handle))!;
    if (actions.includes("press")) return window.act([{ do: "action", handle, action: "press" }]);
    return window.act([click({ x: bounds!.x + 10, y: bounds!.y + (bounds!.height >> 1) })]);
  }

  test("press presses once", async () => {
    await scene.window.press("Count");
    await scene.form.holds("Presses", "Presses: 1");
    expect(scene.form.events({ event: "press" })).toHaveLength(1);
  });

  test.each(["Subscribe", "Large"])("%s is checked, and then reads as checked", async (name) => {
    const handle = await scene.window.handle(name);
    await pressOrClick(handle);
    await scene.form.holds(name, true);
    await scene.window.shows(handle, { states: expect.arrayContaining(["checked"]) });
  });

  test("a target that has another name by now is left alone", async () => {
    const { window, form } = scene;
    const handle = await window.handle("Later");
    await form.tell({ do: "rename", name: "Later", value: "Delete all" });
    await window.find("Delete all");
    const count = { handle: await window.handle("Count"), role: "button", name: "Count" } as const;
    const premises = [count, { handle, role: "button", name: "Later" } as const];
    for (const step of [
      { do: "action", handle, action: "press" } as const,
      click(await form.middle("Count")),
      key("a"),
    ])
      await fails(window.act([step], { premises }), "element_not_found", "none");
    await form.sync();
    expect([...form.events({ event: "press" }), ...form.events({ event: "key" })]).toEqual([]);
  });

  test("a click is sent only if its target shows at that point", async () => {
    const { window, form } = scene;
    const count = { handle: await window.handle("Count"), role: "button", name: "Count" } as const;
    const clickCount = (at: Point) => window.act([click(at)], { premises: [{ ...count, at }] });
    await fails(clickCount(await form.middle("Subscribe")), "element_not_clickable", "none");
    await clickCount(await form.middle("Count"));
    await form.saw({ event: "button", down: false });
    expect(form.events({ event: "button", down: true })).toHaveLength(1);
  });

  test("keys are sent only if the focus is still in the field that they are meant for", async () => {
    const { window, form } = scene;
    const meantFor = async (name: string) => ({
      premises: [{ handle: await window.handle(name), role: "textbox", focused: true } as const],
    });
    await form.set("Notes", "");
    await window.act([click(await form.middle("Notes"))]);
    await window.act([key("a")], await meantFor("Notes"));
    await form.holds("Notes", "a");
    await fails(window.act([key("x")], await meantFor("Name")), "focus_unverified", "none");
    await window.act([key("b")], await meantFor("Notes"));
    await form.holds("Notes", "ab");
  });

  test.each(["Name", "Notes"])("text in %s is set, selected and inserted by code points", async (name) => {
    const { window, form } = scene;
    const handle = await window.handle(name);
    if (await can(handle, "setText")) await window.act([{ do: "setText", handle, text: "é👍 old 語" }]);
    else await form.set(name, "é👍 old 語");
    await form.holds(name, "é👍 old 語");
    await window.shows(handle, { value: "é👍 old 語" });

    await window.act([(await can(handle, "focus")) ? { do: "focus", handle } : click(await form.middle(name))]);
    const selectable = await can(handle, "selectText");
    const right = (count: number, ...held: "shift"[]) => Array.from({ length: count }, () => key("Right", ...held));
    const select = (start: number, end: number) =>
      window.act(
        selectable
          ? [{ do: "selectText", handle, start, end }]
          : [key("Home"), ...right(start), ...right(end - start, "shift")],
      );
    await select(3, 6);
    await window.shows(handle, { selection: { start: 3, end: 6 } });
    const text = "añb 日本語 👍🏽";
    await window.act([(await can(handle, "insertText")) ? { do: "insertText", handle, text } : { do: "type", text }]);
    await form.holds(name, `é👍 ${text} 語`);
    await window.shows(handle, { caret: 13 });

    await select(2, 2);
    await window.shows(handle, { caret: 2 });
    expect(await window.inspect(handle)).not.toHaveProperty("selection");
  });

  test.each([
    ["Volume", 73],
    ["Quantity", 12],
  ] as const)("setNumber sets %s", async (name, value) => {
    const handle = await scene.window.handle(name);
    await scene.window.act([{ do: "setNumber", handle, value }]);
    await scene.form.holds(name, value);
    await scene.window.shows(handle, { value: String(value) });
  });

  test("a combo box's option is chosen", async () => {
    const { window, form } = scene;
    const handle = await window.handle("Colour", "combobox");
    const option = (await window.read({ root: handle, reach: "all" })).elements.find(({ name }) => name === "Blue");
    if (option && (await can(option.handle, "select"))) {
      await window.act([{ do: "select", handle: option.handle }]);
    } else {
      await pressOrClick(handle);
      await window.find("Blue", /./);
      await window.act([key("Down"), key("Down"), key("Enter")]);
    }
    await form.holds("Colour", "Blue");
    await window.shows(handle, { value: "Blue" });
  });

  test("a row that is scrolled away is selected or revealed, as its abilities say", async () => {
    const { window, form } = scene;
    if (has.rowsInViewAlone) {
      // A row's index is then not its position, so selecting by it would take another.
      await form.set("Scroll", 1000);
      const { handle } = await window.find("Row 50", /./);
      expect(await can(handle, "select")).toBe(false);
      await pressOrClick(handle);
      return form.holds("Rows", "Row 50");
    }
    const place = async () => ({
      ...window.scope,
      handle: await window.handle("Rows", "table"),
      row: 149,
      column: 0,
      valueLength: 100,
    });
    const { handle } = has.table
      ? (await window.caller.request("cell", await place())).element
      : await window.find("Row 150", /./, "reachable");
    const [select, reveal] = [await can(handle, "select"), await can(handle, "reveal")];
    expect(select || reveal).toBe(true);
    if (reveal) {
      await window.act([{ do: "reveal", handle }]);
      await window.find("Row 150", /./);
      expect(await form.value("Scroll")).toBeGreaterThan(0);
    }
    if (select) await window.act([{ do: "select", handle }]);
    else await pressOrClick(handle);
    await form.holds("Rows", "Row 150");
  });

  test("a menu item opens a modal dialog that can be read, and its successor has other handles", async () => {
    const { window, form } = scene;
    const hidden = (await window.read({ reach: "all" })).elements.find(({ name }) => name === "Open dialog…");
    if (hidden && (await window.inspect(hidden.handle))!.actions.includes("press")) {
      expect(hidden.states).toContain("hidden");
      await window.act([{ do: "action", handle: hidden.handle, action: "press" }]);
    } else {
      await pressOrClick(await window.handle("File"));
      await pressOrClick(await window.handle("Open dialog…"));
    }
    await form.saw({ event: "dialog", name: "Question", open: true });

    const question = await scene.dialog("Question");
    const old = await question.handle("OK");
    await question.press("Next");
    await form.saw({ event: "dialog", name: "Warning", open: true });
    const warning = await scene.dialog("Warning");
    expect(await warning.handle("OK")).not.toBe(old);
    await fails(warning.act([{ do: "action", handle: old, action: "press" }]), "element_not_found", "none");
    await warning.press("Cancel");
    await form.saw({ event: "dialog", name: "Warning", open: false });
    expect(form.events({ event: "press", name: "OK" })).toEqual([]);
  });
}
