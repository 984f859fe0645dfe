import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diff, printedChange } from "../../server/view/diff.ts";
import { idCounter } from "../../server/view/id-counter.ts";
import { ElementIds } from "../../server/view/ids.ts";
import { linesOf, linesWithin, printed } from "../../server/view/lines.ts";
import { bestOf, fits, matches } from "../../server/view/match.ts";
import { addressOf, outline, parseAddress } from "../../server/view/outline.ts";
import { pointIn, Snapshots } from "../../server/view/snapshots.ts";
import { caretStops, lengthOf, plainLabel, quote, sliceOf } from "../../server/view/text.ts";
import { scratch } from "../rig/scratch.ts";

/** From `[role, name, more, ...children]`. An element's handle is its place, unless `more` gives one. */
function tree(root) {
  const elements = [];
  (function add([role, name, more = {}, ...children], parent) {
    const index = elements.push({ handle: `h${elements.length}`, parent, role, name, ...more }) - 1;
    for (const child of children) add(child, index);
  })(root);
  return outline(elements);
}

function viewer() {
  let last = 0;
  const ids = new ElementIds(() => ++last);
  return (root) => linesOf(tree(root), (node) => ids.of(node, { id: 1, pid: 1 }));
}

const seeded = { seed: 1, numRuns: 500 };
const field = (more) => ({ states: ["editable"], ...more });

test("wrappers, decoration and repeated labels fold away", () => {
  const lines = viewer()([
    "dialog", "Save As", {},
    ["generic", "", {}, ["text", "Name:"], ["textbox", "Name", { value: "notes.txt", caret: 9, states: ["editable", "focused"] }]],
    ["separator"],
    ["textbox", "Password", { value: "leak", caret: 4, states: ["editable", "password"] }],
    ["checkbox", "Encrypt", { states: ["checked"] }, ["text", "Encrypt"]],
    ["button", "", { states: ["disabled"] }, ["img"], ["text", "Save"]],
    ["table", "Files", { table: { rows: 90, columns: 3 }, partial: true }, ["row", "", {}, ["cell", ""], ["cell", "a.txt"], ["cell", "2 kB"]]],
  ]); // prettier-ignore
  expect(lines.map(printed)).toEqual([
    '[1] dialog "Save As"',
    '  [2] textbox "Name" = "notes.txt" focused caret=9',
    '  [3] textbox "Password" = [redacted]',
    '  [4] checkbox "Encrypt" checked',
    '  [5] button "Save" disabled',
    '  [6] table "Files" rows=90 more',
    '    [7] row "a.txt" = "2 kB"',
  ]);
});

test("any text is one line of valid Unicode that reads back as it was", () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 12 }), (text, limit) => {
    expect(JSON.parse(quote(text))).toBe(text);
    const cut = quote(text, limit);
    expect(cut).not.toMatch(/[\p{Cc}\p{Zl}\p{Zp}\p{Cs}]/u);
    expect(JSON.parse(cut).isWellFormed()).toBe(true);
    expect(sliceOf(text, 1, limit)).toBe(Array.from(text).slice(1, limit).join(""));
    expect(lengthOf(text)).toBe(Array.from(text).length);
  });
  fc.assert(property, seeded);
  expect(quote("a👍🏽b", 2)).toBe('"a…"');
  expect(quote("\u202eevil\u{e0041}")).toBe(String.raw`"\u202eevil\udb40\udc41"`);
  expect(caretStops("e\u0301 👍🏽\n".repeat(400))).toBe(1600);
});

test.each(["Save As", "save as…", " Save _As... ", "Save &As", "Save As:", "Save As(A)..."])(
  "%j is the label save as",
  (label) => {
    expect(plainLabel(label)).toBe("save as");
  },
);

test("an exact name beats a partial one, a control beats its label, and equals tie", () => {
  const roots = tree([
    "window",
    "W",
    {},
    ["button", "Save As"],
    ["heading", "Save"],
    ["button", "Save"],
    ["button", "Twin"],
    ["button", "Twin"],
    ["row", "One"],
  ]);
  const best = (query) => bestOf(matches(roots, query)).map(({ node }) => node.element.handle);
  expect(best({ name: "save" })).toEqual(["h3"]);
  expect(best({ name: "Save", role: "heading" })).toEqual(["h2"]);
  expect(best({ name: "as" })).toEqual(["h1"]);
  expect(best({ name: "Twin" })).toEqual(["h4", "h5"]);
  expect(best({ name: "One", role: "listitem" })).toEqual(["h6"]);
  expect(best({ name: "…" })).toEqual([]);
});

