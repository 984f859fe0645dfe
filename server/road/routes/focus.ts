// Making an element the one that gets the agent's keys.
import { Failure, hasCode } from "../../errors.ts";
import type { Detail } from "../../helper/shapes.ts";
import { has, rowRoles, walk } from "../../view/outline.ts";
import type { Hand } from "../hand.ts";
import type { Target } from "../target.ts";
import { eventually } from "../verify.ts";
import { endOfText, isAt, lengthIn, placeRange } from "./caret.ts";
import { gripOf } from "./grip.ts";
import { inView } from "./point.ts";

/** A click on one of these does no more than focus or select it. */
const safeToClick = (element: Detail): boolean =>
  has(element, "editable") ||
  rowRoles.has(element.role) ||
  /^(textbox|document|paragraph|terminal|canvas|cell)$/.test(element.role);

const leftClick = { button: "left", count: 1 } as const;

/** A browser goes on giving the old focus while its page is busy, and its fields take text only with the focus. */
const patienceFor = (element: Detail): number =>
  has(element, "editable") && !element.abilities.includes("insertText") ? 5000 : 500;

/** The focused element afterwards, which is this one or one inside it. */
export async function focus(hand: Hand, element: Detail, preparing = true): Promise<Detail> {
  const { handle, abilities } = element;
  const clickedField = element.role === "textbox" && has(element, "editable") && !abilities.includes("focus");
  // On some desktops an app tells its focus only in front. A click on a text field still leaves no doubt about it.
  const already = await focusedWithin(hand, element).catch((thrown: unknown) => {
    if (!clickedField || !hasCode(thrown, "window_not_focused")) throw thrown;
    return "untold" as const;
  });
  if (already && already !== "untold") return hand.focus.keepIn(already);

  if (abilities.includes("focus")) {
    await hand.send([{ do: "attend" }, { do: "focus", handle }], { on: element, preparing });
  } else if (safeToClick(element)) {
    const shown = await inView(hand, element);
    const at = await gripOf(hand.target, shown);
    await hand.send([{ do: "click", at, ...leftClick, modifiers: [] }], { on: shown, preparing });
  } else {
    throw new Failure("action_not_supported", `This ${element.role} cannot be given the focus`, {
      next: "Click it instead.",
    });
  }
  if (already === "untold") return hand.focus.assume(await hand.sight.inspect(handle));
  const found: { element?: Detail } = {};
  await eventually(
    hand.sight,
    patienceFor(element),
    async () => (found.element = await focusedWithin(hand, element, true)) !== undefined,
  );
  if (!found.element) {
    throw new Failure("focus_unverified", `The ${element.role} did not take the focus`);
  }
  return hand.focus.keepIn(found.element);
}

/** Focus selects all of a field in some toolkits and a click moves the caret, so what is typed next would go astray. */
async function focusKeepingCaret(hand: Hand, was: Detail): Promise<Detail> {
  const now = await focus(hand, was);
  if (now.handle !== was.handle || !has(now, "editable")) return now;
  const end = was.caret ?? lengthIn(now);
  const range = was.selection ?? { start: end, end };
  if (isAt(now, range)) return now;
  // Keys reach the end without its offset, which a long rich text does not tell.
  if (was.caret === undefined && now.partial && now.role === "textbox") {
    await hand.send([endOfText], { preparing: true, settle: "fully" });
    return hand.sight.inspect(now.handle);
  }
  await placeRange(hand, now, range, true).catch((thrown: unknown) => {
    if (!hasCode(thrown, "invalid_argument")) throw thrown;
    throw new Failure("element_not_found", "The app changed the field's text as it took the focus");
  });
  return hand.sight.inspect(now.handle);
}

async function focusedWithin(hand: Hand, element: Detail, afresh = false): Promise<Detail | undefined> {
  const focused = await (afresh ? hand.sight.focused() : hand.focus.read());
  if (!focused || focused.handle === element.handle) return focused;
  if (!/^(document|table|tree|list|listbox|combobox|spinbutton|scrollarea|window|dialog|row)$/.test(element.role)) {
    return undefined;
  }
  const { roots } = await hand.sight.tree({ root: element.handle });
  const inside = [...walk(roots)].map((node) => node.element);
  if (inside.some(({ handle }) => handle === focused.handle)) return focused;
  // It is in a part that no read lists, or it has arrived only since it was asked for.
  return inside.some((each) => has(each, "focused")) ? hand.sight.focused() : undefined;
}

/** Where keys for this target will go, if the app tells. */
export async function aimKeys(hand: Hand, { element, point }: Target): Promise<Detail | undefined> {
  if (element) return focusKeepingCaret(hand, element);
  if (point) await hand.send([{ do: "click", at: point, ...leftClick, modifiers: [] }]);
  return hand.focus.read();
}
