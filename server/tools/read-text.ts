import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import type { Element } from "../helper/shapes.ts";
import { limits } from "../limits.ts";
import { refusePassword } from "../road/hand.ts";
import { mainContent } from "../road/search.ts";
import type { Sight } from "../road/sight.ts";
import { isTooWide, pagesOf, sheetGap } from "../road/tables.ts";
import { addressOf, has, nodeOf, type Node } from "../view/outline.ts";
import { counted, lengthOf, quote, sliceOf } from "../view/text.ts";
import { defineRead } from "./define.ts";
import { elementInput } from "./inputs.ts";

interface Paging {
  offset: number;
  limit: number;
  /** In characters of the result. */
  budget: number;
}

export const readText = defineRead({
  name: "read_text",
  description:
    "Read a document's whole text or a table's rows, scrolled-away parts too, in pages. offset (from 0) and limit count characters, or rows. " +
    "With app alone, reads the window's main document or table.",
  input: z.strictObject({
    ...elementInput,
    offset: z.optional(z.int().check(z.gte(0))),
    limit: z.optional(z.int().check(z.gte(1))),
  }),
  async run({ offset = 0, limit = Infinity }, { sight, element }, road) {
    const paging = { offset, limit, budget: Math.max(road.room - 800, 200) };
    if (element && has(element, "password")) throw refusePassword();
    const node = element?.table
      ? (await sight.tree({ root: element.handle })).roots[0]
      : element
        ? nodeOf(element)
        : await mainContent(sight);
    if (!node) throw new Failure("element_not_found", "The window has no text to read", { next: "Take a screenshot." });
    const [extent = "", ...body] = await (node.element.table
      ? rowsOf(sight, node, paging)
      : textOf(sight, node.element, paging));
    const { handle, role, name } = node.element;
    return {
      lines: [
        `${sight.line(nodeOf({ handle, role, name, states: node.element.states?.filter((state) => state === "editable") }))} ${extent}`,
        ...body,
      ],
    };
  },
});

const pastTheEnd = (size: string): Failure =>
  new Failure("invalid_argument", `The offset is past the end: it has ${size}`);

async function textOf(sight: Sight, element: Element, { offset, limit, budget }: Paging): Promise<string[]> {
  if (offset >= limits.documentCharacters) {
    throw new Failure("invalid_argument", `Only the first ${String(limits.documentCharacters)} characters can be read`);
  }
  let count = Math.min(limit, budget);
  const { blocks, truncated, skipped = 0 } = await sight.text(element, offset + count + 1, offset);
  const whole = blocks.map(({ text }) => text).join("\n");
  let page = sliceOf(whole, offset - skipped, offset - skipped + count);
  // Escapes make the page longer than its text.
  for (let size = quote(page, Infinity).length; size > budget; size = quote(page, Infinity).length) {
    count = Math.floor((count * budget) / size);
    page = sliceOf(page, 0, count);
  }
  const length = truncated ? element.excerpt?.length : skipped + lengthOf(whole);
  if (truncated && page === "") {
    throw new Failure(
      "invalid_argument",
      `It has too many elements to be read past offset ${String(skipped + lengthOf(whole))}`,
      {
        next: "Read a part of it by its id, as element.",
      },
    );
  }
  if (offset > (length ?? Infinity)) throw pastTheEnd(counted(length ?? 0, "character"));
  const end = offset + lengthOf(page);
  const extent = `chars=${String(offset)}-${String(end)}${length === undefined ? "" : `/${String(length)}`}`;
  return [end < (length ?? Infinity) ? `${extent}; go on with offset=${String(end)}` : extent, quote(page, Infinity)];
}

async function rowsOf(sight: Sight, table: Node, { offset, limit, budget }: Paging): Promise<string[]> {
  const { rows: total = 0, sheet } = table.element.table ?? {};
  if (offset > total) throw pastTheEnd(counted(total, "row"));
  const row = (cells: string[]): string =>
    `[${cells
      .slice(0, cells.findLastIndex(Boolean) + 1)
      .map((cell) => quote(cell, 2000))
      .join(",")}]`;
  const lines: string[] = [];
  let [end, size, full] = [offset, 0, false];
  for await (const { start, headers, rows } of pagesOf(sight, table, offset, limit)) {
    if (start === offset && !sheet && headers.some(Boolean)) lines.push(`columns ${row(headers)}`);
    for (const cells of rows) {
      const line = sheet ? cells.some(Boolean) && `${addressOf(end, 0)} ${row(cells)}` : row(cells);
      if (line && (full = (size += line.length + 1) > budget && end > offset)) break;
      if (line) lines.push(line.length > budget ? `${row(cells.slice(0, 8))} … the row is too long; use find` : line);
      end++;
    }
    if (full) break;
  }
  if (isTooWide(table.element)) lines.push("… Only the first 256 columns are read; scroll to see the rest.");
  const more = end < total && (full || end - offset >= limit);
  const extent = `rows=${String(offset)}-${String(end)}${sheet ? "" : `/${String(total)}`}`;
  const gap = sheet ? `; ends after ${String(sheetGap.rows)} empty rows, pass offset to look further` : "";
  return [more ? `${extent}; go on with offset=${String(end)}` : extent + gap, ...lines];
}
