// Turns a helper's raw tree into the one that a model sees, folding away what says nothing.
import type { Element, Role, State } from "../helper/shapes.ts";
import { plainLabel } from "./text.ts";
import { anchorTwins } from "./twins.ts";

export interface Node {
  element: Element;
  /** The element's own, or what its folded children gave it. */
  name: string;
  value?: string;
  children: Node[];
  /** In a row, the element whose text tells which row it is. Apps reuse a row's widgets for other content. */
  anchor?: Element;
  /** A state that goes without saying in this place. */
  obvious?: State;
}

const roleSet = (...roles: Role[]): ReadonlySet<Role> => new Set(roles);

const decoration = roleSet("separator", "scrollbar");
const wrappers = roleSet(
  "generic",
  "group",
  "form",
  "region",
  "scrollarea",
  "tabpanel",
  "toolbar",
  "radiogroup",
  "tablist",
  "status",
);
const labels = roleSet("text", "paragraph", "img");
export const rowRoles = roleSet("row", "listitem", "treeitem", "option");
/** Their name is their content, so it changes while they stay what they are. */
export const proseRoles = roleSet(
  "text",
  "paragraph",
  "heading",
  "status",
  "tooltip",
  "document",
  "window",
  "dialog",
  "alert",
);
const namedByContent = roleSet(
  "button",
  "link",
  "tab",
  "checkbox",
  "radio",
  "switch",
  "heading",
  "cell",
  "columnheader",
  "rowheader",
  "menuitem",
  "paragraph",
  ...rowRoles,
);

export const has = (element: Element, state: State): boolean => element.states?.includes(state) ?? false;

export const nodeOf = (element: Element): Node => ({
  element,
  name: element.name ?? "",
  value: element.value,
  children: [],
});

export function* walk(nodes: Node[]): Generator<Node> {
  const stack = nodes.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    for (const child of node.children.toReversed()) stack.push(child);
  }
}

export function outline(elements: Element[]): Node[] {
  const nodes = elements.map(nodeOf);
  const roots: Node[] = [];
  for (const node of nodes) (nodes[node.element.parent ?? -1]?.children ?? roots).push(node);
  for (const node of nodes) {
    const parent = nodes[node.element.parent ?? -1];
    const echoes =
      node.name === roots[0]?.name ||
      (parent && wrappers.has(parent.element.role) && node.name === parent.element.name);
    if (parent && wrappers.has(node.element.role) && echoes) node.name = "";
    if (parent?.element.role === "menubar") node.obvious = "collapsed";
  }
  dropLentFocus(elements);
  anchorRows(nodes);
  anchorTwins(nodes);
  // Backwards, so that children are folded before their parents, however deep the tree.
  for (const node of nodes.toReversed()) foldChildren(node);
  return roots.flatMap((root, index) => (index === 0 ? root : standIns(root)));
}

/** A button or a panel that hands its focus on to a field can claim to have it too. */
function dropLentFocus(elements: Element[]): void {
  const focused = elements.filter((element) => has(element, "focused"));
  if (!focused.some(({ role }) => role === "textbox")) return;
  for (const element of focused.filter(({ role }) => role === "button" || wrappers.has(role))) {
    element.states = element.states?.filter((state) => state !== "focused");
  }
}

function anchorRows(nodes: Node[]): void {
  for (const node of nodes) {
    const { role, parent, cell } = node.element;
    node.anchor = nodes[parent ?? -1]?.anchor;
    if (isSheetCell(node.element)) node.anchor = undefined;
    else if (rowRoles.has(role) || (cell && !node.anchor)) node.anchor = firstNamed(node) ?? node.anchor;
  }
}

function firstNamed(row: Node): Element | undefined {
  let control: Element | undefined;
  for (const { element } of walk([row])) {
    if (!element.name?.trim()) continue;
    // Every row's check box or Delete button may have the same name.
    if (element === row.element || element.role === "cell" || proseRoles.has(element.role)) return element;
    control ??= element;
  }
  return control;
}

export const isSheetCell = ({ cell, name }: Element): boolean =>
  cell !== undefined && name === addressOf(cell.row, cell.column);

export function addressOf(row: number, column: number): string {
  let letters = "";
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters;
  }
  return `${letters}${String(row + 1)}`;
}

export function parseAddress(address: string): { row: number; column: number } | undefined {
  const [, letters, digits] = /^\$?([A-Z]{1,3})\$?([1-9]\d{0,6})$/.exec(address.trim().toUpperCase()) ?? [];
  if (!letters) return undefined;
  return { row: Number(digits) - 1, column: Buffer.from(letters).reduce((sum, code) => sum * 26 + code - 64, 0) - 1 };
}

const isLabel = ({ element, value, children }: Node): boolean =>
  labels.has(element.role) && value === undefined && children.length === 0 && !has(element, "focused");

