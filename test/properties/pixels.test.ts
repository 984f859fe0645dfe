import fc from "fast-check";
import { expect, test } from "vitest";
import { pointIn, regionIn } from "../../server/view/snapshots.ts";

const side = fc.integer({ min: 1, max: 8000 });
const origin = fc.integer({ min: -500, max: 500 });
const snapshots = fc
  .tuple(fc.record({ x: origin, y: origin, width: side, height: side }), fc.integer({ min: 10, max: 300 }))
  .map(([area, percent]) => {
    const scaled = (length) => Math.max(1, Math.round((length * percent) / 100));
    return { area, width: scaled(area.width), height: scaled(area.height) };
  });
const axes = [
  ["x", "width"],
  ["y", "height"],
];

test("a point of the window comes back from its pixel, to within that pixel, at any scale", () => {
  const property = fc.property(snapshots, fc.nat(), fc.nat(), (snapshot, across, down) => {
    const { area } = snapshot;
    const offset = { x: across % area.width, y: down % area.height };
    const pixel = Object.fromEntries(
      axes.map(([at, size]) => [at, ((offset[at] + 0.5) * snapshot[size]) / area[size]]),
    );
    const point = pointIn(snapshot, pixel);
    for (const [at, size] of axes) {
      expect(Math.abs(point[at] - area[at] - offset[at])).toBeLessThanOrEqual(
        Math.ceil(area[size] / snapshot[size] / 2),
      );
      expect(point[at] >= area[at] && point[at] < area[at] + area[size]).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a region holds the points of its first and last pixel, and stays inside what the image shows", () => {
  const property = fc.property(snapshots, fc.nat(), fc.nat(), side, side, (snapshot, across, down, width, height) => {
    const asked = { x: across % snapshot.width, y: down % snapshot.height, width, height };
    const last = Object.fromEntries(
      axes.map(([at, size]) => [at, Math.min(asked[at] + asked[size], snapshot[size]) - 1]),
    );
    const region = regionIn(snapshot, asked);
    for (const [at, size] of axes) {
      expect(region[at]).toBeLessThanOrEqual(pointIn(snapshot, asked)[at]);
      expect(region[at] + region[size]).toBeGreaterThan(pointIn(snapshot, last)[at]);
      expect(region[at] + region[size]).toBeLessThanOrEqual(snapshot.area[at] + snapshot.area[size]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
