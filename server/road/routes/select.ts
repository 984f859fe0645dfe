// Selecting a passage of a field or document.
import { tolerate } from "../../errors.ts";
import type { Detail, Element } from "../../helper/shapes.ts";
import type { Hand } from "../hand.ts";
import { eventually } from "../verify.ts";
import { isAt, placeRange, type Range } from "./caret.ts";
import { focus } from "./focus.ts";

/** `handle` is the holder itself, or one of its paragraphs. */
export async function selectRange(
  hand: Hand,
  holder: Element,
  { handle, ...range }: Range & { handle: string },
): Promise<{ verified: boolean; block: Detail }> {
  const { sight } = hand;
  let block = await sight.inspect(handle);
  const focusing = focus(hand, handle === holder.handle ? block : await sight.inspect(holder.handle));
  // Accessibility selects without the focus. It is given where it can be, so that what is typed next goes here.
  if (block.abilities.includes("selectText"))
    await focusing.catch(tolerate("window_not_focused", "focus_unverified", "action_not_supported"));
  else await focusing;
  await placeRange(hand, block, range, false);
  const verified = await eventually(sight, 500, async () => isAt((block = await sight.inspect(handle)), range));
  return { verified, block };
}
