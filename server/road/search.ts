// Looks for elements by name, from what is on screen outwards to what is scrolled away.
import { limits } from "../limits.ts";
import { bestOf, fits, fitsRole, isDatum, matches, type Match, type Query } from "../view/match.ts";
import { has, nodeOf, parseAddress, walk, type Node } from "../view/outline.ts";
import { plainLabel } from "../view/text.ts";
import type { Sight } from "./sight.ts";
import { isTooWide, pagesOf, tablesIn } from "./tables.ts";

export interface Found {
  nodes: Node[];
  /** Part of the window was too large to search. */
  truncated: boolean;
}

const isExact = (found: Match[]): boolean =>
  found.some(({ fit, node }) => fit === fits.exact || (fit === fits.label && !isDatum(node.element)));

/** What may be acted on, and what only comes near. */
export interface Lookup {
  best: Node[];
  near: Node[];
  /** Part of the window was too large to search, and the rest has no exact match. */
  unsearched?: boolean;
}

export const searchLimit = "a search covers 30,000 elements, 100,000 cells, 256 columns and 8 million characters";

function lookupOf(found: Match[]): Lookup {
  const nodes = bestOf(found).map(({ node }) => node);
  return found.every(({ fit }) => fit === fits.loose) ? { best: [], near: nodes } : { best: nodes, near: [] };
}

/** The best matches. One on screen wins over its equal that is scrolled away. */
export async function lookUp(sight: Sight, query: Query): Promise<Lookup> {
  const inView = await sight.tree();
  const onScreen = matches(inView.roots, query);
  // "B7" may be the start of many a label, but in a sheet it is a cell.
  const addressed = await cellAt(sight, inView.roots, query);
  if (addressed) return { best: [addressed], near: [] };
  if (isExact(onScreen)) return lookupOf(onScreen);

  const { roots, truncated } = await sight.tree({ reach: "reachable" });
  let unsearched = truncated;
  const found = matches(roots, query);
  if (query.name !== undefined && !isExact(found)) {
    const wanted = plainLabel(query.name);
    const cells = await cellsAway(sight, roots, (text) => {
      const label = plainLabel(text);
      return label === wanted ? 0 : label.includes(wanted) ? 1 : undefined;
    });
    found.push(...matches(cells.nodes, query));
    unsearched ||= cells.truncated;
  }
  // The one that is meant may be in the part that was left out.
  if (unsearched && !isExact(found)) return { best: [], near: bestOf(found).map(({ node }) => node), unsearched };
  return lookupOf(found);
}

async function cellAt(sight: Sight, roots: Node[], { name, role }: Query): Promise<Node | undefined> {
  const address = parseAddress(name ?? "");
  const sheet = address && fitsRole("cell", role) && tablesIn(roots).find(({ element }) => element.table?.sheet);
  if (!sheet) return undefined;
  const { rows = 0, columns = 0 } = sheet.element.table ?? {};
  if (address.row >= rows || address.column >= columns) return undefined;
  return nodeOf(await sight.cell(sheet.element, address.row, address.column));
}

const mostCells = 30;

/** The best cells, by `rank`, among those that the tree does not hold. */
export async function cellsAway(
  sight: Sight,
  roots: Node[],
  rank: (text: string) => number | undefined,
): Promise<Found & { count: number }> {
  const hits: { table: Node; row: number; column: number; rank: number; texts: string[] }[] = [];
  let budget = limits.cellsSearched;
  for (const table of tablesIn(roots).filter(({ element }) => element.partial || element.table?.sheet)) {
    const sheet = table.element.table?.sheet;
    const key = (row: number, column: number): number => (sheet ? row * 2 ** 16 + column : row);
    const held = new Set(
      [...walk(table.children)].flatMap(({ element, anchor }) => {
        const cell = element.cell ?? anchor?.cell;
        return cell ? key(cell.row, cell.column) : [];
      }),
    );
    for await (const { start, rows } of pagesOf(sight, table)) {
      rows.forEach((texts, index) => {
        const ranked = texts.flatMap((text, column) => {
          const fit = text && !held.has(key(start + index, column)) ? rank(text) : undefined;
          return fit === undefined ? [] : { table, row: start + index, column, rank: fit, texts };
        });
        hits.push(...(sheet ? ranked : ranked.sort((a, b) => a.rank - b.rank).slice(0, 1)));
        budget -= texts.length;
      });
      if (budget <= 0) break;
    }
  }
  const best = hits.sort((a, b) => a.rank - b.rank).slice(0, mostCells);
  const nodes = await Promise.all(
    best.map(async ({ table, row, column, texts }): Promise<Node> => {
      const cell = await sight.cell(table.element, row, column);
      if (table.element.table?.sheet) return nodeOf(cell);
      // What a model wants of a cell is often the link or button in it.
      const inside = (await sight.tree({ root: cell.handle, reach: "reachable" })).roots[0]?.children ?? [];
      const others = texts.filter((_, index) => index !== column);
      const value = others.join("\t").trim() || undefined;
      const children = inside.map((node) => ({ ...node, anchor: cell }));
      return { element: cell, name: texts[column] ?? "", value, children, anchor: cell };
    }),
  );
  return {
    nodes,
    count: hits.length,
    truncated: budget <= 0 || tablesIn(roots).some(({ element }) => isTooWide(element)),
  };
}

/** What the window is for: its sheet, its document, its long text field or its table. Else the window itself. */
export async function mainContent(sight: Sight): Promise<Node | undefined> {
  const { roots } = await sight.tree();
  const nodes = [...walk(roots)];
  const kinds = [
    nodes.filter(({ element }) => element.table?.sheet),
    nodes.filter(({ element }) => element.role === "document"),
    nodes.filter(
      ({ element }) => element.role === "terminal" || (element.role === "textbox" && has(element, "multiline")),
    ),
    tablesIn(roots).sort((a, b) => (b.element.table?.rows ?? 0) - (a.element.table?.rows ?? 0)),
  ];
  const found = kinds.find(({ length }) => length > 0) ?? roots;
  return found.find(({ element }) => has(element, "focused") && !element.table) ?? found[0];
}
