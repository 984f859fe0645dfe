// The two points of a drag.
import { Failure } from "../../errors.ts";
import type { Detail, Point } from "../../helper/shapes.ts";
import { walk } from "../../view/outline.ts";
import type { Hand } from "../hand.ts";
import { tablesIn } from "../tables.ts";
import { lookAgain, type Target } from "../target.ts";
import { gripOf, middleOfShown } from "./grip.ts";
import { pointOn, still } from "./point.ts";

/** How many rows from the edge of a list a drag makes it scroll. */
const scrollingRows = 2;

export async function endsOf(hand: Hand, destination: Target): Promise<{ from: Point; to: Point }> {
  const { target } = hand;
  let from = await pointOn(hand, target);
  if (!destination.element) return { from, to: await pointOn(hand, destination) };
  // Bringing one end into view may have moved the other.
  let end = await lookAgain(destination, destination.element);
  const together = destination.sight.window.id === hand.sight.window.id;
  const other = hand.at(destination);
  for (let turns = 0, turn; (turn = await awayFromEdge(destination, end)); turns++) {
    if (turns > scrollingRows || (together && target.point)) throw atEdge();
    await other.send([{ do: "wheel", ...turn, dx: 0 }], { preparing: true, settle: "fully" });
    end = await lookAgain(destination, await still(other, end));
    if (together && target.element) {
      const start = await lookAgain(target, target.element);
      if (!start.bounds) throw atEdge();
      from = await gripOf(target, start);
    }
  }
  return { from, to: await gripOf(destination, end) };
}

const atEdge = (): Failure =>
  new Failure("element_not_clickable", "The drag would end at the edge of a list, which then scrolls under the drop", {
    next: "Scroll or enlarge the window until both ends show, with two rows between the second and the edge.",
  });

/** The turn of the wheel that a row needs, if its list would scroll and bring another row under the drop. */
async function awayFromEdge({ sight }: Target, element: Detail): Promise<{ at: Point; dy: number } | undefined> {
  const { handle, cell, bounds } = element;
  if (!cell || !bounds) return undefined;
  const list = tablesIn((await sight.tree()).roots).findLast(({ children }) =>
    [...walk(children)].some((node) => node.element.handle === handle),
  );
  const { table, partial } = list?.element ?? {};
  // A sheet lists only the cells that hold something.
  if (!list || !table || !partial || table.sheet) return undefined;
  const shown = [...walk(list.children)].flatMap(({ element, anchor }) => (element.cell ?? anchor?.cell)?.row ?? []);
  const [first, last] = [Math.min(...shown), Math.max(...shown)];
  const margin = Math.min(scrollingRows, Math.floor((last - first) / 2));
  const dy = first > 0 && cell.row < first + margin ? -1 : last < table.rows - 1 && cell.row > last - margin ? 1 : 0;
  return dy === 0 ? undefined : { at: middleOfShown(await sight.inspect(list.element.handle)), dy };
}
