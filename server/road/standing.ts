// What `status` tells an agent about itself.
import { Failure } from "../errors.ts";
import { buildProgress } from "../helper/prepare.ts";
import type { Result } from "../helper/protocol.ts";
import { isPaused } from "../policy/holds.ts";
import type { Terms } from "../policy/settings.ts";
import type { Agent } from "./agent.ts";
import type { Call } from "./call.ts";
import { until } from "./waiting.ts";

export interface Standing {
  provider: string;
  terms: Terms | Failure;
  paused: boolean;
  wary: boolean;
  granted: string[];
  /** Absent while the agent is off, since no helper is started for it. */
  desktop?: (Result<"status"> & { capabilities: Record<string, string> }) | Failure;
}

/** Where a private desktop differs from what its helper says, which takes it for the person's. */
function privateCapabilities({ desktops, lastsOneCall, grants, stranding }: Agent): Record<string, string> {
  const desktop = desktops.private;
  if (!desktop) return {};
  if (desktops.kind === "user") {
    return { "private desktop": 'kept with its apps until you disconnect. "desktop": "private" leads back to it' };
  }
  const unreached = desktops.personUnreached;
  const noCard = grants.wary ? `none. ${stranding}` : "none, so an app needs allowedApps or approval=allow-all.";
  const lasts = lastsOneCall ? "this command ends, so put the whole job in one run_steps" : "you disconnect";
  return {
    desktop: `private (X11). Start apps with activate_app. They see the user's files, and end when ${lasts}`,
    stop: `${unreached ? "" : "Ctrl+Alt+Shift+. on the person's desktop, "}\`halohand stop\`, or the panel`,
    card: unreached ? `${noCard} ${unreached.message}` : "on the person's desktop",
    ...(!lastsOneCall && { "to start an app there from a shell": `${desktop.shell} COMMAND` }),
  };
}

const startingMs = 20_000;

export async function standingOf({ agent, signal }: Call): Promise<Standing> {
  const terms = agent.standing;
  const { provider } = agent.profile;
  const standing = {
    provider,
    terms,
    paused: isPaused(),
    wary: agent.grants.wary,
    granted: agent.grants.apps.map(({ id }) => id),
  };
  if (terms instanceof Failure) return standing;
  try {
    const helper = (await until(agent.helper(terms), startingMs, signal))?.value;
    if (!helper)
      throw new Failure("action_timeout", buildProgress() ?? "The helper is still starting", { next: "Call again." });
    const [{ capabilities }, control] = await Promise.all([
      helper.request("hello", {}, { signal }),
      helper.request("status", {}, { signal }),
    ]);
    return { ...standing, desktop: { capabilities: { ...capabilities, ...privateCapabilities(agent) }, ...control } };
  } catch (thrown) {
    return { ...standing, desktop: Failure.from(thrown) };
  }
}
