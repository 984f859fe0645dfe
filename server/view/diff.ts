// What changed between two views of a window.
import { printed, type Line } from "./lines.ts";

export interface Change {
  mark: "+" | "-" | "~";
  line: Line;
}

/**
 * Removed lines come first, then added and changed ones in their new order. A removed line stands for the lines
 * under it too, but for those that are listed as changed. A line that has only moved counts as changed.
 */
export function diff(before: Line[], after: Line[]): Change[] {
  const old = new Map(before.map((line, index) => [line.id, { line, index }]));
  const living = new Set(after.map(({ id }) => id));
  const changes: Change[] = [];
  const orphans = new Set<number>();
  let removedDepth = Infinity;
  for (const line of before) {
    if (line.depth > removedDepth) {
      orphans.add(line.id);
    } else {
      removedDepth = living.has(line.id) ? Infinity : line.depth;
      if (!living.has(line.id)) changes.push({ mark: "-", line });
    }
  }
  const unchanged = after.flatMap(({ id, text, depth }) => {
    const was = old.get(id);
    return was?.line.text === text && was.line.depth === depth && !orphans.has(id) ? was.index : [];
  });
  const inPlace = longestRise(unchanged);
  for (const line of after) {
    const was = old.get(line.id);
    if (!was || !inPlace.has(was.index)) changes.push({ mark: was ? "~" : "+", line });
  }
  return changes;
}

/** The most values that are already in rising order. */
function longestRise(values: number[]): Set<number> {
  const tails: number[] = [];
  const previous = new Map<number, number | undefined>();
  for (const value of values) {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle] ?? Infinity) < value) low = middle + 1;
      else high = middle;
    }
    tails[low] = value;
    previous.set(value, tails[low - 1]);
  }
  const rise = new Set<number>();
  for (let value = tails.at(-1); value !== undefined; value = previous.get(value)) rise.add(value);
  return rise;
}

export const printedChange = ({ mark, line }: Change): string => `${mark} ${printed(line)}`;
