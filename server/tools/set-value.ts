import * as z from "zod/mini";
import { setValue as replace } from "../road/routes/value.ts";
import { demandElement, label } from "../road/target.ts";
import { quoteWithLength } from "../view/text.ts";
import { defineAction } from "./define.ts";
import { actionInput, boundedText, elementInput } from "./inputs.ts";

export const setValue = defineAction({
  name: "set_value",
  description:
    'Replace the value of a field, slider, spin button, check box or radio ("true", "false"), combo box (an option\'s name) or sheet cell (name "B2"), ' +
    "and verify it. Rows of tab-separated values fill a range from that cell. The best way to fill a form.",
  aim: "element",
  input: z.strictObject({ ...elementInput, value: boundedText, ...actionInput }),
  describe: ({ value }, target) => `Set ${label(target)} to ${quoteWithLength(value)}`,
  run: ({ value }, { target, hand }) => replace(hand, demandElement(target), value),
});
