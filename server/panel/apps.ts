// The apps that the person can pick from.
import { tolerate } from "../errors.ts";
import { connectHelper, runningHelpers } from "../helper/connect.ts";
import { sceneOf, usableWindows } from "../policy/apps.ts";
import { isFurniture, whyBlocked } from "../policy/blocklist.ts";
import { defaultTerms, type Settings } from "../policy/settings.ts";
import type { RunningApps } from "./shapes.ts";

/** Those of every desktop that has a helper. This desktop's is started if none has. */
export async function appsRunning(settings: Settings): Promise<RunningApps> {
  const helpers = await runningHelpers();
  if (helpers.length === 0) helpers.push(await connectHelper());
  try {
    const listings = await Promise.all(
      helpers.map((helper) => helper.request("windows", {}).catch(tolerate("computer_use_unavailable"))),
    );
    const apps = listings
      .flatMap((listing) => (listing ? sceneOf(listing).apps : []))
      .filter((app) => usableWindows(app).length > 0 && !isFurniture(app));
    return [...new Map(apps.map((app) => [app.key, app])).values()]
      .map((app) => {
        const { id, name, identity } = app;
        return { id, name, identity, blocked: whyBlocked(app, { ...defaultTerms, ...settings }) };
      })
      .sort((a, b) => a.name.localeCompare(b.name));
  } finally {
    for (const helper of helpers) helper.close();
  }
}
