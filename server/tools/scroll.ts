import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import type { Detail } from "../helper/shapes.ts";
import { pointOn, reveal } from "../road/routes/point.ts";
import type { Sight } from "../road/sight.ts";
import { demandElement, label, namesElement } from "../road/target.ts";
import { walk } from "../view/outline.ts";
import { defineAction } from "./define.ts";
import { actionInput, targetInput } from "./inputs.ts";

/** A little of the last page stays in view. */
const page = 0.85;
export const ways = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;

const area = ({ bounds }: Detail): number => (bounds ? bounds.width * bounds.height : 0);

/** The innermost pane with more to show that holds the element, or without one, the largest. */
async function paneOf(sight: Sight, element: Detail | undefined): Promise<Detail | undefined> {
  if (element?.partial || element?.excerpt) return element;
  const panes = [...walk((await sight.tree()).roots)].filter((node) => node.element.partial ?? node.element.excerpt);
  const holding = panes.findLast((pane) =>
    [...walk([pane])].some((node) => [node.element.handle, node.anchor?.handle].includes(element?.handle ?? "")),
  );
  if (element) return holding ? sight.inspect(holding.element.handle) : element;
  const details = await Promise.all(panes.map((pane) => sight.inspect(pane.element.handle)));
  return details.sort((a, b) => area(b) - area(a))[0];
}

export const scroll = defineAction({
  name: "scroll",
  description:
    "Scroll a target, or the window's main pane, by pages (default 1). With an element and no direction, bring it into view.",
  aim: "content",
  input: z.strictObject({
    ...targetInput,
    direction: z.optional(z.enum(["up", "down", "left", "right"])),
    pages: z.optional(z.number().check(z.gt(0), z.lte(100))),
    ...actionInput,
  }),
  check(args) {
    if (!args.direction && !namesElement(args))
      throw new Failure("invalid_argument", "Give a direction, or an element to bring into view");
  },
  describe: ({ direction }, target) => `Scroll ${direction ? `${direction} in` : "to"} ${label(target)}`,
  async run({ direction, pages = 1 }, { target, hand }) {
    const { sight } = hand;
    if (!direction) return { verified: (await reveal(hand, demandElement(target), false)).bounds !== undefined };
    const pane = target.point ? undefined : await paneOf(sight, target.element);
    const { width, height } = pane?.bounds ?? sight.window.bounds;
    const [across, down] = ways[direction];
    const [dx, dy] = [across * Math.ceil(width * pages * page), down * Math.ceil(height * pages * page)];
    const contents = async (): Promise<string> =>
      pane
        ? [...walk((await sight.tree({ root: pane.handle })).roots)].map(({ element }) => element.handle).join()
        : "";
    const before = await contents();
    await hand.send([{ do: "wheel", at: await pointOn(hand, { ...target, element: pane }), dx, dy }], { on: pane });
    return { verified: (await contents()) !== before };
  },
});
