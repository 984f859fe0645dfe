// Where on an element the pointer goes.
import { Failure, tolerate } from "../../errors.ts";
import type { Detail, Point, Rect } from "../../helper/shapes.ts";
import { isListed } from "../../policy/apps.ts";
import { rowsByName } from "../../policy/lists.ts";
import { rowRoles, walk } from "../../view/outline.ts";
import { middleOf } from "../../view/snapshots.ts";
import { controls } from "../../view/twins.ts";
import type { Sight } from "../sight.ts";
import type { Target } from "../target.ts";

const mostControls = 50;

export function middleOfShown({ bounds }: Detail): Point {
  if (!bounds) throw new Failure("element_not_clickable", "The element is not in view");
  return middleOf(bounds);
}

/** Only where it must is that a row's name, as a click there can start a cell's editor. */
export async function gripOf({ sight, element, row, node }: Target, shown: Detail): Promise<Point> {
  const isRow = shown.role === "row" && shown.handle === element?.handle;
  const byName = isRow && sight.place.app.programs.some((program) => isListed(program, rowsByName));
  const caption = byName ? (row ?? node?.anchor) : undefined;
  if (caption) return middleOfShown(await sight.inspect(caption.handle));
  const middle = middleOfShown(shown);
  return shown.bounds && rowRoles.has(shown.role) ? besideControls(sight, shown, shown.bounds) : middle;
}

/** A row's own button, such as Delete, would take the click for itself. A link that names the row stands for it. */
async function besideControls(sight: Sight, { handle }: Detail, row: Rect): Promise<Point> {
  const middle = middleOf(row);
  const { roots } = await sight.tree({ root: handle });
  const anchor = roots[0]?.anchor;
  const inside = [...walk(roots)].map(({ element }) => element);
  const looks = inside
    .filter(({ role, name }) => controls.test(role) && !(role === "link" && name === anchor?.name))
    .slice(0, mostControls)
    .map((control) => sight.inspect(control.handle, 0).catch(tolerate("element_not_found")));
  const taken = (await Promise.all(looks))
    .flatMap((control) => control?.bounds ?? [])
    .filter(({ y, height }) => y <= middle.y && middle.y < y + height);
  const isFree = (at: number): boolean => taken.every(({ x, width }) => at < x || at >= x + width);
  if (isFree(middle.x)) return middle;

  const edges = [row.x, row.x + row.width, ...taken.flatMap(({ x, width }) => [x, x + width])].sort((a, b) => a - b);
  const [widest] = edges
    .map((x, index) => ({ ...row, x, width: (edges[index + 1] ?? x) - x }))
    .filter((gap) => gap.width > 0 && isFree(gap.x))
    .sort((a, b) => b.width - a.width);
  // A row that is all one control is that control.
  if (widest || taken.length === 1) return middleOf(widest ?? row);
  throw new Failure("element_not_clickable", "The row is filled by its controls", { next: "Name one of those." });
}
