import type { Point, Rect } from "../helper/shapes.ts";

export const between = (left: number, top: number, right: number, bottom: number): Rect => ({
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
});

export const cornersOf = ({ x, y, width, height }: Rect) => [x, y, x + width, y + height] as const;

export const contains = (rect: Rect, { x, y }: Point): boolean =>
  x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

export const sameRect = (a: Rect, b: Rect): boolean => String(cornersOf(a)) === String(cornersOf(b));

export const grown = ({ x, y, width, height }: Rect, by: number): Rect =>
  between(x - by, y - by, x + width + by, y + height + by);

export const measuredFrom = <Shape extends Point>(origin: Point, shape: Shape): Shape => ({
  ...shape,
  x: shape.x - origin.x,
  y: shape.y - origin.y,
});

const isFilled = ({ width, height }: Rect): boolean => width > 0 && height > 0;

export function overlap(a: Rect, b: Rect): Rect | undefined {
  const [right, bottom] = [Math.min(a.x + a.width, b.x + b.width), Math.min(a.y + a.height, b.y + b.height)];
  const both = between(Math.max(a.x, b.x), Math.max(a.y, b.y), right, bottom);
  return isFilled(both) ? both : undefined;
}

export function around(rects: Rect[]): Rect {
  const side = (index: 0 | 1 | 2 | 3): number[] => rects.map((rect) => cornersOf(rect)[index]);
  return between(Math.min(...side(0)), Math.min(...side(1)), Math.max(...side(2)), Math.max(...side(3)));
}

/** The pieces of `rect` that the cover leaves free. */
export function without(rect: Rect, cover: Rect): Rect[] {
  const hidden = overlap(rect, cover);
  if (!hidden) return [rect];
  const [left, top, right, bottom] = cornersOf(rect);
  const [innerLeft, innerTop, innerRight, innerBottom] = cornersOf(hidden);
  return [
    between(left, top, right, innerTop),
    between(left, innerTop, innerLeft, innerBottom),
    between(innerRight, innerTop, right, innerBottom),
    between(left, innerBottom, right, bottom),
  ].filter(isFilled);
}
