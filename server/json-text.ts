// Edits JSON with comments, touching only the member in question. jsonc-parser's own edits lay out its neighbours
// anew, and move or drop their comments.
import { isDeepStrictEqual } from "node:util";
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";

export type JsonPath = (string | number)[];

export function placeOf(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** Nothing, for a text of only comments and spaces. A syntax error's message starts with its line and column. */
export function jsonTree(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return tree;
  const { error, offset, length } = errors[0];
  const code = printParseErrorCode(error);
  // Such as a curly quote or a code fence that came along with a paste.
  const symbol = JSON.stringify(text.slice(offset, offset + Math.min(length, 12)));
  const cause = code === "InvalidSymbol" ? `unexpected ${symbol}` : code.replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw new SyntaxError(`${placeOf(text, offset)}: not valid JSON (${cause})`);
}

/** JSON would let the last one win, and the person may be looking at the first. */
export function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const deeper = repeatedKey(child);
    if (deeper) return deeper;
  }
  return undefined;
}

// The library's objects have no prototype, and would equal no others.
const valueOf = (node: Node): unknown => structuredClone(getNodeValue(node));

export function valueAt(text: string, path: JsonPath): unknown {
  const tree = jsonTree(text);
  const node = tree && findNodeAtLocation(tree, path);
  return node && valueOf(node);
}

/** Sets a value, and makes the objects above it. `undefined` removes it, and the index -1 appends to a list. */
export function withValue(text: string, path: JsonPath, value: unknown): string {
  const tree = jsonTree(text);
  if (!tree) {
    if (value === undefined) return text;
    return withValue(`${text}${/[^\n]$/.test(text) ? newline(text) : ""}{}${newline(text)}`, path, value);
  }
  const node = findNodeAtLocation(tree, path);
  if (value === undefined) return node ? without(text, node.parent?.type === "property" ? node.parent : node) : text;
  if (node) {
    if (isDeepStrictEqual(valueOf(node), value)) return text;
    return splice(text, node.offset, endOf(node), laidOut(text, value, indentAt(text, node.offset)));
  }
  const [above, key = ""] = [path.slice(0, -1), path.at(-1)];
  const parent = findNodeAtLocation(tree, above);
  const named = typeof key === "string";
  if (!parent) return withValue(text, above, named ? { [key]: value } : [value]);
  if (parent.type !== (named ? "object" : "array")) {
    throw new SyntaxError(`${placeOf(text, parent.offset)}: expected ${named ? "an object" : "a list"}`);
  }
  return appended(text, parent, named ? `${JSON.stringify(key)}: ` : "", value);
}

const endOf = ({ offset, length }: Node): number => offset + length;
export const splice = (text: string, from: number, to: number, put = ""): string =>
  text.slice(0, from) + put + text.slice(to);
export const newline = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";
const indentStep = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

const laidOut = (text: string, value: unknown, indent: string): string =>
  JSON.stringify(value, undefined, indentStep(text)).replaceAll("\n", newline(text) + indent);

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function appended(text: string, parent: Node, label: string, value: unknown): string {
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  // After any comment, which belongs to the member before it.
  const at = text.slice(0, close).trimEnd().length;
  const closesOwnLine = /[\r\n]/.test(text.slice(at, close));
  const outer = indentAt(text, parent.offset);
  const ownLine = last && text.slice(parent.offset, last.offset).includes("\n");
  const indent = ownLine ? indentAt(text, last.offset) : outer + indentStep(text);
  const member = `${newline(text)}${indent}${label}${laidOut(text, value, indent)}`;
  if (!last) return splice(text, at, at, closesOwnLine ? member : member + newline(text) + outer);
  const put = ownLine || closesOwnLine ? member : ` ${label}${JSON.stringify(value)}`;
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${put},`);
  return splice(splice(text, at, at, put), endOf(last), endOf(last), ",");
}

function without(text: string, member: Node): string {
  const { parent } = member;
  const siblings = parent?.children ?? [];
  const comma = commaAfter(text, member);
  let rest = comma === undefined ? text : splice(text, comma, comma + 1);
  // The line break before it may be what ends a comment, so it goes only if another follows.
  const endsLine = /^[ \t]*[\r\n]/.test(rest.slice(endOf(member)));
  const before = rest.slice(0, member.offset);
  const from = endsLine ? before.trimEnd().length : /\n[ \t]*$/.test(before) ? member.offset : before.trimEnd().length;
  rest = splice(rest, from, endOf(member));
  const previous = comma === undefined && siblings[siblings.indexOf(member) - 1];
  const stranded = previous ? commaAfter(text, previous) : undefined;
  if (stranded !== undefined) return splice(rest, stranded, stranded + 1);
  const inside = (parent?.offset ?? 0) + 1;
  const blank = siblings.length === 1 ? /^\s+(?=[}\]])/.exec(rest.slice(inside)) : null;
  return blank ? splice(rest, inside, inside + blank[0].length) : rest;
}
