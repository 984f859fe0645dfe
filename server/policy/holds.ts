// The person's refusals that outlive a process: a pause, and what holds between one `halohand call` and the next.
// Each is an empty file in the runtime folder, so that processes never overwrite one another's.
import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readIfThere, runtimeFolder, shortHash } from "../files.ts";

const mark = (name: string): string => join(runtimeFolder(), name);

/** Asked before every request to the helper, so the folder is checked only the first time. */
let pausedMark: string | undefined;
export const isPaused = (): boolean => existsSync((pausedMark ??= mark("paused")));

export function setPaused(paused: boolean): void {
  if (paused) writeFileSync(mark("paused"), "");
  else rmSync(mark("paused"), { force: true });
}

const markedAt = (name: string): number => statSync(mark(name), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** When `halohand stop` last ran. It is how an agent that has no helper just then learns of it. */
export const lastStopOfAll = (): number => markedAt("stopped");

export function markStopOfAll(): void {
  writeFileSync(mark("stopped"), "");
  fileHolds.add(stopped);
}

/** Differs each time an agent joins a helper. A panel cannot look instead, since each look keeps an idle helper alive. */
export const lastJoin = (): string => readIfThere(mark("joined"))?.toString() ?? "";

export function markJoin(): void {
  writeFileSync(mark("joined"), `${String(process.pid)} ${String(Date.now())}`);
}

/** Remembers that the person refused something, for as long as that holds. */
export interface Holds {
  add(what: string): void;
  has(what: string): boolean;
}

/** What is held after a stop. Anything else that is held is a denied app's key. */
export const stopped = "stopped";
export const holdMs = 5 * 60_000;

/** For a connection: a Deny holds five minutes, and a stop for good. */
export function memoryHolds(now: () => number = Date.now): Holds {
  const until = new Map<string, number>();
  return {
    add: (what) => until.set(what, what === stopped ? Infinity : now() + holdMs),
    has: (what) => (until.get(what) ?? 0) > now(),
  };
}

/** For the command line: both hold five minutes. */
export const fileHolds: Holds = {
  add(what) {
    writeFileSync(mark(`hold-${shortHash(what)}`), "");
  },
  has: (what) => markedAt(`hold-${shortHash(what)}`) + holdMs > Date.now(),
};
