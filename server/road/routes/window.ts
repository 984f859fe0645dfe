// Changing a window through the window manager.
import type { windowActions } from "../../helper/primitives.ts";
import type { Rect, Window } from "../../helper/shapes.ts";
import type { Hand } from "../hand.ts";
import { eventually } from "../verify.ts";

type WindowAction = (typeof windowActions)[number];

function shows(action: WindowAction, bounds: Partial<Rect>, now: Window | undefined, dialogs: Window[]): boolean {
  if (action === "close" || !now) return action === "close" && !now;
  if (action === "focus") return [now, ...dialogs].some(({ focused }) => focused);
  if (action === "minimize" || action === "maximize") return now.state === `${action}d`;
  if (action === "restore") return now.state !== "minimized";
  return (["x", "y", "width", "height"] as const).every((key) => (bounds[key] ?? now.bounds[key]) === now.bounds[key]);
}

export async function changeWindow(
  hand: Hand,
  action: WindowAction,
  bounds?: Partial<Rect>,
): Promise<{ verified: boolean; now: Window | undefined }> {
  const { sight } = hand;
  const was = sight.window;
  await hand.send([{ do: "window", action, bounds }]);
  let now: Window | undefined;
  const verified = await eventually(sight, 300, async () => {
    const windows = await sight.siblings();
    now = windows.find(({ id }) => id === was.id);
    if (action === "restore" && now?.state === was.state) return was.state === "normal";
    return shows(
      action,
      bounds ?? {},
      now,
      windows.filter(({ owner }) => owner === was.id),
    );
  });
  return { verified, now };
}
