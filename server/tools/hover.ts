import * as z from "zod/mini";
import { pointOn } from "../road/routes/point.ts";
import { label } from "../road/target.ts";
import { defineAction } from "./define.ts";
import { actionInput, targetInput } from "./inputs.ts";

export const hover = defineAction({
  name: "hover",
  description: "Rest the pointer on a target, for a tooltip or a hover menu.",
  aim: "element or pixel",
  input: z.strictObject({ ...targetInput, ...actionInput }),
  describe: (_, target) => `Point at ${label(target)}`,
  async run(_, { target, hand }) {
    await hand.send([{ do: "move", to: await pointOn(hand, target) }], { on: target.element });
    return {};
  },
});
