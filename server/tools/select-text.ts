import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import type { Element } from "../helper/shapes.ts";
import { refusePassword } from "../road/hand.ts";
import { selectRange } from "../road/routes/select.ts";
import { mainContent, searchLimit } from "../road/search.ts";
import type { Sight } from "../road/sight.ts";
import { label } from "../road/target.ts";
import { has } from "../view/outline.ts";
import { counted, lengthOf, quote, searchFor } from "../view/text.ts";
import { defineAction } from "./define.ts";
import { actionInput, elementInput, someText } from "./inputs.ts";

interface Passage {
  handle: string;
  start: number;
  end: number;
  around: string;
}

async function locate(sight: Sight, element: Element, text: string, occurrence: number | undefined): Promise<Passage> {
  if (has(element, "password")) throw refusePassword();
  const { blocks, truncated } = await sight.text(element);
  const pattern = searchFor(text, true);
  const found: { block: (typeof blocks)[number]; index: number }[] = [];
  let wanted: (typeof found)[number] | undefined;
  let times = 0;
  for (const block of blocks) {
    for (const { index } of block.text.matchAll(pattern)) {
      if (++times <= 10) found.push({ block, index });
      if (times === (occurrence ?? 1)) wanted = { block, index };
    }
  }
  const passage = ({ block, index }: (typeof found)[number]): Passage => {
    const start = lengthOf(block.text.slice(0, index));
    const around = block.text.slice(Math.max(0, index - 30), index + text.length + 30);
    return {
      handle: block.handle,
      start,
      end: start + lengthOf(text),
      around: quote(around.replace(/^\p{Cs}|\p{Cs}$/gu, ""), 200),
    };
  };
  const count = `${quote(text, 100)} stands there ${counted(times, "time")}${truncated ? ` so far, but ${searchLimit}` : ""}`;
  if (occurrence === undefined && found.length > 1) {
    const lines = found.map((each, index) => `${String(index + 1)}: ${passage(each).around}`);
    throw new Failure("element_ambiguous", count, { next: "Pass occurrence, or more of the words.", lines });
  }
  if (wanted) return passage(wanted);
  const next = "The text must match in case, and lie within one paragraph; find and read_text show it.";
  throw new Failure("element_not_found", count, { next });
}

export const selectText = defineAction({
  name: "select_text",
  description:
    "Select these exact words in a field or document, even far out of view, or put the caret before or after them. " +
    "Then type_text replaces the selection and press_key formats it. occurrence counts from 1. With app alone, uses the main document.",
  aim: "content",
  input: z.strictObject({
    ...elementInput,
    text: someText.check(z.maxLength(10_000)),
    occurrence: z.optional(z.int().check(z.gte(1))),
    caret: z.optional(z.enum(["before", "after"])),
    ...actionInput,
  }),
  describe: ({ text, caret }, target) =>
    `${caret ? `Put the caret ${caret}` : "Select"} ${quote(text, 200)} in ${label(target)}`,
  async run({ text, occurrence, caret }, { target, hand }) {
    const { sight } = hand;
    const holder = target.element ?? (await mainContent(sight))?.element;
    if (!holder) throw new Failure("element_not_found", "The window has no text to select");
    const passage = await locate(sight, holder, text, occurrence);
    const { handle } = passage;
    const [start, end] = [
      caret === "after" ? passage.end : passage.start,
      caret === "before" ? passage.start : passage.end,
    ];

    const { verified, block } = await selectRange(hand, holder, { handle, start, end });
    const formatting = block.formatting?.length ? `, formatting ${quote(block.formatting.join(", "))}` : "";
    const done = caret ? `The caret is ${caret}` : "Selected";
    return { verified, note: verified ? `${done} ${quote(text, 100)} in ${passage.around}${formatting}.` : undefined };
  },
});
