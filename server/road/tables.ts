// Reads a table or sheet in pages, scrolled-away rows too.
import type { Element } from "../helper/shapes.ts";
import { walk, type Node } from "../view/outline.ts";
import type { Sight } from "./sight.ts";

export interface Page {
  /** The index of its first row. */
  start: number;
  headers: string[];
  rows: string[][];
}

/** A sheet does not tell where its content ends, so this many empty rows or columns are taken as its end. */
export const sheetGap = { rows: 40, columns: 8 };
const cellsPerPage = 1200;
const widestTable = 256;

/** A sheet has thousands of columns, but no content in them that anyone has to be told of. */
export const isTooWide = ({ table }: Element): boolean =>
  table !== undefined && !table.sheet && table.columns > widestTable;

export const tablesIn = (roots: Node[]): Node[] => [...walk(roots)].filter(({ element }) => element.table);

const isFilled = (text: string): boolean => text !== "";

export async function* pagesOf(sight: Sight, table: Node, from = 0, most = Infinity): AsyncGenerator<Page> {
  const { element } = table;
  const { rows = 0, columns = 0, sheet } = element.table ?? {};
  const end = Math.min(rows, from + most);
  const inView = [...walk(table.children)].flatMap(({ element: { cell, value } }) => (value && cell) || []);
  const lastRowInView = inView.reduce((last, { row }) => Math.max(last, row), -1);
  let width = sheet ? inView.reduce((last, { column }) => Math.max(last, column + 1), 0) + sheetGap.columns : columns;
  let lastFilled = from - 1;

  for (let start = from; start < end;) {
    width = Math.max(1, Math.min(width, columns, widestTable));
    const horizon = sheet ? Math.max(lastFilled, lastRowInView) + 1 + sheetGap.rows : end;
    const count = Math.min(Math.ceil(cellsPerPage / width), end - start, horizon - start);
    if (count <= 0) return;
    const page = await sight.rows(element, { row: start, column: 0, rows: count, columns: width });
    if (sheet) {
      width = await widen(sight, element, { start, ...page }, width);
      const filled = page.rows.findLastIndex((row) => row.some(isFilled));
      if (filled >= 0) lastFilled = start + filled;
    }
    yield { start, ...page };
    start += count;
  }
}

/** Reads further to the right until the page's rows end in a gap. Returns the width that this took. */
async function widen(sight: Sight, sheet: Element, { start, rows }: Page, startWidth: number): Promise<number> {
  const widest = Math.min(sheet.table?.columns ?? 0, widestTable);
  for (let width = startWidth; ;) {
    const used = rows.reduce((last, row) => Math.max(last, row.findLastIndex(isFilled) + 1), 0);
    const wanted = Math.min(used + sheetGap.columns, widest);
    if (wanted <= width) return width;
    const more = await sight.rows(sheet, { row: start, column: width, rows: rows.length, columns: wanted - width });
    more.rows.forEach((row, index) => rows[index]?.push(...row));
    width = wanted;
  }
}
