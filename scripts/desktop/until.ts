import { setTimeout as sleep } from "node:timers/promises";

/** Asks `probe` again and again, and gives its first truthy answer. */
export async function until<T>(
  what: string | (() => string),
  probe: () => T | Promise<T>,
  timeoutMs?: number,
): Promise<Exclude<NonNullable<T>, false>>;
export async function until(what: string | (() => string), probe: () => unknown, timeoutMs = 15_000) {
  const deadline = performance.now() + timeoutMs;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 2, 50)) {
    const found = await probe();
    if (found) return found;
    if (performance.now() > deadline) {
      throw new Error(`Waited ${String(timeoutMs)} ms for ${typeof what === "string" ? what : what()}`);
    }
    await sleep(pauseMs);
  }
}
