import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import { limits } from "../limits.ts";
import { write } from "../road/routes/write.ts";
import { label } from "../road/target.ts";
import { lengthOf, quoteWithLength } from "../view/text.ts";
import { defineAction } from "./define.ts";
import { actionInput, optionalFlag, someText, targetInput } from "./inputs.ts";

export function refuseIfUntypable(text: string): void {
  if (!/[^\P{Cc}\n\t]/u.test(text)) return;
  throw new Failure("invalid_argument", "The text holds a control character", {
    next: "Use press_key for keys, or paste_text.",
  });
}

export const typeText = defineAction({
  name: "type_text",
  description:
    "Insert text at the caret of a target, or with app alone, of its focused element. Replaces the selection. " +
    "keystrokes forces real key events (at most 8000 characters).",
  aim: "focus",
  input: z.strictObject({ ...targetInput, text: someText, keystrokes: optionalFlag, ...actionInput }),
  check({ text, keystrokes }) {
    refuseIfUntypable(text);
    if (keystrokes && lengthOf(text) > limits.keystrokes) {
      throw new Failure("invalid_argument", "The limit is 8,000 characters as keystrokes", {
        next: "Leave keystrokes out, or split the text.",
      });
    }
  },
  describe: ({ text }, target) => `Type ${quoteWithLength(text)} into ${label(target)}`,
  run: ({ text, keystrokes }, { target, hand }) => write(hand, target, text, keystrokes ? "keystrokes" : "any"),
});
