import * as z from "zod/mini";
import { buttons } from "../helper/primitives.ts";
import { parseModifiers } from "../policy/chords.ts";
import { refuseIfLeavingClick } from "../policy/shortcuts.ts";
import { pointOn } from "../road/routes/point.ts";
import { clickAt, press } from "../road/routes/press.ts";
import { label } from "../road/target.ts";
import { defineAction } from "./define.ts";
import { actionInput, targetInput } from "./inputs.ts";

export const click = defineAction({
  name: "click",
  description:
    "Click a target: element (an id), or app with name and/or role, or snapshot_id with x and y. Scrolls it into view if needed. count is 1 to 3.",
  aim: "element or pixel",
  input: z.strictObject({
    ...targetInput,
    button: z.optional(z.enum(buttons)),
    count: z.optional(z.int().check(z.gte(1), z.lte(3))),
    modifiers: z.optional(z.array(z.string()).check(z.maxLength(8))),
    ...actionInput,
  }),
  check({ modifiers = [] }) {
    refuseIfLeavingClick(parseModifiers(modifiers, process.platform), process.platform);
  },
  describe({ button = "left", count = 1, modifiers = [] }, target) {
    const manner = [
      ...parseModifiers(modifiers, process.platform),
      ["", "", "double", "triple"][count],
      button !== "left" && button,
    ];
    return `Click ${label(target)}${manner.some(Boolean) ? ` (${manner.filter(Boolean).join(", ")})` : ""}`;
  },
  async run({ button = "left", count = 1, modifiers = [] }, { target, hand }) {
    const how = { button, count, modifiers: parseModifiers(modifiers, process.platform) };
    if (target.element) return press(hand, target.element, how);
    await clickAt(hand, await pointOn(hand, target), how);
    return { commands: true };
  },
});