test.each([
  ["row", "data.txt", "a.txt", "loose"],
  ["row", "myfile.txt", "my_file.txt", "loose"],
  ["row", "README", "readme", "label"],
  ["link", "Page 15", "Page 1", "loose"],
  ["menuitem", "Bookmarks", "OK", "loose"],
  ["button", "Save as copy", "as cop", "partial"],
  ["button", "名前を付けて保存", "保存", "partial"],
])("the %s %j fits %j as %s", (role, name, wanted, fit) => {
  expect(matches(tree([role, name]), { name: wanted })[0].fit).toBe(fits[fit]);
});

test("an id stays with its element, but not with a row that is reused", () => {
  const view = viewer();
  const list = (title, text, file) => [
    "window",
    title,
    {},
    ["textbox", "Find", field({ value: text })],
    ["listitem", "", {}, ["button", "Delete"], ["text", file]],
  ];
  const before = view(list("A", "", "a.txt"));
  expect(diff(before, view(list("B", "x", "a.txt"))).map(printedChange)).toEqual([
    '~ [1] window "B"',
    '~   [2] textbox "Find" = "x"',
  ]);
  expect(diff(before, view(list("A", "", "b.txt"))).map(printedChange)).toEqual([
    "-   [3] listitem",
    "+   [6] listitem",
    '+     [7] button "Delete"',
    '+     [8] text "b.txt"',
  ]);
});

test("a diff applied to the old view gives the new one", () => {
  const view = fc
    .uniqueArray(fc.record({ id: fc.nat(15), depth: fc.nat(3), text: fc.constantFrom("a", "a", "a", "b") }), {
      selector: ({ id }) => id,
    })
    .map((lines) =>
      lines.reduce(
        (all, line) => [...all, { ...line, depth: Math.min(line.depth, (all.at(-1)?.depth ?? -1) + 1) }],
        [],
      ),
    );
  const property = fc.property(view, view, (before, after) => {
    const changes = diff(before, after);
    const rest = [...before];
    for (const { line } of changes.filter(({ mark }) => mark === "-")) {
      const at = rest.indexOf(line);
      do rest.splice(at, 1);
      while (rest[at]?.depth > line.depth);
    }
    const told = changes.filter(({ mark }) => mark !== "-").map(({ line }) => line);
    expect(rest.filter(({ id }) => !told.some((line) => line.id === id))).toEqual(
      after.filter((line) => !told.includes(line)),
    );
    expect(diff(after, after)).toEqual([]);
  });
  fc.assert(property, seeded);
});

test("a long list is shortened so that what follows it still shows", () => {
  const items = Array.from({ length: 3000 }, (_, index) => ["listitem", `Item ${index}`]);
  const text = linesWithin(tree(["window", "W", {}, ["list", "L", {}, ...items], ["button", "OK"]]), () => 1, 5000)
    .map(printed)
    .join("\n");
  expect(text.length).toBeLessThan(5000);
  expect(text).toMatch(/list "L" omitted=\d+\n.*button "OK"$/s);
});

test("a restarted server does not hand out the ids of its last run", () => {
  const folder = scratch();
  const [first, second, third] = [1, 2, 3].map(() => idCounter(() => join(folder, "ids")));
  const ids = [first, second, first, third].flatMap((next) => Array.from({ length: 120 }, next));
  expect(ids[0]).toBe(1);
  expect(new Set(ids).size).toBe(ids.length);
});

test("cell addresses go both ways", () => {
  expect([addressOf(0, 0), addressOf(6, 25), addressOf(9, 26), addressOf(0, 16_383)]).toEqual([
    "A1",
    "Z7",
    "AA10",
    "XFD1",
  ]);
  fc.assert(
    fc.property(fc.nat(1e6), fc.nat(16_383), (row, column) => {
      expect(parseAddress(addressOf(row, column))).toEqual({ row, column });
    }),
    seeded,
  );
});

test("a pixel maps into the part of the window that it shows, at any scale", () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 2000 }),
    fc.integer({ min: 1, max: 4 }),
    fc.nat(),
    (width, scale, pick) => {
      const x = pick % width;
      const point = pointIn(
        { area: { x: -7, y: 0, width: width * scale, height: scale }, width, height: 1 },
        { x, y: 0 },
      );
      expect(Math.floor((point.x + 7) / scale)).toBe(x);
    },
  );
  fc.assert(property, seeded);
});

test("a snapshot survives a move, and dies on a resize and after two minutes", () => {
  let now = 0;
  const snapshots = new Snapshots(() => now);
  const at = (x, width) => ({ id: 1, pid: 1, bounds: { x, y: 0, width, height: 10 } });
  const stale = expect.objectContaining({ code: "window_stale" });
  const first = snapshots.add({ window: at(0, 10) });
  snapshots.keepFitting([at(50, 10)]);
  expect(snapshots.get(first).window.id).toBe(1);
  snapshots.keepFitting([at(50, 11)]);
  expect(() => snapshots.get(first)).toThrow(stale);
  const second = snapshots.add({ window: at(0, 10) });
  now = 120_001;
  expect(() => snapshots.get(second)).toThrow(stale);
});
