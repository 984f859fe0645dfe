// The images that an agent has been shown, so that it can point into them.
import { randomBytes } from "node:crypto";
import { Failure } from "../errors.ts";
import type { Point, Rect, Window } from "../helper/shapes.ts";

export interface Snapshot {
  window: Window;
  /** What the image shows, in the window's coordinates. */
  area: Rect;
  width: number;
  height: number;
  takenAt: number;
}

const lifeMs = 120_000;

export class Snapshots {
  private readonly live = new Map<string, Snapshot>();
  private clearedAt = -Infinity;

  constructor(private readonly now: () => number = Date.now) {}

  add(snapshot: Omit<Snapshot, "takenAt">): string {
    for (const [id, { takenAt }] of this.live) if (this.now() - takenAt > lifeMs) this.live.delete(id);
    const id = `s${randomBytes(4).toString("hex")}`;
    this.live.set(id, { ...snapshot, takenAt: this.now() });
    return id;
  }

  get(id: string): Snapshot {
    const snapshot = this.live.get(id);
    if (snapshot && this.now() - snapshot.takenAt <= lifeMs) return snapshot;
    throw new Failure(
      "window_stale",
      "That snapshot is unknown, over two minutes old, or from before a stop or a resize",
    );
  }

  /** Ends the snapshots of windows that no longer have the size they had. */
  keepFitting(windows: Window[]): void {
    for (const [id, { window }] of this.live) {
      const now = windows.find((each) => each.id === window.id && each.pid === window.pid)?.bounds;
      if (now?.width !== window.bounds.width || now.height !== window.bounds.height) this.live.delete(id);
    }
  }

  /** Whether an image from that time can still be pointed into. */
  stillHolds(takenAt: number): boolean {
    return takenAt > this.clearedAt && this.now() - takenAt <= lifeMs;
  }

  clear(): void {
    this.clearedAt = this.now();
    this.live.clear();
  }
}

/** The window's point under the middle of that pixel. */
export function pointIn({ area, width, height }: Snapshot, { x, y }: Point): Point {
  if (x < 0 || y < 0 || x >= width || y >= height) {
    throw new Failure("invalid_argument", `That point is outside the ${String(width)}x${String(height)} image`);
  }
  return {
    x: area.x + Math.floor(((Math.floor(x) + 0.5) * area.width) / width),
    y: area.y + Math.floor(((Math.floor(y) + 0.5) * area.height) / height),
  };
}

export function regionIn(snapshot: Snapshot, region: Rect): Rect {
  const { area, width, height } = snapshot;
  pointIn(snapshot, region);
  const [scaleX, scaleY] = [area.width / width, area.height / height];
  const [x, y] = [Math.floor(region.x * scaleX), Math.floor(region.y * scaleY)];
  return {
    x: area.x + x,
    y: area.y + y,
    width: Math.min(Math.ceil((region.x + region.width) * scaleX), area.width) - x,
    height: Math.min(Math.ceil((region.y + region.height) * scaleY), area.height) - y,
  };
}

export const middleOf = ({ x, y, width, height }: Rect): Point => ({ x: x + (width >> 1), y: y + (height >> 1) });
