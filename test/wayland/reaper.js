// Ends a throwaway desktop once its owner closes this process's stdin, which also happens when the owner is killed.
// The owner writes `+pid` for each process group that it starts, and `-pid` when that group's leader has gone.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const folder = process.argv[2];
if (!folder) throw new Error("Usage: reaper.js FOLDER");

/** @type {Set<string>} */
const groups = new Set();
for await (const line of createInterface({ input: process.stdin })) {
  if (line.startsWith("+")) groups.add(line.slice(1));
  else groups.delete(line.slice(1));
}

/**
 * Runs `act` on a process that may have ended by now, or may be another user's.
 * @param {() => boolean} act
 */
function ifThere(act) {
  try {
    return act();
  } catch (error) {
    if (error instanceof Error && "code" in error && /^(ENOENT|ESRCH|EACCES|EPERM)$/.test(String(error.code)))
      return false;
    throw error;
  }
}

/**
 * A daemon leaves its group, but keeps the desktop's folder in its environment.
 * @param {string} pid
 */
function belongs(pid) {
  const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
  const [state, , group = ""] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (state === "Z") return false;
  return groups.has(group) || readFileSync(`/proc/${pid}/environ`, "utf8").includes(`=${String(folder)}/`);
}

const members = () => readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && ifThere(() => belongs(pid)));

// SIGTERM comes first so that the X server removes its socket.
for (let round = 0, left; (left = members()).length > 0; round++) {
  if (round === 0 || round > 15) {
    for (const pid of left) ifThere(() => process.kill(Number(pid), round === 0 ? "SIGTERM" : "SIGKILL"));
  }
  await sleep(20);
}
rmSync(folder, { recursive: true, force: true });
