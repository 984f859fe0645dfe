// Which of an app's windows takes input while it has modal dialogs.
import type { Window } from "../helper/shapes.ts";
import { isListed, usableWindows, type App } from "./apps.ts";
import { modalPerWindow } from "./lists.ts";

/** The newest first, as that one has the input. Where their age is not told, the front one counts as the newest. */
const modalDialogs = ({ windows }: App): Window[] =>
  windows.filter(({ modal }) => modal).sort((one, other) => (other.opened ?? 0) - (one.opened ?? 0));

/** The modal dialog that blocks this window, or the window itself. */
export function blockerOf(app: App, window: Window): Window {
  const dialogs = modalDialogs(app);
  const own = ownBlockerOf(dialogs, window);
  // A modal dialog that names no owner is modal for its whole program, until that opens another.
  const index = dialogs.findIndex(({ owner, pid }) => owner === undefined && pid === window.pid);
  const dialog = dialogs[index];
  if (!dialog || window.owner === dialog.id) return own;
  return own.modal && dialogs.findIndex(({ id }) => id === own.id) < index ? own : ownBlockerOf(dialogs, dialog);
}

function ownBlockerOf(dialogs: Window[], window: Window): Window {
  const seen = new Set([window]);
  for (let top = window; ;) {
    const { id } = top;
    const next = dialogs.find((each) => each.owner === id && !seen.has(each));
    if (!next) return top;
    seen.add((top = next));
  }
}

/**
 * Another window's modal dialog that may get this window's keys. GTK and Qt hand it those of all their windows,
 * unless the app chose otherwise, which nothing tells.
 */
export function rivalOf(app: App, window: Window, platform = process.platform): Window | undefined {
  if (platform !== "linux") return undefined;
  const own = lineageOf(app, window);
  const apart = app.programs.some((program) => isListed(program, modalPerWindow));
  const newest = modalDialogs(app).find(
    (dialog) => dialog.pid === window.pid && (!apart || lineageOf(app, dialog).at(-1) === own.at(-1)),
  );
  return newest && !own.includes(newest.id) ? newest : undefined;
}

/** The ids of the window, its owner, and so on. */
function lineageOf({ windows }: App, window: Window): number[] {
  const ids = new Set([window.id]);
  for (const id of ids) {
    const owner = windows.find((each) => each.id === id)?.owner;
    if (owner !== undefined) ids.add(owner);
  }
  return [...ids];
}

export function frontWindow(app: App, pid?: number): Window | undefined {
  const windows = usableWindows(app).filter((window) => pid === undefined || window.pid === pid);
  const inView = windows.filter(({ state, onOtherWorkspace }) => state !== "minimized" && !onOtherWorkspace);
  const front = inView.find(({ modal, owner }) => modal && owner === undefined) ?? inView[0] ?? windows[0];
  return front && blockerOf(app, front);
}
