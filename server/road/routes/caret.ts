// Placing the caret or the selection in a field.
import { Failure } from "../../errors.ts";
import type { Modifier, Primitive } from "../../helper/primitives.ts";
import type { Detail, Element } from "../../helper/shapes.ts";
import { limits } from "../../limits.ts";
import { primaryModifier } from "../../policy/chords.ts";
import { has } from "../../view/outline.ts";
import { caretStops, lengthOf, sliceOf } from "../../view/text.ts";
import type { Hand } from "../hand.ts";

export interface Range {
  start: number;
  end: number;
}

type Key = Primitive & { do: "key" };

export const shortcut = (key: string): Key => ({ do: "key", key, modifiers: [primaryModifier(process.platform)] });

const [toStart, toEnd] = process.platform === "darwin" ? ["Up", "Down"] : ["Home", "End"];
export const endOfText = shortcut(toEnd);

export const presses = (key: string, count: number, modifiers: Modifier[] = []): Key[] =>
  Array.from({ length: count }, () => ({ do: "key", key, modifiers }));

export const lengthIn = ({ excerpt, value = "" }: Element): number => excerpt?.length ?? lengthOf(value);

export const isAt = ({ caret, selection }: Detail, { start, end }: Range): boolean =>
  start === end ? !selection && caret === start : selection?.start === start && selection.end === end;

/** Without the `selectText` ability, the field must have the focus. */
export async function placeRange(hand: Hand, field: Detail, range: Range, preparing: boolean): Promise<void> {
  if (field.abilities.includes("selectText")) {
    return hand.send([{ do: "selectText", handle: field.handle, ...range }], { on: field, preparing });
  }
  if (!has(field, "editable") || field.role === "paragraph") {
    throw new Failure("action_not_supported", "The app does not let this text be selected");
  }
  const text = (await hand.sight.inspect(field.handle, limits.documentCharacters)).value ?? "";
  const [before, within, after] = [
    sliceOf(text, 0, range.start),
    sliceOf(text, range.start, range.end),
    sliceOf(text, range.end),
  ];
  const forwards = before.length < after.length;
  const way = forwards ? before : after;
  if (way.length + within.length > limits.keystrokes) {
    throw new Failure(
      "action_not_supported",
      "This field takes only keys, and that text is too far from both of its ends",
      {
        next: "Use set_value, or the app's own search.",
      },
    );
  }
  const arrow = forwards ? "Right" : "Left";
  const steps = [
    shortcut(forwards ? toStart : toEnd),
    ...presses(arrow, caretStops(way)),
    ...presses(arrow, caretStops(within), ["shift"]),
  ];
  return hand.send(steps, { preparing, settle: "fully" });
}
