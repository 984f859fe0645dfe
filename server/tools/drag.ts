import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import type { Where } from "../road/place.ts";
import { premisesOf } from "../road/premises.ts";
import { endsOf } from "../road/routes/drag.ts";
import { label } from "../road/target.ts";
import { defineAction } from "./define.ts";
import { actionInput, targetInput, windowInput } from "./inputs.ts";

const end = z.strictObject(targetInput);

export const drag = defineAction({
  name: "drag",
  description:
    "Drag from one target to another. Each end is an element, a name and role, or a snapshot's pixel; app here serves for both.",
  aim: "element or pixel",
  input: z.strictObject({ ...windowInput, from: end, to: end, ...actionInput }),
  targets({ app, window, from, to }) {
    const placed = (where: Where): Where =>
      (where.app ?? where.window ?? where.element ?? where.snapshot_id) === undefined
        ? { ...where, app, window }
        : where;
    return [placed(from), placed(to)];
  },
  describe: (_, target, destination) => `Drag ${label(target)} to ${label(destination ?? target)}`,
  async run(_, { target, destination, hand }) {
    if (!destination) throw new Failure("invalid_argument", "A drag needs both of its ends");
    const { from, to } = await endsOf(hand, destination);
    const { sight } = destination;
    const premises = sight.window.id === hand.sight.window.id ? premisesOf(destination, to) : [];
    await hand.send([{ do: "drag", from, to, toWindow: sight.window.id }], { on: target.element, premises });
    return { commands: true };
  },
});
