// What `status` tells an agent about itself.
import { Failure } from "../errors.ts";
import { buildProgress } from "../helper/prepare.ts";
import type { Result } from "../helper/protocol.ts";
import { isPaused } from "../policy/holds.ts";
import type { Terms } from "../policy/settings.ts";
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
    return { ...standing, desktop: { capabilities, ...control } };
  } catch (thrown) {
    return { ...standing, desktop: Failure.from(thrown) };
  }
}
