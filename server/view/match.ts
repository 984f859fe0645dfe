// Finds elements by name and role.
import { Failure } from "../errors.ts";
import { roles, type Element, type Role } from "../helper/shapes.ts";
import { has, rowRoles, walk, type Node } from "./outline.ts";
import { caseless, plainLabel, quote } from "./text.ts";

export interface Query {
  name?: string;
  role?: Role;
}

/** Toolkits disagree on these, so a model's guess at one finds the others. */
const kindred: Role[][] = [
  ["row", "cell", "listitem", "option", "treeitem"],
  ["menuitem", "menuitemcheckbox", "menuitemradio", "menu"],
  ["checkbox", "switch"],
  ["text", "paragraph", "heading"],
  ["table", "list", "listbox", "tree"],
  ["dialog", "alert"],
  ["textbox", "document"],
];

/** What only labels or holds a control loses against the control of the same name. */
const passive = new Set<Role>([
  "text",
  "paragraph",
  "heading",
  "img",
  "generic",
  "group",
  "form",
  "region",
  "scrollarea",
  "tabpanel",
  "tooltip",
  "window",
  "dialog",
  "document",
]);

export function parseRole(spelling: string): Role {
  const role = roles.find((known) => known === spelling.toLowerCase().replace(/[\s_-]/g, ""));
  if (role) return role;
  throw new Failure("invalid_argument", `${quote(spelling)} is not a role`, {
    next: `Use one of: ${roles.join(", ")}.`,
  });
}

export function fitsRole(actual: Role, wanted: Role | undefined): boolean {
  return !wanted || actual === wanted || kindred.some((kin) => kin.includes(actual) && kin.includes(wanted));
}

/** `loose` is good enough to be found, but never to be acted on. */
export const fits = { exact: 0, label: 1, otherCell: 2, partial: 3, loose: 4 } as const;

/** Its name is the person's data, in which `a.txt` is not `data.txt` and `Row 1` is not `Row 15`. */
export const isDatum = ({ role }: Element): boolean => role === "cell" || (rowRoles.has(role) && role !== "option");

/** How well a node's name fits, lower being better. */
function nameFit({ element, name, value }: Node, wanted: string | undefined, label: string): number | undefined {
  if (wanted === undefined || name.trim() === wanted.trim()) return fits.exact;
  const datum = isDatum(element);
  const same = (text: string): boolean => (datum ? caseless(text) === caseless(wanted) : plainLabel(text) === label);
  if (same(name)) return fits.label;
  // A row's other cells are its value, and an unnamed combo box goes by its choice.
  const others = element.role === "row" || (element.role === "combobox" && !name) ? value?.split("\t") : undefined;
  if (others?.some(same)) return fits.otherCell;
  const [before, ...after] = label ? plainLabel(name).split(label) : [];
  if (after.length === 0) return undefined;
  // "OK" is no part of "Bookmarks". Scripts that have no letter case have no spaces to go by.
  const startsWord = [before, ...after.slice(0, -1)].some(
    (piece, index) => (index === 0 || piece !== "") && !/[\p{LC}\p{N}]$/u.test(piece ?? ""),
  );
  const endsInNumber = /\d$/.test(label) && after.every((piece) => /^\d/.test(piece));
  return startsWord && !endsInNumber && !datum ? fits.partial : fits.loose;
}

export interface Match {
  node: Node;
  fit: number;
  rank: number;
}

/** Every match in document order. */
export function matches(roots: Node[], { name, role }: Query): Match[] {
  const label = plainLabel(name ?? "");
  const found: Match[] = [];
  for (const node of walk(roots)) {
    const { element } = node;
    const fit = fitsRole(element.role, role) ? nameFit(node, name, label) : undefined;
    if (fit === undefined) continue;
    // From what weighs most to what weighs least.
    const flaws = [
      fit === fits.loose,
      fit === fits.partial,
      fit === fits.otherCell,
      role === undefined ? passive.has(element.role) : role !== element.role,
      fit === fits.label,
      has(element, "hidden"),
      has(element, "disabled"),
    ];
    found.push({ node, fit, rank: flaws.reduce((rank, flaw) => rank * 2 + Number(flaw), 0) });
  }
  return found;
}

/** The matches that none is better than. */
export function bestOf(found: Match[]): Match[] {
  const best = found.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  const tied = found.filter(({ rank }) => rank === best);
  // A button inside a button or row of the same name is one control, drawn in two layers.
  const [outer, inner, third] = tied;
  const nested = outer && inner && !third && outer.node.name && outer.node.name === inner.node.name;
  return nested && outer.node.children.includes(inner.node) ? [inner] : tied;
}

export function queryText({ name, role }: Query): string {
  return [role ?? "element", ...(name === undefined ? [] : [quote(name, 100)])].join(" ");
}
