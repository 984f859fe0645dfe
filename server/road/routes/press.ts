// A click on an element, by the least intrusive route that does what a click would.
import { Failure, tolerate } from "../../errors.ts";
import type { Modifier } from "../../helper/primitives.ts";
import type { Detail, Point } from "../../helper/shapes.ts";
import { has, rowRoles } from "../../view/outline.ts";
import type { Effect } from "../action.ts";
import type { Hand } from "../hand.ts";
import { eventually, isOn, isSwitch } from "../verify.ts";
import { focus } from "./focus.ts";
import { middleOfShown, reveal } from "./point.ts";

export interface Click {
  button: "left" | "middle" | "right";
  count: number;
  modifiers: Modifier[];
}

export const plainClick: Click = { button: "left", count: 1, modifiers: [] };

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
  if (!(plain && (await pressWithoutPointer(hand, element)))) {
    const shown = element.bounds ? element : await reveal(hand, element, true);
    await clickAt(hand, middleOfShown(shown), click, shown);
  }
  const shows = plain ? signOf(element) : undefined;
  if (!shows) return { commands: true };
  const verified = await eventually(hand.sight, 150, async () => {
    const now = await hand.sight.inspect(element.handle).catch(tolerate("element_not_found", "window_not_found"));
    return now !== undefined && shows(now);
  });
  return { verified, commands: true };
}

async function pressWithoutPointer(hand: Hand, element: Detail): Promise<boolean> {
  const { handle, role, abilities, actions } = element;
  // The person could not click it, but for a menu's item, which is one step away.
  if (has(element, "hidden") && !role.startsWith("menuitem") && role !== "option") return false;
  if (takesCaret(element)) {
    if (!abilities.includes("focus")) return false;
    await focus(hand, element, false);
  } else if (selects(element) && !isSwitchLike(element) && abilities.includes("select")) {
    if (!element.bounds && !has(element, "hidden") && abilities.includes("reveal")) await reveal(hand, element, true);
    await hand.send([{ do: "select", handle }], { on: element });
  } else if (actions.includes("press")) {
    await hand.send([{ do: "action", handle, action: "press" }], { on: element });
  } else {
    return false;
  }
  return true;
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
