// A click on an element, by the least intrusive route that does what a click would.
import { Failure, hasCode, tolerate } from "../../errors.ts";
import type { Modifier, Primitive } from "../../helper/primitives.ts";
import type { Detail, Point } from "../../helper/shapes.ts";
import { has, rowRoles, type Node } from "../../view/outline.ts";
import { quote } from "../../view/text.ts";
import type { Effect } from "../action.ts";
import type { Hand } from "../hand.ts";
import { eventually, isOn, isSwitch } from "../verify.ts";
import { focus } from "./focus.ts";
import { gripOf } from "./grip.ts";
import { inView, reveal } from "./point.ts";

export interface Click {
  button: "left" | "middle" | "right";
  count: number;
  modifiers: Modifier[];
}

/** How long a menu or a list that was pressed may take to show its items, on a busy machine. */
const popupMs = 5000;

const plainClick: Click = { button: "left", count: 1, modifiers: [] };

export function refuseIfDisabled(element: Detail, code: "element_not_clickable" | "value_not_settable"): void {
  if (has(element, "disabled"))
    throw new Failure(code, `The ${element.role} is disabled`, { next: "Do first what enables it." });
}

const selects = ({ role }: Detail): boolean => rowRoles.has(role) || role === "cell" || role === "tab";
const takesCaret = (element: Detail): boolean => element.role === "textbox" || element.role === "spinbutton";

export async function clickAt(hand: Hand, at: Point, click: Click, on?: Detail): Promise<void> {
  await hand.send([{ do: "click", at, ...click }], { on });
}

export async function press(hand: Hand, element: Detail, click = plainClick): Promise<Effect> {
  refuseIfDisabled(element, "element_not_clickable");
  const plain = click.button === "left" && click.count === 1 && click.modifiers.length === 0;
  const byPointer = async (): Promise<void> => {
    let shown = await inView(hand, element);
    // The first press scrolls a row that is cut off, and GTK 4 then counts the second as another first.
    if (click.count > 1 && selects(shown) && shown.abilities.includes("reveal"))
      shown = await reveal(hand, shown, true);
    await clickAt(hand, await gripOf(hand.target, shown), click, shown);
  };
  const step = plain ? stepFor(element) : undefined;
  if (plain && takesCaret(element) && element.abilities.includes("focus")) {
    await focus(hand, element, false);
  } else if (!step) {
    await byPointer();
  } else if (!prefersPointer(element, step) || !(await reaches(hand, byPointer))) {
    // So that the person sees what is pressed, and the diff shows what stands around it.
    if (has(element, "offscreen") && element.abilities.includes("reveal")) await reveal(hand, element, true);
    await hand.send([step], { on: element });
  }
  const shows = plain ? signOf(element) : undefined;
  if (!shows) return { commands: true };
  const verified = await eventually(hand.sight, 150, async () => {
    const now = await hand.sight.inspect(element.handle).catch(tolerate("element_not_found", "window_not_found"));
    return now !== undefined && shows(now);
  });
  return { verified, commands: true };
}

/** Presses what opens a menu or a list, and gives the items that this brings, out of all that `items` finds. */
export async function open(hand: Hand, opener: Detail, items: () => Promise<Node[]>): Promise<Node[]> {
  const before = new Set((await items()).map(({ element }) => element.handle));
  await press(hand, opener);
  let fresh: Node[] = [];
  const shown = await eventually(hand.sight, popupMs, async () => {
    fresh = (await items()).filter(({ element }) => !before.has(element.handle));
    return fresh.length > 0;
  });
  if (shown) return fresh;
  hand.endMidway();
  const what = opener.name ? `${opener.role} ${quote(opener.name, 100)}` : opener.role;
  throw new Failure("element_not_clickable", `The ${what} did not open, or is empty, so nothing was chosen`, {
    next: "Use a button or a key instead, or pass restore_window: true if the window may come forward.",
  });
}

/** The accessibility step that does what a click would, if there is one. */
function stepFor(element: Detail): Primitive | undefined {
  const { handle, role, abilities, actions } = element;
  // The person could not click it, but for a menu's item, which is one step away.
  if (has(element, "hidden") && !role.startsWith("menuitem") && role !== "option") return undefined;
  if (takesCaret(element)) return undefined;
  if (selects(element) && !isSwitchLike(element) && abilities.includes("select")) return { do: "select", handle };
  const action = ["press", "toggle"].find((each) => actions.includes(each));
  return action === undefined ? undefined : { do: "action", handle, action };
}

/** Selecting a row does not make it the current one, and a toggle is not always a click to the app. */
function prefersPointer(element: Detail, step: Primitive): boolean {
  if (has(element, "hidden")) return false;
  if (step.do === "select") return element.role !== "tab";
  return element.bounds !== undefined && (element.pressMs !== undefined || !element.actions.includes("press"));
}

/** False if the pointer cannot get there, and has sent nothing. */
async function reaches(hand: Hand, click: () => Promise<void>): Promise<boolean> {
  try {
    await click();
    return true;
  } catch (thrown) {
    const unreachable = hasCode(thrown, "window_not_focused", "window_on_other_space", "element_not_clickable");
    if (unreachable && !hand.hasDelivered) return false;
    throw thrown;
  }
}

const isSwitchLike = (element: Detail): boolean => isSwitch(element) || element.actions.includes("toggle");

/** How the element itself would show that it was clicked, if it would. */
function signOf(was: Detail): ((now: Detail) => boolean) | undefined {
  if (/radio/.test(was.role)) return isOn;
  if (isSwitchLike(was) || has(was, "pressed")) return (now) => isOn(now) !== isOn(was);
  if (takesCaret(was)) return (now) => has(now, "focused");
  if (was.role === "option") return undefined;
  if (selects(was)) return (now) => has(now, "selected") || (was.role === "cell" && has(now, "focused"));
  if (has(was, "expanded") || has(was, "collapsed")) return (now) => has(now, "expanded") !== has(was, "expanded");
  return undefined;
}
