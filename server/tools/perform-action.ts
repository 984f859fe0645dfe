import * as z from "zod/mini";
import { Failure, tolerate } from "../errors.ts";
import type { Detail } from "../helper/shapes.ts";
import { refuseIfDisabled } from "../road/routes/press.ts";
import { demandElement, label } from "../road/target.ts";
import { isOn } from "../road/verify.ts";
import { has } from "../view/outline.ts";
import { quote } from "../view/text.ts";
import { defineAction } from "./define.ts";
import { actionInput, elementInput } from "./inputs.ts";

function tookEffect(action: string, was: Detail, now: Detail): boolean {
  if (action === "expand" || action === "collapse") return has(now, action === "expand" ? "expanded" : "collapsed");
  return (action === "toggle" || action === "press") && isOn(now) !== isOn(was);
}

export const performAction = defineAction({
  name: "perform_action",
  description:
    "Run one of an element's accessibility actions, such as expand, collapse or showmenu. get_app_state with the element lists them.",
  aim: "element",
  input: z.strictObject({
    ...elementInput,
    action: z.string().check(z.minLength(1), z.maxLength(200)),
    ...actionInput,
  }),
  describe: ({ action }, target) => `Run ${quote(action)} on ${label(target)}`,
  async run(args, { target, hand }) {
    const element = demandElement(target);
    const action = element.actions.find((listed) => listed === args.action.trim().toLowerCase());
    if (action === undefined) {
      const next =
        element.actions.length > 0
          ? `It has: ${element.actions.map((each) => quote(each, 60)).join(", ")}.`
          : "It has none; use click.";
      throw new Failure("action_not_supported", `This ${element.role} has no action ${quote(args.action)}`, { next });
    }
    refuseIfDisabled(element, "element_not_clickable");
    await hand.send([{ do: "action", handle: element.handle, action }], { on: element });
    const now = await hand.sight.inspect(element.handle).catch(tolerate("element_not_found", "window_not_found"));
    return { verified: now && tookEffect(action, element, now), commands: true };
  },
});
