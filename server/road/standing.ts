// What `status` tells an agent about itself.
import { Failure } from "../errors.ts";
import { isPaused } from "../policy/holds.ts";
import type { Terms } from "../policy/settings.ts";
import type { Call } from "./call.ts";

export interface Standing {
  provider: string;
  terms: Terms | Failure;
  paused: boolean;
  wary: boolean;
  granted: string[];
  /** Absent while the agent is off, since no helper is started for it. */
  desktop?: { capabilities: Record<string, string>; controller?: string; mine: boolean } | Failure;
}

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
    const helper = await agent.helper(terms);
    const [{ capabilities }, control] = await Promise.all([
      helper.request("hello", {}, { signal }),
      helper.request("status", {}, { signal }),
    ]);
    return { ...standing, desktop: { capabilities, ...control } };
  } catch (thrown) {
    return { ...standing, desktop: Failure.from(thrown) };
  }
}
