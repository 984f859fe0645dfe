// A terminal pane in an editor is as much a shell as a terminal's window is, so pictures leave it out too.
import { Failure, hasCode } from "../errors.ts";
import type { Rect } from "../helper/shapes.ts";
import { limits } from "../limits.ts";
import type { Call } from "./call.ts";
import { scopeOf, type Place } from "./place.ts";

export const barredPane = "That is a terminal, and allowTerminals is off";

/** Reading the tree would slow every picture down, so only the kinds of app that offer such a pane are asked. */
const mayHoldOne = ({ agent }: Call, { app, window }: Place): boolean =>
  app.programs.some(({ categories }) => categories.some((kind) => /^(IDE|TextEditor|FileManager)$/.test(kind))) ||
  agent.views.get(window)?.some(({ element }) => element.role === "terminal") === true;

/** In the window's coordinates. */
export async function barredPanesIn(call: Call, place: Place): Promise<Rect[]> {
  if (call.gate().allowTerminals || !mayHoldOne(call, place)) return [];
  const scope = { ...scopeOf(place), valueLength: 1 };
  try {
    const reading = { reach: "visible", maxElements: limits.elementsInView, glance: false } as const;
    const { elements } = await call.request("read", { ...scope, ...reading });
    const panes = elements.filter(({ role }) => role === "terminal");
    const found = await Promise.all(panes.map(({ handle }) => call.request("inspect", { ...scope, handle })));
    return found.flatMap(({ element }) => element?.bounds ?? []);
  } catch (thrown) {
    if (hasCode(thrown, "accessibility_error")) return [];
    throw hasCode(thrown, "action_timeout") ? new Failure("screenshot_failed", "The app is not answering") : thrown;
  }
}
