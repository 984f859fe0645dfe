import fc from "fast-check";
import { expect, test } from "vitest";
import { parseChord, spell } from "../../server/policy/chords.ts";
import { clipboardUseOfChord, clipboardUseOfName, refuseIfLeaving } from "../../server/policy/shortcuts.ts";

test.each([
  ["Return", "Enter"],
  ["CmdOrCtrl+Shift+P", "ctrl+shift+p"],
  ["shift + CONTROL + s", "ctrl+shift+s"],
  ["Ctrl++", "ctrl++"],
  ["ctrl+-", "ctrl+-"],
  ["Ctrl-Z", "ctrl+z"],
  ["+", "+"],
  ["A", "shift+a"],
  [" ", "Space"],
  ["Page_Down", "PageDown"],
  ["Control_L+ArrowLeft", "ctrl+Left"],
  ["ctrl+plus", "ctrl++"],
  ["f12", "F12"],
  ["⌃⇧z", "ctrl+shift+z"],
  ["r", "r"],
  ["ñ", "ñ"],
])("%j is %s", (spelling, chord) => {
  expect(spell(parseChord(spelling, "linux"))).toBe(chord);
});

test("CmdOrCtrl is Command on a Mac", () => {
  expect(spell(parseChord("CmdOrCtrl+S", "darwin"))).toBe("meta+s");
});

test.each(["hello", "Ctrl+", "Ctrl+A+B", "Fn+F1", "\u0007", "constructor"])("%j is no chord", (spelling) => {
  expect(() => parseChord(spelling, "linux")).toThrow(expect.objectContaining({ code: "invalid_argument" }));
});

const refused = {
  linux:
    "Super Super+L Ctrl+Alt+T Ctrl+Alt+Delete Ctrl+Esc Print Shift+Print Alt+Tab Alt+Shift+Tab Alt+Esc Alt+Space Alt+F2 Alt+F10 Ctrl+Alt+Shift+.",
  win32: "Super Super+R Ctrl+Esc Alt+Tab Alt+Esc Ctrl+Alt+Tab Ctrl+Shift+Esc Ctrl+Alt+Delete Ctrl+Alt+Shift+.",
  darwin:
    "Super+Tab Super+Shift+Tab Super+Space Ctrl+Space Ctrl+Super+Q Super+Shift+Q Super+Alt+Esc Super+Shift+3 Super+Shift+5 Ctrl+Up Ctrl+Left " +
    "Super+Alt+D Super+F5 Super+Alt+8 Ctrl+Alt+Super+8 Ctrl+F1 Ctrl+F4 Ctrl+F7 Ctrl+F8 Ctrl+Alt+Super+.",
};
const allowed = {
  linux: "Alt+F4 Alt+F Ctrl+Tab Esc F2 Ctrl+Shift+S Ctrl+Space",
  win32: "Alt+F4 Alt+Space Ctrl+Tab Ctrl+Alt+E Esc Ctrl+Delete",
  darwin: "Super+Q Super+S Ctrl+Tab Super+Shift+Z Super+3 Ctrl+F5 Alt+Left Super+.",
};
const aliases = {
  Super: ["Cmd", "Meta", "Win", "Super_L", "Command"],
  Ctrl: ["Control", "LCtrl", "ControlRight"],
  Alt: ["Option", "Alt_L"],
  Esc: ["Escape"],
  Delete: ["Del"],
  Print: ["PrintScreen", "PrtSc"],
  ".": ["period"],
};

test.each(Object.keys(refused))("on %s, every spelling of a shortcut that leaves the app is refused", (system) => {
  const spellings = fc.constantFrom(...refused[system].split(" ")).chain((chord) => {
    const parts = chord.split("+").map((part) => fc.mixedCase(fc.constantFrom(part, ...(aliases[part] ?? []))));
    return fc.tuple(fc.tuple(...parts), fc.constantFrom("+", " + ", "-"), fc.boolean());
  });
  const property = fc.property(spellings, ([parts, separator, reversed]) => {
    const held = reversed ? parts.slice(0, -1).reverse() : parts.slice(0, -1);
    const chord = parseChord([...held, parts.at(-1)].join(separator), system);
    expect(() => refuseIfLeaving(chord, system)).toThrow(expect.objectContaining({ code: "shortcut_refused" }));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  for (const chord of allowed[system].split(" "))
    expect(() => refuseIfLeaving(parseChord(chord, system), system), chord).not.toThrow();
});

test("Copy, Cut and Paste are known by key and by name", () => {
  const byKey = (chord) => clipboardUseOfChord(parseChord(chord, "linux"), "linux");
  expect(["Ctrl+C", "Ctrl+X", "Ctrl+Insert", "Shift+Delete"].map(byKey)).toEqual(Array(4).fill("copy"));
  expect(["Ctrl+V", "Ctrl+Shift+V", "Shift+Insert"].map(byKey)).toEqual(Array(3).fill("paste"));
  expect(["v", "Ctrl+S"].map(byKey)).toEqual([undefined, undefined]);
  const names = ["Paste Special…", "clipboard.paste", "Copy Link", "Вставить", "Execute", "Copyright"];
  expect(names.map(clipboardUseOfName)).toEqual(["paste", "paste", "copy", "paste", undefined, undefined]);
});
