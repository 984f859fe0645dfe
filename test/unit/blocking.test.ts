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
  expect(blockerOf({ windows }, window).id).toBe(blocker);
});
