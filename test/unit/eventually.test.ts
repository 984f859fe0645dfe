import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { eventually } from "../../server/road/verify.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const sight = { change: async (waitMs) => void vi.advanceTimersByTime(waitMs) };

/** Each look takes `lookMs`, and tells how things stood as it began. */
async function waitFor(trueFrom, lookMs) {
  const began = performance.now();
  const held = await eventually(sight, 500, async () => {
    const answer = performance.now() - began >= trueFrom;
    vi.advanceTimersByTime(lookMs);
    return answer;
  });
  return { held, took: performance.now() - began };
}

test.each([0, 30, 499, 900])("what holds by the deadline is seen, with looks of %i ms", async (lookMs) => {
  for (const trueFrom of [0, 1, 250, 500]) expect((await waitFor(trueFrom, lookMs)).held).toBe(true);
});

test("what never holds is given up after one look past the deadline", async () => {
  expect(await waitFor(Infinity, 0)).toEqual({ held: false, took: 500 });
  expect(await waitFor(Infinity, 900)).toEqual({ held: false, took: 1800 });
});
