import { expect, test } from "vitest";
import { blockerOf } from "../../server/policy/apps.ts";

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
  ["nothing, if it is that dialog", [ownerless, main], 2, 2],
  ["nothing, if it is that dialog's palette", [{ id: 5, pid: 1, owner: 2 }, ownerless, main], 5, 5],
  ["nothing of another run of the app", [{ ...ownerless, pid: 2 }, main], 1, 1],
])("a window is blocked by %s", (_, windows, id, blocker) => {
  const window = windows.find((each) => each.id === id);
  for (const platform of ["linux", "darwin", "win32"])
    expect(blockerOf({ windows, programs: [] }, window, platform).id).toBe(blocker);
});

test.each([
  ["linux", "kate", 3],
  ["linux", "falkon", 3],
  ["linux", "firefox-esr", 1],
  ["linux", "chromium", 1],
  ["linux", "soffice.bin", 1],
  ["darwin", "kate", 1],
  ["win32", "kate", 1],
])("on %s, the modal dialog of another window of %s leaves the input to window %i", (platform, name, blocker) => {
  const programs = [{ name, executable: `/usr/bin/${name}`, argv: [], aliases: [] }];
  const windows = [main, question(6), { id: 6, pid: 1 }];
  expect(blockerOf({ windows, programs }, main, platform).id).toBe(blocker);
});
