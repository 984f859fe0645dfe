import * as z from "zod/mini";
import type { Window } from "../helper/shapes.ts";
import { quote } from "../view/text.ts";
import { defineTool } from "./define.ts";
import { windowInput } from "./inputs.ts";

export function windowLine({
  id,
  title,
  bounds,
  state,
  workspace,
  kind,
  modal,
  focused,
  onOtherWorkspace,
}: Window): string {
  const { x, y, width, height } = bounds;
  return [
    `${kind === "dialog" ? "dialog" : "window"} ${String(id)}`,
    quote(title, 200),
    `x=${String(x)} y=${String(y)} width=${String(width)} height=${String(height)}`,
    state,
    modal && "modal",
    focused && "focused",
    workspace !== undefined && `workspace=${String(workspace)}`,
    onOtherWorkspace && "(not the current one)",
  ]
    .filter(Boolean)
    .join(" ");
}

export const listWindows = defineTool({
  name: "list_windows",
  kind: "read",
  description:
    "List an app's windows, front first: id, title, bounds, state, workspace. Without app: those of every app you have access to.",
  input: z.strictObject(windowInput),
  async run(args, road) {
    const named = (args.app ?? args.window) !== undefined;
    const places = await road.windows(named ? args : undefined);
    const lines = places.map(({ app, window }) =>
      named ? windowLine(window) : `${windowLine(window)} app=${quote(app.id)}`,
    );
    return { lines: lines.length > 0 ? lines : ["You have access to no app yet. Pass app to ask for it."] };
  },
});