const isPlainCell = ({ element, value, children }: Node): boolean =>
  element.role === "cell" &&
  value === undefined &&
  children.length === 0 &&
  (element.states ?? []).every((state) => ["selected", "focused", "offscreen", "hidden", "disabled"].includes(state));

const unfolds = ({ element, value, children }: Node): boolean =>
  element.role === "cell" &&
  value === undefined &&
  children.length === 0 &&
  (has(element, "collapsed") || has(element, "expanded"));

const isUnnamedControl = ({ element, name, children }: Node): boolean =>
  name === "" && children.length === 0 && !wrappers.has(element.role);

function foldChildren(node: Node): void {
  const kept = node.children.flatMap(standIns);
  // In a grid, the fields need not come next to their labels.
  const prompts = new Set(kept.flatMap((child) => (child.name.endsWith(":") && !isLabel(child) ? child.name : [])));
  node.children = kept.filter(
    (child, index) =>
      !isLabel(child) || !(prompts.has(child.name) || repeats(child, node, kept[index - 1], kept[index + 1])),
  );
  nameByPrompts(node);
  const { role } = node.element;
  if (role === "row" && node.children.some(isPlainCell)) {
    foldCells(node);
  } else if (!node.name && namedByContent.has(role) && node.children.length > 0 && node.children.every(isLabel)) {
    node.name = node.children.map(({ name }) => name).join(" ");
    node.children = [];
  }
}

/** Prompts name the fields that the app has not tied them to, where the order leaves no doubt which goes with which. */
function nameByPrompts(parent: Node): void {
  const places = (fits: (child: Node) => boolean): number[] =>
    parent.children.flatMap((child, index) => (fits(child) ? index : []));
  const prompts = places((child) => isLabel(child) && child.name.endsWith(":"));
  if (prompts.length === 0) return;
  const fields = places(({ element, name }) => name === "" && isOneLineField(element));
  const gaps = prompts.map((at, index) => (fields[index] ?? Infinity) - at);
  if (fields.length !== prompts.length || !gaps.every((gap) => gap === 1 || (gap === -1 && gaps.length === 1))) return;
  const names = new Map(fields.map((at, index) => [at, parent.children[prompts[index] ?? -1]?.name]));
  parent.children = parent.children.flatMap((child, at) =>
    prompts.includes(at) ? [] : { ...child, name: names.get(at) ?? child.name },
  );
}

const isOneLineField = (element: Element): boolean =>
  /^(textbox|combobox|spinbutton)$/.test(element.role) && !has(element, "multiline");

/** A row is named by its first cell with text, and its value is the later ones, with tabs between. */
function foldCells(row: Node): void {
  // In a tree, the cell that unfolds is what the row is about, and is what has the actions.
  const lead = row.children.find(({ name }) => name !== "");
  if (lead && unfolds(lead)) {
    row.element = lead.element;
    row.children = row.children.map((cell) => (cell === lead ? nodeOf({ ...lead.element, states: [] }) : cell));
  }
  const texts = row.children.filter(isPlainCell).map(({ name }) => name);
  const first = texts.findIndex((text) => text !== "");
  row.children = row.children.filter((cell) => !isPlainCell(cell));
  if (first < 0) return;
  row.name = texts[first] ?? "";
  row.value =
    texts
      .slice(first + 1)
      .join("\t")
      .trimEnd() || undefined;
}

/** What takes a node's place among its parent's children. */
function standIns(node: Node): Node[] {
  const { element, name, value, children } = node;
  if (decoration.has(element.role)) return [];
  const silent = !/[^\s\p{Cf}]/u.test(name) && value === undefined && !element.table && !has(element, "password");
  const [only, second] = children;
  // An item that only holds one control says nothing that the control does not.
  const holdsControl = only && !second && !isLabel(only) && only.name !== "" && (silent || only.name === name);
  if (element.role === "listitem" && holdsControl && !element.states?.some((state) => state !== "offscreen"))
    return [only];
  if (!silent) {
    // A frame around one unnamed control is that control's label.
    const frames = wrappers.has(element.role) && !element.partial && only && !second && isUnnamedControl(only);
    return frames ? [{ ...only, name }] : [node];
  }
  if (labels.has(element.role)) return has(element, "focused") && has(element, "editable") ? [node] : children;
  if (element.role === "row" && children.every(({ element: cell }) => isSheetCell(cell))) return children;
  if (element.role === "cell" && children.length > 0) return children;
  if (!wrappers.has(element.role)) return [node];
  // A scrolled pane has to be there to be scrolled, unless its one child can stand for it.
  if (!element.partial) return children;
  return only && !second && (only.element.partial || only.element.excerpt) ? children : [node];
}

/** A label that its parent or the control beside it already carries as its name. */
function repeats(label: Node, parent: Node, ...neighbours: (Node | undefined)[]): boolean {
  const text = plainLabel(label.name);
  if (text === plainLabel(parent.name) || label.name === parent.value) return true;
  return neighbours.some((other) => other && !isLabel(other) && plainLabel(other.name) === text);
}
