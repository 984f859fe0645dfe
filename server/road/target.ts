// The fresh target: what the arguments point at, looked at again right now.
import { Failure, tolerate } from "../errors.ts";
import type { Detail, Element, Point } from "../helper/shapes.ts";
import type { Known } from "../view/ids.ts";
import { parseRole, queryText, type Query } from "../view/match.ts";
import { nodeOf, proseRoles, type Node } from "../view/outline.ts";
import { pointIn } from "../view/snapshots.ts";
import { counted, fitLines, quote } from "../view/text.ts";
import type { Call } from "./call.ts";
import type { Place, Where } from "./place.ts";
import { lookUp, searchLimit } from "./search.ts";
import { Sight } from "./sight.ts";

/** An element, a pixel, or with neither the window itself. */
export interface Target {
  sight: Sight;
  element?: Detail;
  /** The element as a model sees it. */
  node?: Node;
  /** What its id stands for, if it was given by one. */
  known?: Known;
  /** The element whose text tells which row it is in, if its id stands for one. */
  row?: Element;
  point?: Point;
}

export function queryOf({ name, role }: Where): Query | undefined {
  return name === undefined && role === undefined
    ? undefined
    : { name, role: role === undefined ? undefined : parseRole(role) };
}

/** Refuses arguments that are no target, or more than one. */
export function checkWhere(where: Where): void {
  const pixel = [where.snapshot_id, where.x, where.y].filter((part) => part !== undefined).length;
  if (pixel === 1 || pixel === 2) throw new Failure("invalid_argument", "A pixel takes snapshot_id, x and y together");
  if ([where.element !== undefined, queryOf(where), pixel].filter(Boolean).length > 1) {
    throw new Failure("invalid_argument", "Give one target: element, or name and role, or snapshot_id with x and y");
  }
  if (where.element === undefined && !pixel && where.app === undefined && where.window === undefined) {
    throw new Failure("invalid_argument", "The call names no app, window, element or snapshot");
  }
}

export const namesElement = ({ element, name, role }: Where): boolean => (element ?? name ?? role) !== undefined;

export async function resolveTarget(call: Call, place: Place, where: Where): Promise<Target> {
  const sight = new Sight(call, place);
  const { snapshot_id, x, y } = where;
  if (snapshot_id !== undefined && x !== undefined && y !== undefined) {
    return { sight, point: pointIn(call.agent.snapshots.get(snapshot_id), { x, y }) };
  }
  if (where.element !== undefined) {
    const known = call.agent.ids.get(where.element);
    const { element, row } = await stillTheSame(sight, known, where.element);
    return { sight, element, row, node: nodeOf(element), known };
  }
  const query = queryOf(where);
  if (!query) return { sight };
  const { best, near, unsearched } = await lookUp(sight, query);
  if (unsearched) {
    throw new Failure(
      "element_not_found",
      `No ${queryText(query)} was found, but ${searchLimit}, and this window has more`,
      {
        next: "Scroll it into view, or pass an id as element.",
        lines: near.slice(0, 10).map((node) => sight.line(node)),
      },
    );
  }
  if (near.length > 0) {
    throw new Failure("element_not_found", `The window has no ${queryText(query)}`, {
      next: "If you mean one of these, pass its id as element.",
      lines: near.slice(0, 10).map((node) => sight.line(node)),
    });
  }
  const node = theOne(sight, best, query);
  return { sight, element: await lookAgain({ sight }, node.element), node };
}

/** The element as it is now, unless the app has begun to use it for something else. */
export async function lookAgain({ sight, known }: Target, seen: Element): Promise<Detail> {
  if (known?.handle === seen.handle) return (await stillTheSame(sight, known, known.id)).element;
  const element = await sight.inspect(seen.handle);
  if (!isAsSeen(element, seen)) throw new Failure("element_not_found", "The element changed while it was looked up");
  return element;
}

export function theOne(sight: Sight, nodes: Node[], query: Query): Node {
  const [first, second] = nodes;
  if (!first) throw new Failure("element_not_found", `The window has no ${queryText(query)}`);
  if (!second) return first;
  const lines = nodes.slice(0, 30).map((node) => {
    const row = node.anchor?.name && node.anchor.name !== node.name ? ` in row ${quote(node.anchor.name, 60)}` : "";
    return sight.line(node) + row;
  });
  throw new Failure("element_ambiguous", `${counted(nodes.length, "element")} fit ${queryText(query)} equally well`, {
    lines: fitLines(lines, 5000, "use find"),
  });
}

function isAsSeen(now: Detail, seen: Pick<Known, "role"> & { name?: string }): boolean {
  return now.role === seen.role && (proseRoles.has(now.role) || (now.name ?? "") === (seen.name ?? ""));
}

async function stillTheSame(
  sight: Sight,
  known: Known | undefined,
  id: number,
): Promise<{ element: Detail; row?: Detail }> {
  const look = (handle: string) => sight.inspect(handle).catch(tolerate("element_not_found"));
  const { anchor } = known ?? {};
  const [element, row] = await Promise.all([known && look(known.handle), anchor && look(anchor.handle)]);
  if (!known || !element) throw new Failure("element_not_found", `Element ${String(id)} is gone`);
  if (!isAsSeen(element, known) || (anchor && row?.name !== anchor.name)) {
    throw new Failure("element_not_found", `The app now uses element ${String(id)} for something else`);
  }
  return { element, row };
}

/** For a card: the target in plain words. */
export function label({ element, node, point, sight }: Target): string {
  if (point) return `the point ${String(point.x)}, ${String(point.y)} in ${quote(sight.window.title, 80)}`;
  if (!element || !node) return `the window ${quote(sight.window.title, 80)}`;
  return node.name ? `the ${element.role} ${quote(node.name, 80)}` : `the unnamed ${element.role}`;
}

export function demandElement({ element }: Target): Detail {
  if (!element)
    throw new Failure("invalid_argument", "This tool needs an element: give element, or app with name or role");
  return element;
}
