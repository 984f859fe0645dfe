// An id never changes owner, whatever an app does with its widgets.
import fc from "fast-check";
import { expect, test } from "vitest";
import { locate } from "../../server/road/place.ts";
import { ElementIds } from "../../server/view/ids.ts";
import { outline, walk } from "../../server/view/outline.ts";

const window = { id: 1, pid: 1 };

function counting() {
  let last = 0;
  return new ElementIds(() => ++last);
}

/** The ways in which toolkits make a row of a text and a button. */
const shapes = {
  "a list item": (item) => ["listitem", "", ["button", "Delete"], ["text", item]],
  "a named list item": (item) => ["listitem", item, ["button", "Delete"]],
  "a table's row": (item) => ["row", "", ["cell", item], ["cell", "", ["button", "Delete"]]],
  "a plain box": (item) => ["generic", "", ["text", item], ["button", "Delete"]],
  "boxes in a box": (item) => [
    "generic",
    "",
    ["generic", "", ["heading", item]],
    ["generic", "", ["button", "Delete"]],
  ],
  "a titled frame": (item) => ["group", item, ["generic", "", ["button", "Delete"]]],
};

function elementsOf(trees) {
  const elements = [{ handle: "window", role: "window", name: "W" }];
  const add = ([role, name, ...children], parent, handle) => {
    const index = elements.push({ handle, parent, role, name }) - 1;
    children.forEach((child, at) => add(child, index, `${handle}.${at}`));
  };
  for (const [handle, tree] of trees) add(tree, 0, handle);
  return elements;
}

test.each(Object.entries(shapes))(
  "in %s, a button's id stays with its row's content, and with no other",
  (_, shape) => {
    const change = fc.tuple(
      fc.constantFrom("rebuild", "recycle", "swap", "trade", "add", "nothing"),
      fc.nat(),
      fc.nat(),
    );
    const property = fc.property(fc.array(change, { minLength: 1, maxLength: 25 }), (changes) => {
      const ids = counting();
      let made = 0;
      const fresh = () => ({ widget: `w${++made}`, item: `Item ${made}` });
      const rows = [fresh(), fresh()];
      const owners = new Map();
      let before = new Map();
      for (const [how, first, second] of [["nothing", 0, 0], ...changes]) {
        const [a, b] = [first % rows.length, second % rows.length];
        if (how === "rebuild") rows[a].widget = fresh().widget;
        if (how === "recycle") rows[a].item = fresh().item;
        if (how === "swap") [rows[a], rows[b]] = [rows[b], rows[a]];
        if (how === "trade") [rows[a].item, rows[b].item] = [rows[b].item, rows[a].item];
        if (how === "add") rows.splice(a, 0, fresh());
        const roots = outline(elementsOf(rows.map(({ widget, item }) => [widget, shape(item)])));
        const buttons = [...walk(roots)].filter(({ element }) => element.role === "button");
        const now = new Map(buttons.map((node, at) => [JSON.stringify(rows[at]), ids.of(node, window)]));
        expect(now.size).toBe(rows.length);
        for (const [owner, id] of now) {
          expect(owners.get(id) ?? owner).toBe(owner);
          expect(before.get(owner) ?? id).toBe(id);
          owners.set(id, owner);
        }
        before = now;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  },
);

test("a button with no twin keeps its id while the text beside it changes", () => {
  const ids = counting();
  const idBeside = (text) => {
    const roots = outline(elementsOf([["box", shapes["a plain box"](text)]]));
    return ids.of([...walk(roots)].at(-1), window);
  };
  expect(idBeside("10 %")).toBe(idBeside("20 %"));
});

test("an id does not lead to another program that has got its window's id", () => {
  const ids = counting();
  const element = ids.of(outline(elementsOf([]))[0], window);
  const sceneWith = (pid) => ({ apps: [{ windows: [{ id: window.id, pid, kind: "normal" }] }] });
  expect(locate(sceneWith(1), { element }, { ids }).window.pid).toBe(1);
  expect(() => locate(sceneWith(2), { element }, { ids })).toThrow(/is gone/);
});
