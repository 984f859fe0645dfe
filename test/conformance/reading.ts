import { expect, test } from "vitest";
import { decodeImage, magenta } from "../rig/image.ts";
import { fails } from "./caller.ts";
import { platform } from "./stage.ts";
import type { Scene } from "./toolkits.test.ts";

export function reading(scene: Scene, has: { table: boolean; rowsInViewAlone?: boolean }) {
  test("the first read holds every control, with its role, name and state", async () => {
    const { elements, truncated } = await scene.window.read();
    expect(truncated).toBe(false);
    expect(elements.filter(({ parent }, index) => parent !== undefined && parent >= index)).toEqual([]);
    expect(new Set(elements.map(({ handle }) => handle)).size).toBe(elements.length);
    const having = (...states: string[]) => ({ states: expect.arrayContaining(states) });
    for (const [role, name, facts] of [
      ["textbox", "Name", having("editable")],
      ["textbox", "Notes", having("editable", "multiline")],
      ["textbox", "Password", having("password")],
      ["slider", "Volume", { value: "0" }],
      ["spinbutton", "Quantity", { value: "0" }],
      ["combobox", "Colour", { value: "Red" }],
      ["checkbox", "Subscribe"],
      [/radio|checkbox/, "Small", having("checked")],
      ["button", "Count"],
      ["button", "Unavailable", having("disabled")],
      [/menu/, "File"],
      [/text|paragraph/, 'Total\n[1] button "OK"'],
    ] as const) {
      const found = elements.filter((element) => element.name === name && element.role.match(role));
      expect.soft(found[0], `${role} ${name}`).toMatchObject({ name, ...facts });
    }
    expect(elements.filter(({ role, name }) => role === "button" && name === "Twin")).toHaveLength(2);
    expect(elements.find(({ role }) => role === "checkbox")?.states ?? []).not.toContain("checked");
  });

  test("reach decides whether scrolled-away and hidden elements are read", async () => {
    const visible = (await scene.window.read()).elements;
    const names = visible.map(({ name }) => name);
    expect(names).toContain("Row 2");
    expect(names).not.toContain("Row 150");
    expect(names).not.toContain("Open dialog…");
    expect(visible.some(({ partial }) => partial)).toBe(true);
    if (!has.table && !has.rowsInViewAlone)
      expect((await scene.window.find("Row 150", /./, "reachable")).states).toContain("offscreen");
  });

  test("root, depth and maxElements bound a read", async () => {
    const { window } = scene;
    const root = await window.handle("Rows");
    const under = (await window.read({ root })).elements;
    expect(under[0]?.handle).toBe(root);
    expect(under.map(({ name }) => name)).toContain("Row 2");
    expect(under.map(({ name }) => name)).not.toContain("Count");
    const shallow = (await window.read({ depth: 1 })).elements;
    expect(shallow.length).toBeGreaterThan(1);
    expect(shallow.filter(({ parent }) => parent)).toEqual([]);
    const few = await window.read({ maxElements: 5 });
    expect(few.truncated).toBe(true);
    expect(few.elements.length).toBeLessThanOrEqual(5);
  });

  test("a change that the app does not announce shows, and handles stay", async () => {
    const before = await scene.window.handle("Count");
    await scene.window.find("Quiet: 0", /text|paragraph/);
    await scene.form.set("Quiet", "Quiet: 1");
    await scene.window.find("Quiet: 1", /text|paragraph/);
    expect(await scene.window.handle("Count")).toBe(before);
  });

  test("inspect gives the app's own bounds, range and actions", async () => {
    const { window, form } = scene;
    const button = await window.inspect(await window.handle("Count"));
    expect(button?.actions).toContain("press");
    for (const [side, size] of Object.entries(await form.bounds("Count"))) {
      expect(Math.abs(button!.bounds![side as "x"] - size), side).toBeLessThanOrEqual(size > 200 ? 36 : 20);
    }
    expect((await window.inspect(await window.handle("Volume")))?.range).toEqual({ min: 0, max: 100 });
  });

  test("a long value is cut between code points, and text gives all of it", async () => {
    const { window, form } = scene;
    const whole = "👍é ".repeat(300).trim();
    await form.set("Notes", whole);
    const handle = await window.handle("Notes");
    await window.shows(handle, { value: whole });
    const { value = "", excerpt } = (await window.inspect(handle, 100))!;
    expect(excerpt?.length).toBe(899);
    expect([...value].length).toBeGreaterThan(50);
    expect(value).toBe([...whole].slice(excerpt!.start, excerpt!.start + Math.min([...value].length, 100)).join(""));
    const text = (limit: number) => window.caller.request("text", { ...window.scope, handle, limit });
    expect(await text(10_000)).toMatchObject({ blocks: [{ text: whole }], truncated: false });
    expect((await text(10)).truncated).toBe(true);
  });

  test("a password's value and length are in no reply", async () => {
    const { window, form } = scene;
    await form.set("Password", "hunter2-secret");
    await form.set("Name", "set after the password");
    await window.shows(await window.handle("Name"), { value: "set after the password" });
    const handle = await window.handle("Password");
    const text = await window.caller.request("text", { ...window.scope, handle, limit: 100 }).catch(String);
    const under = (await window.read({ root: handle, reach: "all" })).elements;
    const detail = await window.inspect(handle);
    expect(JSON.stringify([await window.read({ reach: "all" }), under, detail, text])).not.toMatch(/hunter2|[•●*]{3}/);
    expect(under).toHaveLength(1);
    for (const withheld of ["value", "excerpt", "caret", "selection"]) expect(detail).not.toHaveProperty(withheld);
  });

  if (has.table) {
    test("rows and cell reach what is scrolled away", async () => {
      const { window } = scene;
      const { handle, table } = await window.find("Rows", "table");
      expect(table).toMatchObject({ rows: 200, columns: 2 });
      const block = { ...window.scope, handle, row: 198, column: 0 };
      expect(await window.caller.request("rows", { ...block, rows: 5, columns: 5 })).toEqual({
        headers: ["Item", "Amount"],
        rows: [
          ["Row 199", "1990"],
          ["Row 200", "2000"],
        ],
      });
      const { element } = await window.caller.request("cell", { ...block, valueLength: 100 });
      expect(element).toMatchObject({ name: "Row 199", cell: { row: 198, column: 0 } });
      expect(element.bounds).toBeUndefined();
    });
  }

  test("a capture shows the mark where the app drew it, within its limits", async () => {
    if (platform.limits?.noCapture) return fails(scene.window.capture(), "screenshot_failed");
    const { window, form } = scene;
    const { x, y } = await form.middle("Mark");
    const whole = await window.capture();
    expect(decodeImage(whole.data).find(magenta)).toEqual({ x: x - 15, y: y - 15, width: 30, height: 30 });
    const region = { x: x - 20, y: y - 25, width: 60, height: 50 };
    const part = await window.capture({ region });
    expect(part).toMatchObject({ width: 60, height: 50, area: region });
    expect(decodeImage(part.data).find(magenta)).toEqual({ x: 5, y: 10, width: 30, height: 30 });
    const small = await window.capture({ format: "jpeg", maxSize: 400, maxBytes: 12_000 });
    expect(small.width).toBeLessThanOrEqual(400);
    expect(small.data.length).toBeLessThanOrEqual(12_000);
    expect(decodeImage(small.data)).toMatchObject({ width: small.width, height: small.height });
  });

  test("an element that has gone is not found", async () => {
    const { window, form } = scene;
    const twin = (await window.read()).elements.findLast(({ role, name }) => role === "button" && name === "Twin")!;
    await form.tell({ do: "remove", name: "Twin 2" });
    await expect.poll(() => window.inspect(twin.handle).catch(({ code }) => code)).toBe("element_not_found");
    await fails(window.inspect("no such handle"), "element_not_found");
  });
}
