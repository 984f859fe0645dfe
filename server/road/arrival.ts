// Waiting until an app that was started, or given a file, is ready to be worked in.
import { parse } from "node:path";
import { hasCode, tolerate } from "../errors.ts";
import type { Window } from "../helper/shapes.ts";
import { usableWindows, type App, type Scene } from "../policy/apps.ts";
import { blockerOf } from "../policy/modality.ts";
import type { Call } from "./call.ts";
import { isOpenTo } from "./gates.ts";
import { scopeOf, type Place } from "./place.ts";

const appearMs = { started: 45_000, running: 5000 };
/** How long one window is waited for while it shows nothing that has a name. Without the file, it may be a splash screen. */
const bareMs = { withFile: 10_000, plain: 12_000, withoutFile: 30_000 };
/** An app that plays its file never comes to rest. */
const busyMs = 5000;
const rest = { firstMs: 0, quietMs: 120, maxMs: 1500 };

const names = ({ title }: Window, file: string): boolean => title.includes(parse(file).name);

/** The app's new windows and those that the file has given a new title, with the one that names the file first. */
function arrivals(before: Scene, scene: Scene, isInstance: (app: App) => boolean, file: string): Place[] {
  const places = scene.apps.filter(isInstance).flatMap((app) =>
    usableWindows(app)
      .filter(({ id, title }) => {
        const was = before.windows.find((old) => old.id === id);
        return !was || (title !== was.title && file !== "");
      })
      .map((window) => ({ scene, app, window })),
  );
  return places.sort((a, b) => Number(names(b.window, file)) - Number(names(a.window, file)));
}

/** An app's first window is often a splash screen, or is still empty, and is not yet known to accessibility. */
export async function awaitArrival(
  call: Call,
  before: Scene,
  isInstance: (app: App) => boolean,
  file = "",
): Promise<Place | undefined> {
  const started = performance.now();
  const deadline = started + Math.min(appearMs[before.apps.some(isInstance) ? "running" : "started"], call.patienceMs);
  let last = { windows: "", since: started, ready: false };
  for (;;) {
    const places = arrivals(before, await call.survey(), isInstance, file);
    const [first] = places;
    const place = first && { ...first, window: blockerOf(first.app, first.window) };
    const windows = JSON.stringify(places.map(({ window }) => [window.id, window.title]));
    const now = performance.now();
    if (windows !== last.windows) last = { windows, since: now, ready: false };
    if (now > deadline || (place && (last.ready || !isOpenTo(call, place)))) return place;
    if (place) {
      const title = file === "" ? "plain" : names(place.window, file) ? "withFile" : "withoutFile";
      const waited = now - last.since;
      last.ready = waited > bareMs[title] || (await isReady(call, place, title === "withFile" || waited > busyMs));
    }
    if (!last.ready) await call.request("change", { waitMs: 100 });
  }
}

async function isReady(call: Call, place: Place, mayBeBusy: boolean): Promise<boolean> {
  const scope = scopeOf(place);
  try {
    const asked = performance.now();
    await call.request("act", (epoch) => ({ ...scope, epoch, steps: [], foreground: false, settle: rest }));
    if (!mayBeBusy && performance.now() - asked >= rest.maxMs) return false;
    const glimpse = { reach: "visible", maxElements: 60, valueLength: 0, glance: false } as const;
    const { elements, truncated, treeless } = await call.request("read", { ...scope, ...glimpse });
    const filled = truncated || elements.some(({ name }, index) => index > 0 && name);
    return filled || treeless !== undefined;
  } catch (thrown) {
    // The person is at it already.
    if (hasCode(thrown, "user_active")) return true;
    tolerate("window_not_found", "action_timeout", "accessibility_error")(thrown);
    return false;
  }
}
