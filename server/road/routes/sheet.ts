// Entering a block of cells in a sheet.
import { Failure } from "../../errors.ts";
import type { Primitive } from "../../helper/primitives.ts";
import type { Detail, Element } from "../../helper/shapes.ts";
import { limits } from "../../limits.ts";
import { addressOf } from "../../view/outline.ts";
import { counted, quote } from "../../view/text.ts";
import type { Effect } from "../action.ts";
import type { Hand } from "../hand.ts";
import { tablesIn } from "../tables.ts";
import { eventually, readBackMs } from "../verify.ts";
import { presses, shortcut } from "./caret.ts";
import { focus } from "./focus.ts";

export async function fillCells(hand: Hand, corner: Detail, value: string): Promise<Effect> {
  const { sight } = hand;
  const grid = value
    .replace(/(?<=.)\n$/s, "")
    .split("\n")
    .map((line) => line.split("\t"));
  const { row, column } = corner.cell ?? { row: 0, column: 0 };
  const block = {
    row,
    column,
    rows: grid.length,
    columns: grid.reduce((most, { length }) => Math.max(most, length), 0),
  };
  if (block.rows * block.columns > limits.cellsSet) {
    throw new Failure("invalid_argument", `One call sets at most ${counted(limits.cellsSet, "cell")}`);
  }
  const sheet = tablesIn((await sight.tree()).roots).find(({ element }) => element.table?.sheet)?.element;
  if (!sheet?.table) {
    throw new Failure("value_not_settable", "That is a cell of a document's table", {
      next: "Set the paragraph in it, or click the cell and use type_text with the app alone.",
    });
  }
  if (row + block.rows > sheet.table.rows || column + block.columns > sheet.table.columns) {
    throw new Failure("invalid_argument", "Those cells do not fit in the sheet");
  }

  const entries = grid.flatMap((texts, down) => texts.map((text, across) => ({ text, down, across })));
  const formulas = entries.filter(({ text }) => text.startsWith("="));
  const before = formulas.length > 0 ? (await sight.rows(sheet, block)).rows : [];
  await enter(hand, sheet, corner, grid);

  let wrong: string[] = [];
  let rows: string[][] = [];
  await eventually(sight, readBackMs, async () => {
    ({ rows } = await sight.rows(sheet, block));
    wrong = entries.flatMap(({ text, down, across }) => {
      const shown = rows[down]?.[across] ?? "";
      return shows(shown, text)
        ? []
        : `${addressOf(row + down, column + across)}: expected ${quote(text, 100)}, shows ${quote(shown, 100)}`;
    });
    return wrong.length === 0;
  });
  if (wrong.length === 0) {
    const verified = formulas.every(({ down, across }) => rows[down]?.[across] !== before[down]?.[across]);
    return { verified, note: verified ? undefined : "A formula's cell shows what it showed before." };
  }
  throw new Failure("expectation_not_met", `The sheet shows something else in ${counted(wrong.length, "cell")}`, {
    lines: wrong.slice(0, 20),
  });
}

/** What starts with a quote would lose it. */
const asField = (text: string): string => (text.startsWith('"') ? `"${text.replaceAll('"', '""')}"` : text);

/**
 * Pastes row by row. Typed text would be completed and corrected by the app, and more than one line at a time brings
 * up Calc's import dialog.
 */
async function enter(hand: Hand, sheet: Element, corner: Detail, grid: string[][]): Promise<void> {
  const { row, column } = corner.cell ?? { row: 0, column: 0 };
  // With the focus elsewhere, such as in a cell that is being edited, the rows would all land there.
  await focus(hand, await hand.sight.inspect(sheet.handle));
  const rows = await Promise.all(
    grid.map(async (texts, down): Promise<Primitive[]> => {
      const at = async (across: number): Promise<Primitive> => {
        const { handle } = await hand.sight.cell(sheet, row + down, column + across);
        return { do: "select", handle };
      };
      // A paste empties the cells between its texts, but not those after the last.
      const filled = texts.findLastIndex(Boolean) + 1;
      const text = texts.slice(0, filled).map(asField).join("\t");
      const steps: Primitive[] = filled > 0 ? [await at(0), { ...shortcut("v"), do: "paste", text }] : [];
      for (let across = filled; across < texts.length; across++) steps.push(await at(across), ...presses("Delete", 1));
      return steps;
    }),
  );
  await hand.send(rows.flat(), { on: corner });
}

/** A formula shows its result, and a number may show with other zeros. */
function shows(shown: string, entered: string): boolean {
  if (shown === entered) return true;
  if (entered.startsWith("=")) return shown !== "" && !/^(#|Err:)/.test(shown);
  if (entered.startsWith("'")) return shown === entered.slice(1);
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(entered) && shown !== "" && Number(shown) === Number(entered);
}
