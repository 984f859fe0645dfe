// A private desktop as it looks now. The person has no other way to see it.
import { Failure } from "../errors.ts";
import { sceneOf, usableWindows } from "../policy/apps.ts";
import { whyBlocked } from "../policy/blocklist.ts";
import { defaultTerms } from "../policy/settings.ts";
import { privateScreen } from "../private/x11.ts";
import { scopeOf, type Place } from "../road/place.ts";
import { Refusal } from "./http.ts";
import type { Lookout } from "./lookout.ts";
import type { DesktopView } from "./shapes.ts";

const shownWindows = 8;
/** Under these, only what is blocked under every setting is. */
const widest = { ...defaultTerms, allowBrowsers: true, allowTerminals: true };

export function desktopViewOf(lookout: Lookout, id: string): Promise<DesktopView> {
  return lookout.during(async () => {
    const found = lookout.sightings.find(({ agent }) => agent.id === id && agent.desktop === "private");
    if (!found) throw new Refusal(404, "That agent has no private desktop.");
    const { helper } = found.post;
    const scene = sceneOf(await helper.request("windows", {}));

    async function shown(place: Place): Promise<DesktopView["windows"][number]> {
      const { bounds } = place.window;
      const blocked = whyBlocked(place.app, widest);
      if (blocked) return { bounds, missing: `Blocked: ${blocked}` };
      const picture = { format: "jpeg", maxSize: privateScreen.width, maxBytes: 300_000 } as const;
      return helper.request("capture", { ...scopeOf(place), ...picture }, { timeoutMs: 3000 }).then(
        ({ data, area }) => ({
          bounds: { ...area, x: bounds.x + area.x, y: bounds.y + area.y },
          jpeg: Buffer.from(data).toString("base64"),
        }),
        (thrown: unknown) => ({ bounds, missing: Failure.from(thrown).message }),
      );
    }

    const places = scene.windows
      .filter(({ state, onOtherWorkspace }) => state !== "minimized" && !onOtherWorkspace)
      .flatMap((window) =>
        scene.apps.flatMap((app) => (usableWindows(app).includes(window) ? { scene, app, window } : [])),
      );
    return { ...privateScreen, windows: await Promise.all(places.slice(0, shownWindows).reverse().map(shown)) };
  });
}
