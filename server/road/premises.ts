// What an action relies on, which the helper checks once more just before its first event.
import type { Premise } from "../helper/protocol.ts";
import type { Element, Point } from "../helper/shapes.ts";
import { proseRoles } from "../view/outline.ts";

/** The element is still what it was, in the same row, and under the point if the pointer goes there. */
export function premisesOf({ element, row }: { element?: Element; row?: Element }, at?: Point): Premise[] {
  if (!element) return [];
  const { handle, role, name = "" } = element;
  const own = { handle, role, name: proseRoles.has(role) ? undefined : name, at };
  if (!row) return [own];
  return row.handle === handle
    ? [{ ...own, name }]
    : [own, { handle: row.handle, role: row.role, name: row.name ?? "" }];
}
