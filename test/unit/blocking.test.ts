import { expect, test } from "vitest";
import { blockerOf, frontWindow, rivalOf } from "../../server/policy/modality.ts";

const main = { id: 1, pid: 1 };
const ownerless = { id: 2, pid: 1, modal: true };
const question = (owner) => ({ id: 3, pid: 1, modal: true, owner });

// The windows go from front to back.
test.each([
  ["its own modal dialog", [question(1), main], 1, 3],
  ["a modal dialog with no owner", [ownerless, main], 1, 2],
  ["such a dialog also from behind", [main, ownerless], 1, 2],
  ["that dialog's own question", [question(2), ownerless, main], 1, 3],
  ["a question that it asked after that dialog", [question(1), ownerless, main], 1, 3],
  ["that dialog, if it came after the question", [ownerless, question(1), main], 3, 2],
  ["the front one of two such dialogs", [{ ...ownerless, id: 4 }, ownerless, main], 2, 4],
  [
    "the newer one of two, also from behind",
    [
      { ...ownerless, id: 4, opened: 1 },
      { ...ownerless, opened: 2 },
    ],
    4,
    2,
  ],
  ["nothing, if it is that dialog", [ownerless, main], 2, 2],
  ["nothing, if it is that dialog's palette", [{ id: 5, pid: 1, owner: 2 }, ownerless, main], 5, 5],
  ["nothing of another run of the app", [{ ...ownerless, pid: 2 }, main], 1, 1],
])("a window is blocked by %s", (_, windows, id, blocker) => {
  const window = windows.find((each) => each.id === id);
  expect(blockerOf({ windows }, window).id).toBe(blocker);
});

const other = { id: 6, pid: 1 };
const appOf = (name, windows) => ({
  programs: [{ name, executable: `/usr/bin/${name}`, argv: [], aliases: [] }],
  windows,
});

test.each([
  ["linux", "kate", 3],
  ["linux", "falkon", 3],
  ["linux", "firefox-esr", undefined],
  ["linux", "chromium", undefined],
  ["linux", "soffice.bin", undefined],
  ["darwin", "kate", undefined],
  ["win32", "kate", undefined],
])("on %s in %s, the rival among another window's dialogs is %s", (platform, name, rival) => {
  const app = appOf(name, [main, question(6), other]);
  expect(rivalOf(app, main, platform)?.id).toBe(rival);
  expect(frontWindow(app)).toBe(main);
});

const older = { id: 7, pid: 1, modal: true, owner: 1, opened: 1 };
const palette = (id, owner) => ({ id, pid: 1, owner });

test.each([
  ["a dialog is a newer one, also from behind", [older, { ...question(1), opened: 2 }, main], 7, 3],
  ["that newer one is none", [older, { ...question(1), opened: 2 }, main], 3, undefined],
  ["a palette is its window's dialog", [palette(5, 1), question(1), main], 5, 3],
  ["a window is its palette's dialog", [question(5), palette(5, 1), main], 1, 3],
  ["what a dialog has opened is none", [palette(8, 5), palette(5, 3), question(1), main], 8, undefined],
  ["a window that its own dialog owns is none", [question(5), palette(5, 3)], 5, undefined],
])("the rival of %s", (_, windows, id, rival) => {
  const window = windows.find((each) => each.id === id);
  for (const name of ["kate", "soffice.bin"]) expect(rivalOf(appOf(name, windows), window, "linux")?.id).toBe(rival);
});
