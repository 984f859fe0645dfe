// What an action relies on, which the helper checks once more just before its first event.
import type { Premise } from "../helper/protocol.ts";
import type { Element, Point } from "../helper/shapes.ts";
import { has, proseRoles } from "../view/outline.ts";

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

/** Keys go wherever the focus is, so they also rely on its staying in the element that they are meant for. */
export function withFocusIn(field: Element | undefined, premises: Premise[]): Premise[] {
  if (!field) return premises;
  const { handle, role } = field;
  const own = premises.find((premise) => premise.handle === handle) ?? { handle, role };
  return [...premises.filter((premise) => premise !== own), { ...own, focused: true }];
}

/** As a field takes the focus, a page may clear its placeholder, add a hint to its label, or give it suggestions. */
export function isSameField(was: Element, now: Element): boolean {
  const words = ({ name = "" }: Element): string =>
    ` ${name
      .split(/[^\p{L}\p{N}]+/u)
      .join(" ")
      .trim()} `;
  return (
    was.handle === now.handle && has(was, "editable") && (!now.name || !was.name || words(now).includes(words(was)))
  );
}
