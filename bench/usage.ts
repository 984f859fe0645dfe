// What processes cost, from /proc.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { tolerate } from "../server/errors.ts";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** The numbers in a file of each thread, and none of a thread or a process that has just ended. */
function perThread(pid: number, file: string): number[][] {
  try {
    return readdirSync(`/proc/${pid}/task`).map((task) =>
      readFileSync(`/proc/${pid}/task/${task}/${file}`, "utf8").split(/\s+/).filter(Boolean).map(Number),
    );
  } catch (error) {
    tolerate("ENOENT", "ESRCH")(error);
    return [];
  }
}

const withDescendants = (pids: number[]): number[] =>
  pids.flatMap((pid) => [pid, ...withDescendants(perThread(pid, "children").flat())]);
const family = (pids: number[]) => [...new Set(withDescendants(pids))];

/** The resident memory of these processes and their descendants. */
export const megabytes = (...pids: number[]) =>
  sum(family(pids).map((pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0))) /
  1024;

/** The first figure is the time on a core, and the second the time spent waiting for one. */
const scheduledMs = (pids: number[], figures: 1 | 2) =>
  sum(family(pids).flatMap((pid) => perThread(pid, "schedstat").flatMap((all) => all.slice(0, figures)))) / 1e6;
const cpuMs = (pids: number[]) => scheduledMs(pids, 1);

/** With the CPU time that the app spends during the work, which hardly depends on what else is running. */
export async function withAppTime<T>(pid: number, work: () => Promise<T>): Promise<T & { appMs: number }> {
  const before = cpuMs([pid]);
  const result = await work();
  return { ...result, appMs: cpuMs([pid]) - before };
}

/** The share of one core that they use over the next `ms`, in percent. */
export async function cpuPercent(ms: number, ...pids: number[]): Promise<number> {
  const before = cpuMs(pids);
  await sleep(ms);
  return ((cpuMs(pids) - before) / ms) * 100;
}

/** Waits until an app has finished starting. One that animates never rests, and gets `patienceMs`. */
export async function rested(pid: number, patienceMs: number): Promise<void> {
  for (let round = 0, calm = 0; round < patienceMs / 200 && calm < 2; round++) {
    // On a busy machine, an app that has much to do may get little of a core.
    const before = scheduledMs([pid], 2);
    await sleep(200);
    calm = Math.abs(scheduledMs([pid], 2) - before) < 30 ? calm + 1 : 0;
  }
}
