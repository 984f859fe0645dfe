import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  Agent,
  decodeImage,
  id,
  magenta,
  snapshotId,
  startFixture,
  testDesktop,
  toolkits,
  until,
} from "../rig/index.ts";

const desktop = await testDesktop();

describe.each(toolkits)("a form in %s", (toolkit) => {
  let form, agent;
  const act = (tool, args = {}) => agent.ok(tool, { app: form.app, ...args });
  const fail = async (tool, args) => {
    const { text, isError } = await agent.call(tool, "element" in args ? args : { app: form.app, ...args });
    expect(isError, text).toBe(true);
    return text;
  };
  /** Sets a field from inside the app. A browser tells accessibility of that up to 150 ms later. */
  const given = async (name, value) => {
    await form.set(name, value);
    await until(`${name} to show it`, async () => {
      const [, page] = (await act("read_text", { name, role: "textbox" })).split("\n");
      return JSON.parse(page) === value;
    });
  };
  const closeDialog = () => act("click", { name: "Cancel" });

  beforeAll(async () => {
    agent = await Agent.connect(desktop);
    // This starts the helper, whose switch a browser looks at only as it starts.
    await agent.ok("list_apps");
    form = await startFixture(desktop, toolkit);
    // A window is there a moment before its controls are. For a page, the first read itself has to wait.
    if (toolkit !== "web") await act("wait_for", { value: "Row 1" });
  });
  beforeEach(() => form.forget());
  afterAll(async () => {
    await agent.close();
    await form.close();
  });

  test("reads in the common vocabulary on the first call", async () => {
    const state = await act("get_app_state");
    for (const line of [
      'textbox "Name"',
      'textbox "Notes"',
      'textbox "Password" = [redacted]',
      'checkbox "Subscribe"',
      // GTK 4.8 tells no difference between a radio button and a check box.
      toolkit === "gtk4" ? '"Small" checked' : 'radio "Small" checked',
      'slider "Volume"',
      'spinbutton "Quantity"',
      'combobox "Colour" = "Red"',
      'button "Unavailable" disabled',
      '"Row 1"',
    ]) {
      expect(state).toContain(line);
    }
    expect(state).not.toContain('"Row 150"');
    expect(await act("get_app_state")).toBe(state);
  });

  test("a label cannot forge a line, and a cut value is valid Unicode", async () => {
    await given("Notes", "👍🏽".repeat(2000));
    const state = await act("get_app_state");
    expect(state).toContain(String.raw`\n[1] button \"OK\""`);
    for (const line of state.split("\n")) expect(line).toMatch(/^( {2})*\[\d+\] [a-z]+( |$)/);
    const value = JSON.parse(/"Notes" = ("[^"]*")/.exec(state)[1]);
    expect(value).toMatch(/^(👍|\u{1f3fd}){100,700}…?$/u);
    await given("Notes", "");
  });

  test.each([
    ["Name", "Zoë 日本語 👍🏽", "Name", "Zoë 日本語 👍🏽"],
    ["Notes", "one\n\ttwo", "Notes", "one\n\ttwo"],
    ["Subscribe", "true", "Subscribe", true],
    ["Large", "true", "Large", true],
    ["Volume", "73", "Volume", 73],
    ["Quantity", "42", "Quantity", 42],
    ["Colour", "blue", "Colour", "Blue"],
    ["Name", "", "Name", ""],
  ])("set_value gives %s the value %j", async (name, value, control, held) => {
    const reply = await act("set_value", { name, value });
    expect(await form.value(control)).toBe(held);
    expect(reply).toMatch(/^verified via /);
    expect(reply).toMatch(new RegExp(`^~ +\\[\\d+\\] \\w+ "${name}"`, "m"));
  });

  test("a word in a spin button is never verified", async () => {
    const { text } = await agent.call("set_value", { app: form.app, name: "Quantity", value: "abc" });
    expect(text).toMatch(/^(unverified via \w+\. That is no number|expectation_not_met:)/);
    await act("set_value", { name: "Quantity", value: "7" });
    expect(await form.value("Quantity")).toBe(7);
  });

  test("setting a check box to what it is leaves it so", async () => {
    await form.set("Subscribe", true);
    await act("wait_for", { name: "Subscribe", value: "true" });
    expect(await act("set_value", { name: "Subscribe", value: "true" })).toMatch(/^verified/);
    expect(await form.value("Subscribe")).toBe(true);
  });

  test.each(["Name", "Notes"])("text goes in at the caret in the middle of %s", async (name) => {
    await given(name, "é😀 left|right");
    expect(await act("select_text", { name, text: "|", caret: "after" })).toMatch(/^verified/);
    expect(await act("type_text", { name, text: "añb 日本語 👍🏽" })).toMatch(/^verified/);
    await act("type_text", { text: "!" });
    expect(await form.value(name)).toBe("é😀 left|añb 日本語 👍🏽!right");
  });

  test("typing replaces the selection", async () => {
    await given("Notes", "one two three two");
    expect(await fail("select_text", { name: "Notes", text: "two" })).toMatch(/^element_ambiguous:/);
    await act("select_text", { name: "Notes", text: "two", occurrence: 2 });
    await act("type_text", { text: "four" });
    expect(await form.value("Notes")).toBe("one two three four");
  });

  test("typing into a field that has no focus keeps its text", async () => {
    await act("set_value", { name: "Name", value: "kept" });
    await act("click", { name: "Notes" });
    await act("type_text", { name: "Name", text: "+" });
    expect((await form.value("Name")).replace("+", "")).toBe("kept");
  });

  test("keystrokes, keys and a paste arrive", async () => {
    await given("Name", "");
    expect(await act("type_text", { name: "Name", text: "Abc", keystrokes: true })).toMatch(/^verified via input/);
    await form.saw({ event: "key", key: "b", down: true });
    await act("press_key", { key: "backspace" });
    expect(await act("paste_text", { text: "→ü" })).toMatch(/^verified via clipboard/);
    expect(await form.value("Name")).toBe("Ab→ü");
  });

  test("text is not typed at a button that has the focus", async () => {
    await act("click", { name: "Name" });
    await form.tell({ do: "focus", name: "Count" });
    await until("the focus", async () => /button "Count" focused/.test(await act("get_app_state")));
    expect(await fail("type_text", { text: "a b" })).toMatch(/^value_not_settable:/);
    await form.sync();
    expect(form.events({ event: "press" })).toEqual([]);
  });

  test("a click on a text view focuses it and edits nothing", async () => {
    await given("Notes", "as it was");
    await act("click", { name: "Name" });
    expect(await act("click", { name: "Notes" })).toMatch(/^verified/);
    await form.saw({ event: "focus", name: "Notes" });
    expect(await form.value("Notes")).toBe("as it was");
  });

  test.each([
    ["Code", "abc", '"ABC"'],
    ["Digits", "12x", "holds"],
  ])("a field that does not keep what was set is not verified: %s", async (name, value, shown) => {
    const reply = await fail("set_value", { name, value });
    expect(reply).toMatch(/^expectation_not_met:.*\ndelivery: performed$/s);
    expect(reply).toContain(shown);
    expect(reply).toContain(`holds ${JSON.stringify(await form.value(name))}`);
  });

  test("a click returns only what changed", async () => {
    await act("click", { name: "Count" });
    const reply = await act("click", { name: "Count" });
    await form.sync();
    expect(form.events({ event: "press", name: "Count" })).toHaveLength(2);
    expect(reply.split("\n").slice(1)).toEqual([expect.stringMatching(/^[~+] +\[\d+\] \w+ "Presses: 2"$/)]);
  });

  test("expect waits for a late effect, and reports a missing one with both values", async () => {
    const status = { name: "Status" };
    expect(await act("click", { name: "Later", expect: { ...status, value: "done" } })).toMatch(/^verified/);
    const missed = await fail("click", { name: "Count", expect: { ...status, value: "failed" } });
    expect(missed).toMatch(/^expectation_not_met: Expected "failed", but it holds "Status: done"/);
  });

  test("a change that the app does not announce still shows", async () => {
    await act("get_app_state");
    await form.set("Quiet", "Quiet: 7");
    if (toolkit === "web") await act("wait_for", { value: "Quiet: 7" });
    expect(await act("get_app_state")).toContain('"Quiet: 7"');
    const waiting = act("wait_for", { name: "Quiet", value: "8" });
    await form.set("Quiet", "Quiet: 8");
    expect(await waiting).toContain('"Quiet: 8"');
  });

  test("twins, a disabled button and a wrong value press nothing", async () => {
    const twins = await fail("click", { name: "Twin" });
    expect(twins).toMatch(/^element_ambiguous:.*\ndelivery: none$/s);
    expect(await fail("click", { name: "Unavailable" })).toMatch(/^element_not_clickable:/);
    expect(await fail("set_value", { name: "Volume", value: "101" })).toMatch(/^invalid_argument:.* 0 to 100/);
    expect(await fail("set_value", { name: "Colour", value: "Mauve" })).toMatch(/^value_not_settable:.*"Green"/s);
    expect(await fail("click", { name: "ount" })).toMatch(/^element_not_found:.*button "Count"/s);
    expect(await fail("type_text", { name: "Count", text: "a b" })).toMatch(/^value_not_settable:/);
    expect(await fail("perform_action", { name: "Count", action: "explode" })).toMatch(/^action_not_supported:/);
    await form.sync();
    expect([...form.events({ event: "press" }), ...form.events({ event: "change" })]).toEqual([]);
    await agent.ok("click", { element: Number([...twins.matchAll(/^\[(\d+)\]/gm)][1][1]) });
    await form.saw({ event: "press", name: "Twin 2" });
  });

  test("a row that needs scrolling is found, read and chosen", async () => {
    expect(await act("read_text", { name: "Rows", offset: toolkit === "gtk4" ? 0 : 120 })).toContain("Row 150");
    expect(await act("find", { text: "Row 177" })).toContain('"Row 177"');
    await act("click", { name: "Row 150" });
    await form.holds("Rows", "Row 150");
    expect(await act("get_app_state")).toContain('"Row 150"');
  });

  test("scrolling moves the list and shows the new rows", async () => {
    await act("scroll", { name: "Row 1" });
    const before = await form.value("Scroll");
    const reply = await act("scroll", { name: "Rows", direction: "down", pages: 2 });
    expect(await form.value("Scroll")).toBeGreaterThan(before);
    expect(reply).toMatch(/^\+ .*"Row \d+"/m);
  });

  test("a context menu opens in the diff, and its item is chosen", async () => {
    const opened = await act("click", { name: "Options", button: "right" });
    await agent.ok("click", { element: id(opened, /^\+.*menuitem "Duplicate"/) });
    await form.saw({ event: "press", name: "Duplicate" });
  });

  test("select_menu follows a path, whatever its spelling", async () => {
    await act("select_menu", { path: [" file", "EXPORT", "as pdf..."] });
    await form.saw({ event: "press", name: "As PDF" });
    expect(await fail("select_menu", { path: ["File", "Print"] })).toMatch(
      /^element_not_found:.*"New".*\ndelivery: (none|maybe)$/s,
    );
    expect(await act("get_app_state")).not.toContain('"New"');
  });

  test("a command in the middle of a path is not run", async () => {
    await act("click", { name: "File" });
    expect(await fail("select_menu", { path: ["New", "Blank"] })).toMatch(/^element_not_found:/);
    await act("press_key", { key: "Escape" });
    await form.sync();
    expect(form.events({ event: "press" })).toEqual([]);
  });

  test("a menu item that opens a modal dialog shows it, and the app stays readable", async () => {
    const count = id(await act("get_app_state"), /button "Count"/);
    const opened = await act("select_menu", { path: ["File", "Open dialog"] });
    expect(opened).toMatch(/^\+ +\[\d+\] dialog "Question"/m);
    expect(await act("get_app_state")).toContain('textbox "Answer"');
    expect(await fail("click", { element: count })).toMatch(/^element_not_(clickable|found):/);
    await act("set_value", { name: "Answer", value: "yes" });
    expect(await act("click", { name: "OK" })).toMatch(/^- +\[\d+\] dialog "Question"/m);
    await form.saw({ event: "press", name: "OK", value: "yes" });
    expect(form.events({ event: "press", name: "Count" })).toEqual([]);
  });

  test("the id of a replaced dialog's button presses nothing", async () => {
    const ok = id(await act("select_menu", { path: ["File", "Open dialog"] }), /button "OK"/);
    await act("click", { name: "Next" });
    await form.saw({ event: "dialog", name: "Warning", open: true });
    await act("wait_for", { name: "Warning" });
    expect(await fail("click", { element: ok })).toMatch(/^element_not_found:.*\ndelivery: none$/s);
    await form.sync();
    expect(form.events({ event: "press", name: "OK" })).toEqual([]);
    await closeDialog();
  });

  test("a drag carries its parcel", async () => {
    await act("drag", { from: { name: "Drag me" }, to: { name: "Drop here" } });
    await form.saw({ event: "drop", value: "parcel" });
  });

  test("a pixel of a screenshot is hovered and clicked", async () => {
    const shot = await agent.call("screenshot", { app: form.app });
    const { x, y } = decodeImage(shot.images[0].data).find(magenta);
    const pixel = { snapshot_id: snapshotId(shot.text), x: x + 15, y: y + 15 };
    await agent.ok("hover", pixel);
    await form.saw({ event: "hover" });
    await agent.ok("click", { ...pixel, count: 2, modifiers: ["Shift"] });
    const click = await form.saw({ event: "click", onMark: true, count: 2 });
    expect(String(click.modifiers)).toMatch(/shift/i);
  });

  test("a button that the app has relabelled is not pressed by its old id", async () => {
    const count = id(await act("get_app_state"), /button "Count"/);
    await form.tell({ do: "rename", name: "Count", value: "Delete all" });
    // A browser tells accessibility a moment later. Another agent waits for that, so that this one does not see it.
    const other = await Agent.connect(desktop);
    await other.ok("wait_for", { app: form.app, name: "Delete all" });
    await other.close();
    expect(await fail("click", { element: count })).toMatch(/^element_not_found:/);
    await form.sync();
    expect(form.events({ event: "press" })).toEqual([]);
  });
});
