// Putting text in at the caret.
import { Failure, hasCode, tolerate } from "../../errors.ts";
import type { Detail, Element } from "../../helper/shapes.ts";
import { limits } from "../../limits.ts";
import { isListed } from "../../policy/apps.ts";
import type { Chord } from "../../policy/chords.ts";
import { terminals } from "../../policy/lists.ts";
import { has } from "../../view/outline.ts";
import { lengthOf, sliceOf, withLineFeeds } from "../../view/text.ts";
import type { Effect } from "../action.ts";
import { refusePassword, type Hand } from "../hand.ts";
import type { Target } from "../target.ts";
import { eventually } from "../verify.ts";
import { lengthIn, shortcut } from "./caret.ts";
import { aimKeys, focus } from "./focus.ts";
import { refuseIfDisabled } from "./press.ts";

export type Manner = "any" | "keystrokes" | "paste";

export function refuseIfUnwritable(element: Detail): void {
  if (has(element, "password")) throw refusePassword();
  refuseIfDisabled(element, "value_not_settable");
  if (element.role === "textbox" && !has(element, "editable"))
    throw new Failure("value_not_settable", "The field is read-only");
}

/** To a button or a menu, a space is a click and letters are shortcuts. */
function refuseIfControl(element: Detail | undefined): void {
  if (!element || has(element, "editable")) return;
  if (!/^(button|checkbox|radio|switch|link|menu.*|tab|text|slider|combobox)$/.test(element.role)) return;
  throw new Failure("value_not_settable", `The text would go to a ${element.role}, which takes none`, {
    next: "Name a field as the target, or pass keystrokes: true if you mean these as key presses.",
  });
}

export async function write(hand: Hand, target: Target, text: string, manner: Manner): Promise<Effect> {
  const { element } = target;
  if (element) refuseIfUnwritable(element);
  if (manner !== "keystrokes") refuseIfControl(element);
  const inserts = element && manner === "any" && canInsert(element, text);
  const field = inserts ? await focusIfPossible(hand, target, element) : await aimKeys(hand, target);
  if (field) refuseIfUnwritable(field);
  if (manner !== "keystrokes") refuseIfControl(field);
  await put(hand, field, text, manner);
  if (field?.role === "spinbutton")
    return { note: "The app may take the number only on Enter or Tab; set_value sets it." };
  return { verified: field !== undefined && (await arrived(hand, field, text)) };
}

async function arrived(hand: Hand, field: Detail, text: string): Promise<boolean> {
  const length = lengthOf(text);
  const showsWhole = lengthIn(field) + length <= limits.lineCharacters;
  if (showsWhole && holdsAtCaret(await hand.leftIn(field), field, text)) return true;
  const look = () =>
    hand.sight.inspect(field.handle, 2 * length + 200).catch(tolerate("element_not_found", "window_not_found"));
  return eventually(hand.sight, 200, async () => holdsAtCaret(await look(), field, text));
}

/** Inserting needs no focus. It is given where it can be, so that the next key goes to this field too. */
async function focusIfPossible(hand: Hand, target: Target, element: Detail): Promise<Detail> {
  if (has(element, "focused")) return element;
  return (await aimKeys(hand, target).catch(tolerate("window_not_focused", "focus_unverified"))) ?? element;
}

const isMultiline = (field: Detail | undefined): boolean =>
  field !== undefined && (has(field, "multiline") || field.role === "paragraph" || field.role === "document");

/** In a one-line field, a line feed or a tab means its key. */
const canInsert = (field: Detail, text: string): boolean =>
  field.abilities.includes("insertText") && (isMultiline(field) || !/[\n\t]/.test(text));

/** False if the toolkit's accessibility would garble this text, and was sent none of it. */
export async function edits(hand: Hand, field: Detail, edit: "setText" | "insertText", text: string): Promise<boolean> {
  const sending = hand.send([{ do: edit, handle: field.handle, text }], { on: field, settle: "readBack" });
  return sending.then(
    () => true,
    (thrown: unknown) => {
      if (!hasCode(thrown, "unsupported_capability") || hand.hasDelivered) throw thrown;
      return false;
    },
  );
}

export async function put(hand: Hand, field: Detail | undefined, text: string, manner: Manner): Promise<void> {
  if (manner === "any" && field && canInsert(field, text)) {
    if (await edits(hand, field, "insertText", text)) return;
    await focus(hand, field);
    return put(hand, field, text, "paste");
  }
  // An editor indents and completes what is typed, and Tab would leave a web page's text area.
  const garbles = isMultiline(field) && /[\n\t]/.test(text);
  const paste = (): Promise<void> => hand.send([{ ...pasteChord(hand, field), do: "paste", text }]);
  const type = (): Promise<void> => typeKeys(hand, text, manner);
  if (manner === "paste") return paste();
  const fitsKeys = lengthOf(text) <= limits.keystrokes;
  const pastes = manner === "any" && (garbles || !fitsKeys);
  // An input method can rule out keys, and a secret on the person's clipboard rules out pasting.
  const other = pastes ? (fitsKeys && !text.includes("\t") ? type : undefined) : paste;
  await (pastes ? paste : type)().catch((thrown: unknown) => {
    if (!other || !hasCode(thrown, "unsupported_capability") || hand.hasDelivered) throw thrown;
    return other();
  });
}

/** In a terminal, Ctrl+V belongs to the program inside. */
function pasteChord({ sight }: Hand, field: Detail | undefined): Chord {
  const { programs } = sight.place.app;
  const terminal = field ? field.role === "terminal" : programs.some((program) => isListed(program, terminals));
  if (!terminal || process.platform !== "linux") return shortcut("v");
  return field ? { key: "v", modifiers: ["ctrl", "shift"] } : { key: "Insert", modifiers: ["shift"] };
}

/** Tab and Enter can move the focus into a password field, so the hand looks again after each. */
async function typeKeys(hand: Hand, text: string, manner: Manner): Promise<void> {
  for (let rest = text; rest;) {
    const field = await hand.focus.read();
    const staysInField = field ? field.role === "terminal" || (isMultiline(field) && has(field, "editable")) : false;
    const end = rest.search(staysInField ? /\t/ : /[\t\n]/) + 1 || rest.length;
    if (manner !== "keystrokes" && !/^[\t\n]/.test(rest)) refuseIfControl(field);
    const sent = lengthOf(text) - lengthOf(rest);
    await hand.send([{ do: "type", text: rest.slice(0, end) }]).catch((thrown: unknown) => {
      const failed = Failure.from(thrown);
      throw sent === 0 ? failed : failed.with({ lines: [`Before that, ${String(sent)} characters had been typed.`] });
    });
    rest = rest.slice(end);
  }
}

/** Whether the text now stands where the caret was, and nothing else has changed the field's length. */
function holdsAtCaret(now: Element | undefined, was: Detail, text: string): boolean {
  const length = lengthOf(text);
  const { start, end } = was.selection ?? { start: was.caret, end: was.caret };
  if (!now?.value || start === undefined || end === undefined) return false;
  const offset = start - (now.excerpt?.start ?? 0);
  const grewBy = lengthIn(now) - lengthIn(was) + (end - start);
  return grewBy === length && withLineFeeds(sliceOf(now.value, offset, offset + length)) === text;
}
