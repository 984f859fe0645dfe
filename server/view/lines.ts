// An element as one line of text.
import type { Element, State } from "../helper/shapes.ts";
import { has, type Node } from "./outline.ts";
import { lengthOf, quote } from "./text.ts";

export interface Line {
  id: number;
  depth: number;
  /** Everything after the id. */
  text: string;
  element: Element;
}

// prettier-ignore
const shownStates: State[] = ["checked", "mixed", "pressed", "selected", "expanded", "collapsed", "disabled", "invalid", "modal", "offscreen", "hidden", "focused"];

const span = (start: number, end: number): string => `${String(start)}-${String(end)}`;

export function describe({ element, name, value, obvious }: Node): string {
  const { role, excerpt, caret, selection, table, partial, states } = element;
  const parts: string[] = [role];
  if (name) parts.push(quote(name));
  const secret = has(element, "password");
  if (secret) parts.push("= [redacted]");
  else if (value) parts.push(`= ${quote(value)}`);
  if (states) parts.push(...shownStates.filter((state) => state !== obvious && states.includes(state)));
  if (role === "textbox" && !secret && !has(element, "editable") && !has(element, "disabled")) parts.push("readonly");
  if (!secret) {
    if (selection) parts.push(`selection=${span(selection.start, selection.end)}`);
    else if (caret !== undefined && has(element, "focused")) parts.push(`caret=${String(caret)}`);
    if (excerpt)
      parts.push(`chars=${span(excerpt.start, excerpt.start + lengthOf(value ?? ""))}/${String(excerpt.length)}`);
  }
  if (table && !table.sheet && partial) parts.push(`rows=${String(table.rows)}`);
  if (partial) parts.push("more");
  return parts.join(" ");
}

/** More items than this that say nothing, such as a palette's swatches, are listed only when they are asked for. */
const fewBlanks = 12;
const isBlank = (node: Node): boolean => node.children.length === 0 && describe(node) === "listitem";

export function linesOf(roots: Node[], idOf: (node: Node) => number, maxChildren = Infinity): Line[] {
  const lines: Line[] = [];
  const stack = roots.map((node) => ({ node, depth: 0 })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { node, depth } = top;
    const most = depth > 0 && node.children.length > fewBlanks && node.children.every(isBlank) ? 0 : maxChildren;
    const cut = node.children.length - most;
    const text = cut > 0 ? `${describe(node)} omitted=${String(cut)}` : describe(node);
    lines.push({ id: idOf(node), depth, text, element: node.element });
    for (const child of node.children.slice(0, most).reverse()) stack.push({ node: child, depth: depth + 1 });
  }
  return lines;
}

export const printed = ({ id, depth, text }: Line): string => `${"  ".repeat(depth)}[${String(id)}] ${text}`;

/** Shortens the longest runs of siblings until the tree fits, so that what follows a long list is not lost. */
export function linesWithin(roots: Node[], idOf: (node: Node) => number, budget: number): Line[] {
  let lines = linesOf(roots, idOf);
  for (let cap = 400; cap >= 10; cap = Math.floor(cap * 0.7)) {
    if (lines.reduce((sum, line) => sum + printed(line).length + 1, 0) <= budget) break;
    lines = linesOf(roots, idOf, cap);
  }
  return lines;
}
