// The thresholds that every helper applies.
import type { Rules } from "../helper/protocol.ts";
import type { Terms } from "./settings.ts";

export const idleReleaseMs = 60_000;
export const fenceWaitMs = 20_000;

export function rulesFor({ escapeStops }: Pick<Terms, "escapeStops">): Rules {
  return {
    idleReleaseMs,
    fenceMs: 3000,
    cardArmMs: 500,
    hungMs: 2500,
    escapeStops,
    shake: { reversals: 5, windowMs: 800, minStroke: 80, straightness: 0.85 },
  };
}
