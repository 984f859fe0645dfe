// What unfamiliar apps build their windows from, as a model should see it.
import { expect, test } from "vitest";
import { linesOf } from "../../server/view/lines.ts";
import { outline } from "../../server/view/outline.ts";

/** From `[role, name, more, ...children]`. */
function shown(root) {
  const elements = [];
  (function add([role, name, more = {}, ...children], parent) {
    const index = elements.push({ handle: `h${elements.length}`, parent, role, name, ...more }) - 1;
    for (const child of children) add(child, index);
  })(root);
  return linesOf(outline(elements), () => 0).map(({ depth, text }) => " ".repeat(depth) + text);
}

const inWindow = (...children) => shown(["window", "W", {}, ...children]).slice(1);
const field = { states: ["editable"] };
const focused = { states: ["focused"] };

test("one prompt names the one unnamed field beside it, on either side", () => {
  expect(inWindow(["textbox", "", field], ["text", "New name:"])).toEqual([' textbox "New name:"']);
  expect(inWindow(["text", "Look in:"], ["combobox", "", { value: "/" }])).toEqual([' combobox "Look in:" = "/"']);
});

test("prompts that each come before a field name them", () => {
  const form = [["text", "Width:"], ["spinbutton"], ["checkbox", "Locked"], ["text", "Height:"], ["spinbutton"]];
  expect(inWindow(...form)).toEqual([' spinbutton "Width:"', ' checkbox "Locked"', ' spinbutton "Height:"']);
});

test("prompts name no field where it is unclear which belongs to which", () => {
  const grid = [["spinbutton"], ["text", "Width:"], ["spinbutton"], ["text", "Height:"]];
  expect(inWindow(...grid)).toEqual([" spinbutton", ' text "Width:"', " spinbutton", ' text "Height:"']);
});

test("a prompt that a field already carries goes, wherever it stands", () => {
  const lines = inWindow(["text", "Height:"], ["spinbutton", "Width:"], ["spinbutton", "Height:"]);
  expect(lines).toEqual([' spinbutton "Width:"', ' spinbutton "Height:"']);
});

test("only the field has the focus, though buttons and panels claim it too", () => {
  const text = ["textbox", "a.txt", { states: ["editable", "focused"] }];
  expect(inWindow(["generic", "", focused, text], ["button", "UTF-8", focused])).toEqual([
    ' textbox "a.txt" focused',
    ' button "UTF-8"',
  ]);
});

test("a tree's row goes by the cell that unfolds, not by the next one", () => {
  const row = ["row", "", {}, ["cell", "photos", { states: ["collapsed"] }], ["cell", "Folder"], ["cell", "Today"]];
  expect(inWindow(row)).toEqual([String.raw` cell "photos" = "Folder\tToday" collapsed`]);
});

test("an item around one control is that control, unless it is selected", () => {
  const item = (more) => ["listitem", "", more, ["radio", "Pen"]];
  expect(inWindow(item({}), item({ states: ["selected"] }))).toEqual([
    ' radio "Pen"',
    " listitem selected",
    '  radio "Pen"',
  ]);
});

test("a palette's blank swatches are announced, and listed when asked for", () => {
  const palette = ["table", "", {}, ...Array.from({ length: 100 }, () => ["listitem"])];
  expect(inWindow(palette)).toEqual([" table omitted=100"]);
  expect(shown(palette)).toHaveLength(101);
});

test("invisible text and a group's echo of its own name say nothing", () => {
  const group = ["generic", "Look", {}, ["generic", "Look"], ["generic", "Look", {}, ["checkbox", "Dark"]]];
  expect(inWindow(["text", "\u200b"], group)).toEqual([' generic "Look"', '  checkbox "Dark"']);
});
