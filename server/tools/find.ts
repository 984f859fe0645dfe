import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import type { Element } from "../helper/shapes.ts";
import { limits } from "../limits.ts";
import { cellsAway, searchLimit } from "../road/search.ts";
import type { Sight } from "../road/sight.ts";
import { checkWhere, queryOf } from "../road/target.ts";
import { fitsRole, matches, type Query } from "../view/match.ts";
import { has, walk, type Node } from "../view/outline.ts";
import { counted, lengthOf, plainLabel, quote, searchFor } from "../view/text.ts";
import { defineTool } from "./define.ts";
import { optionalText, windowInput } from "./inputs.ts";

const mostShown = 50;

export const find = defineTool({
  name: "find",
  kind: "read",
  description:
    "Search a whole window, scrolled-away rows and text too, for elements by name (part of it), role, or text in their name or content. " +
    "Returns lines with ids to act on.",
  input: z.strictObject({ ...windowInput, name: optionalText, role: optionalText, text: optionalText }),
  check(args) {
    checkWhere(args);
    if (!queryOf(args) && args.text === undefined) throw new Failure("invalid_argument", "Give name, role or text");
  },
  async run({ app, window, text, ...named }, road) {
    const { sight } = await road.look({ app, window });
    const query = queryOf(named) ?? {};
    let found = await search(sight, "reachable", query, text);
    // Closed menus can hold thousands of items, so they are searched only when nothing else fits.
    if (found.count === 0 && !found.truncated) found = await search(sight, "all", query, text);
    const { lines, count, truncated, unbuilt } = found;
    if (count === 0) lines.push("Nothing matches.");
    if (count > lines.length) lines.push(`… ${counted(count - lines.length, "more result")}; narrow the search.`);
    if (truncated) lines.push(`… The window is too large to search whole: ${searchLimit}.`);
    if (unbuilt) lines.push("… A list here builds its rows only as it scrolls; scroll it to search the rest.");
    return { lines };
  },
});

async function search(
  sight: Sight,
  reach: "reachable" | "all",
  query: Query,
  text: string | undefined,
): Promise<{ lines: string[]; count: number; truncated: boolean; unbuilt: boolean }> {
  const { roots, truncated } = await sight.tree({ reach });
  const pattern = text === undefined ? undefined : searchFor(text);
  const holds = (...texts: (string | undefined)[]): boolean =>
    !pattern || texts.some((each) => each && each.search(pattern) >= 0);
  const hits: { node: Node; passages?: string }[] = [];
  for (const { node } of matches(roots, query).sort((a, b) => a.fit - b.fit)) {
    const passages = pattern && isLongText(node.element) ? await passagesOf(sight, node.element, pattern) : undefined;
    if (passages || holds(node.name, node.value)) hits.push({ node, passages });
  }
  const label = query.name === undefined ? undefined : plainLabel(query.name);
  const searchesCells = reach === "reachable" && (label ?? text) !== undefined;
  const cells = searchesCells
    ? await cellsAway(sight, roots, (cell) =>
        holds(cell) && plainLabel(cell).includes(label ?? "")
          ? Number(plainLabel(cell) !== (label ?? plainLabel(text ?? "")))
          : undefined,
      )
    : { nodes: [], count: 0, truncated: false };
  const away = cells.nodes.flatMap((cell) => {
    const controls = matches(cell.children, query).filter(({ node }) => holds(node.name, node.value));
    return controls.length > 0 || !fitsRole("cell", query.role) ? controls : [{ node: cell }];
  });
  const lines = [...hits, ...away.map(({ node }) => ({ node, passages: undefined }))]
    .slice(0, mostShown)
    .map(({ node, passages }) =>
      passages
        ? `${sight.line({ ...node, value: undefined, element: { ...node.element, excerpt: undefined } })} ${passages}`
        : sight.line(node),
    );
  return {
    lines,
    count: hits.length + away.length + cells.count - cells.nodes.length,
    truncated:
      truncated ||
      cells.truncated ||
      (pattern !== undefined &&
        [...walk(roots)].some(({ element }) => (element.excerpt?.length ?? 0) > limits.documentCharacters)),
    unbuilt: [...walk(roots)].some(
      ({ element }) => element.partial && !element.table && /^(list|listbox|tree)$/.test(element.role),
    ),
  };
}

/** Its line holds only a part of its text. */
const isLongText = (element: Element): boolean =>
  !has(element, "password") &&
  (element.excerpt !== undefined || (element.role === "document" && has(element, "editable")));

/** The first few places with their offsets, which `read_text` takes. */
async function passagesOf(sight: Sight, element: Element, pattern: RegExp): Promise<string | undefined> {
  const whole = (await sight.text(element)).blocks.map(({ text }) => text).join("\n");
  const places: string[] = [];
  let count = 0;
  for (const { index, 0: match } of whole.matchAll(pattern)) {
    if (count++ >= 5) continue;
    const around = whole.slice(Math.max(0, index - 40), index + match.length + 40).replace(/^\p{Cs}|\p{Cs}$/gu, "");
    places.push(`offset=${String(lengthOf(whole.slice(0, index)))} ${quote(around)}`);
  }
  return count > 0 ? `matches=${String(count)} ${places.join(" ")}` : undefined;
}
