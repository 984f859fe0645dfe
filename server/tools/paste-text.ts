import * as z from "zod/mini";
import { write } from "../road/routes/write.ts";
import { label } from "../road/target.ts";
import { quoteWithLength } from "../view/text.ts";
import { defineAction } from "./define.ts";
import { actionInput, someText, targetInput } from "./inputs.ts";

export const pasteText = defineAction({
  name: "paste_text",
  description:
    "Paste text into a target or the focused element, for apps in which type_text fails. The person's clipboard is restored.",
  aim: "focus",
  input: z.strictObject({ ...targetInput, text: someText, ...actionInput }),
  describe: ({ text }, target) => `Paste ${quoteWithLength(text)} into ${label(target)}`,
  run: ({ text }, { target, hand }) => write(hand, target, text, "paste"),
});
