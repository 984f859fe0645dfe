// Getting an element into view.
import { Failure, tolerate } from "../../errors.ts";
import type { Detail, Point } from "../../helper/shapes.ts";
import { has, walk } from "../../view/outline.ts";
import { middleOf } from "../../view/snapshots.ts";
import type { Hand } from "../hand.ts";
import type { Sight } from "../sight.ts";
import type { Target } from "../target.ts";
import { eventually } from "../verify.ts";
import { gripOf } from "./grip.ts";

export async function pointOn(hand: Hand, target: Target): Promise<Point> {
  const { point, element, sight } = target;
  if (point) return point;
  if (!element) return middleOf({ ...sight.window.bounds, x: 0, y: 0 });
  return gripOf(target, sight === hand.sight ? await inView(hand, element) : element);
}

/** The element with the bounds that a pointer will find it in. */
export async function inView(hand: Hand, element: Detail): Promise<Detail> {
  // Until it is laid out, it can also read as hidden.
  const now = await hand.laidOut(element);
  return now.bounds ? now : reveal(hand, now, true);
}

/** The element as it is afterwards, which has bounds if that worked. */
export async function reveal(hand: Hand, element: Detail, preparing: boolean): Promise<Detail> {
  const { sight } = hand;
  if (has(element, "hidden")) {
    throw new Failure("element_not_clickable", "The element is in a closed menu or on a page that is not in front", {
      next: "Open that first, or use select_menu.",
    });
  }
  const revealing = element.abilities.includes("reveal")
    ? hand.send([{ do: "reveal", handle: element.handle }], { on: element, preparing })
    : undefined;
  if (!(await revealing?.then(() => true, tolerate("action_not_supported")))) return wheelTo(hand, element, preparing);
  let now = element;
  await eventually(sight, 500, async () => (now = await sight.inspect(element.handle)).bounds !== undefined);
  return now.bounds ? still(hand, now) : wheelTo(hand, now, preparing);
}

/** Apps glide to a place, and a click on the way would land on a neighbour. */
export async function still({ sight }: Hand, element: Detail): Promise<Detail> {
  let now = element;
  await eventually(sight, 1000, async () => {
    const was = JSON.stringify(now.bounds);
    await sight.change(30);
    now = await sight.inspect(element.handle);
    return JSON.stringify(now.bounds) === was;
  });
  return now;
}

const mostTurns = 40;

/** For a toolkit that cannot scroll to an element: turns the wheel over its pane until it shows. */
async function wheelTo(hand: Hand, element: Detail, preparing: boolean): Promise<Detail> {
  const { sight } = hand;
  let now = element;
  for (let turn = 0, last = ""; turn < mostTurns && !now.bounds; turn++) {
    const way = now.beyond ?? (await estimate(sight, now));
    if (!way || JSON.stringify(way) === last) break;
    last = JSON.stringify(way);
    await hand.send([{ do: "wheel", ...way }], { preparing, settle: "fully" });
    now = (await sight.inspect(element.handle).catch(tolerate("element_not_found"))) ?? now;
  }
  return now.bounds ? still(hand, now) : now;
}

/** From the innermost pane that hides the element, and how many of its pages lie between what it shows and that. */
async function estimate(sight: Sight, { handle, cell }: Detail): Promise<Detail["beyond"]> {
  const { roots } = await sight.tree({ reach: "reachable" });
  for (const pane of [...walk(roots)]
    .filter(({ element }) => element.partial && !has(element, "offscreen"))
    .reverse()) {
    const byRow = pane.element.table && cell;
    const items = [...walk(pane.children)].map(({ element, anchor }, index) => ({
      element,
      index: byRow ? (element.cell ?? anchor?.cell)?.row : index,
    }));
    const wanted = byRow ? cell.row : items.find(({ element }) => element.handle === handle)?.index;
    const shown = items.flatMap(({ element, index }) => (has(element, "offscreen") ? [] : (index ?? [])));
    const [first, last] = [shown[0], shown.at(-1)];
    if (wanted === undefined || first === undefined || last === undefined) continue;
    const { bounds } = await sight.inspect(pane.element.handle);
    const pages = (wanted - (first + last) / 2) / (last - first + 1);
    return bounds && { at: middleOf(bounds), dx: 0, dy: Math.round(bounds.height * pages * 0.8) };
  }
  return undefined;
}
