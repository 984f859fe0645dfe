// The app and window that a call's arguments mean.
import { Failure } from "../errors.ts";
import type { Window } from "../helper/shapes.ts";
import { appOf, findApp, pidIn, usableWindows, type App, type Scene } from "../policy/apps.ts";
import { frontWindow } from "../policy/modality.ts";
import { quote } from "../view/text.ts";
import type { Agent } from "./agent.ts";

export interface Where {
  app?: string;
  window?: number;
  element?: number;
  name?: string;
  role?: string;
  snapshot_id?: string;
  x?: number;
  y?: number;
}

export interface Place {
  scene: Scene;
  app: App;
  window: Window;
}

export function locate(scene: Scene, where: Where, agent: Agent): Place {
  const { id, pid, gone } = windowMeant(where, agent);
  const named = where.app === undefined ? undefined : findApp(scene.apps, where.app);
  if (where.app !== undefined && !named && where.element === undefined) {
    throw new Failure("app_not_found", `No running app is called ${quote(where.app, 100)}`);
  }
  if (id === undefined) {
    if (!named) throw new Failure("invalid_argument", "The call names no app, window, element or snapshot");
    const window = frontWindow(named, pidIn(where.app ?? ""));
    if (!window) throw new Failure("window_not_found", `${quote(named.name)} has no window`);
    return { scene, app: named, window };
  }
  for (const app of scene.apps) {
    const window = usableWindows(app).find((each) => each.id === id && each.pid === (pid ?? each.pid));
    if (!window) continue;
    if ((where.app !== undefined && app !== named) || (where.window ?? id) !== id) {
      throw new Failure("invalid_argument", "The app, window and target do not belong together", {
        next: "An element, a snapshot or a window needs no app.",
      });
    }
    return { scene, app, window };
  }
  throw gone;
}

function windowMeant(
  { element, snapshot_id, window }: Where,
  agent: Agent,
): { id?: number; pid?: number; gone: Failure } {
  if (element !== undefined) {
    const gone = new Failure("element_not_found", `Element ${String(element)} is gone, or is not from this connection`);
    const known = agent.ids.get(element);
    if (!known) throw gone;
    return { ...known.window, gone };
  }
  const id = snapshot_id === undefined ? window : agent.snapshots.get(snapshot_id).window.id;
  return { id, gone: new Failure("window_not_found", `There is no window ${String(id)}`) };
}

/** Every app whose content the window shows: its own, and any that is embedded in it. */
export function appsShownIn({ scene, app, window }: Place): App[] {
  const guests = (window.embeds ?? []).map((pid) => {
    const process = scene.processes.get(pid);
    if (!process) throw new Failure("app_blocked", "The window holds content of a program that cannot be identified");
    return scene.apps.find(({ programs }) => programs.includes(process)) ?? appOf(process);
  });
  return [...new Set([app, ...guests])];
}

/** How the helper is told which window passed the gates. */
export interface Scope {
  window: number;
  pid: number;
  start: string;
}

export function scopeOf({ scene, window }: Place): Scope {
  return { window: window.id, pid: window.pid, start: scene.processes.get(window.pid)?.start ?? "" };
}
