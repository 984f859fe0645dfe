// Calc where its accessibility tells less than the truth: of its selection, and of the cell with the cursor.
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Agent, launch, testDesktop } from "../rig/index.ts";
import { filledCells, flatSheet } from "./flat-sheet.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());

async function openSheet(name, rows) {
  const path = desktop.write(`${name}.fods`, flatSheet(rows));
  const app = await launch(desktop, "calc", [path]);
  onTestFinished(() => app.close());
  const act = (tool, more = {}) => agent.ok(tool, { app: app.app, ...more });
  await act("wait_for", { value: rows[0][0], timeout_ms: 45_000 });
  return { act, filled: () => filledCells(path) };
}

const grid = [
  ["apple", "pear", "plum"],
  ["oak", "elm", "ash"],
];

test("after an undo, which marks its cell unannounced, a value goes to the cell that was named", async () => {
  const { act, filled } = await openSheet("undo", grid);
  await act("click", { name: "B2" });
  await act("press_key", { key: "Delete" });
  await act("press_key", { key: "Ctrl+Z" });
  expect(await act("set_value", { name: "C1", value: "=6*7" })).toMatch(/^verified/);
  // The old result says nothing of the new formula.
  expect(await act("set_value", { name: "C1", value: "=40+2" })).toMatch(/^unverified/);
  await act("press_key", { key: "Ctrl+S" });
  await expect.poll(filled).toEqual([["apple", "pear", "42"], grid[1]]);
});

test("a cell that is emptied under the cursor reads as empty", async () => {
  const { act, filled } = await openSheet("emptied", grid);
  await act("click", { name: "B2" });
  expect(await act("press_key", { key: "Delete" })).toMatch(/^~ .*cell "B2" focused$/m);
  expect(await act("read_text")).toContain('["oak","","ash"]');
  await expect(act("wait_for", { name: "B2", value: "elm", timeout_ms: 100 })).rejects.toThrow(/action_timeout/);
  expect(await act("press_key", { key: "Ctrl+Z" })).toContain('cell "B2" = "elm"');
  for (const key of ["F2", "Ctrl+A", "Backspace"]) await act("press_key", { key });
  expect(await act("read_text", { role: "table" })).toContain('["oak","elm","ash"]');
  await act("press_key", { key: "Escape" });
  expect(await act("set_value", { name: "B2", value: "" })).toMatch(/^verified/);

  await act("click", { name: "A1" });
  await act("press_key", { key: "Shift+Right" });
  await act("press_key", { key: "Delete" });
  expect(await act("read_text")).toContain('["","","plum"]');
  await act("press_key", { key: "Ctrl+S" });
  await expect.poll(filled).toEqual([["plum"], ["oak", "ash"]]);
});
