// The lines that an agent last got for each window, which its next diff starts from.
import type { Window } from "../helper/shapes.ts";
import type { Line } from "./lines.ts";

/** A system gives the id of a closed window to the next program that starts. */
const keyOf = ({ id, pid }: Window): string => `${String(id)}:${String(pid)}`;

/** A closed window's view is kept for a while, for the diff that tells of it. */
const closedKept = 20;

export class Views {
  private readonly lines = new Map<string, Line[]>();

  get(window: Window): Line[] | undefined {
    return this.lines.get(keyOf(window));
  }

  set(window: Window, lines: Line[]): void {
    this.lines.set(keyOf(window), lines);
  }

  delete(window: Window): void {
    this.lines.delete(keyOf(window));
  }

  clear(): void {
    this.lines.clear();
  }

  dropLongClosed(open: Window[]): void {
    if (this.lines.size <= closedKept) return;
    const living = new Set(open.map(keyOf));
    const closed = [...this.lines.keys()].filter((key) => !living.has(key));
    for (const key of closed.slice(0, -closedKept)) this.lines.delete(key);
  }
}
