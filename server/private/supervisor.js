// Ends a session once its owner closes this process's stdin, which also happens when the owner is killed.
// It is plain JavaScript with no imports of ours, so that Node runs it from the sources as well as from the bundle.
//
// The owner writes `+pid` for each process group that it starts, `-pid` when that group's leader has gone, and
// `=path` for a file outside the folder that has to go too, along with any whose name adds an ending to it.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [folder = "", mark = ""] = process.argv.slice(2);
if (!folder || !mark) throw new Error("Usage: supervisor.js FOLDER MARK");

const graceMs = 500;
/** A process that waits for a dead disk cannot be ended at all. */
const patienceMs = 10_000;

/** @type {Set<string>} */
const groups = new Set();
/** @type {string[]} */
const leftovers = [];

const orders = createInterface({ input: process.stdin });
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => orders.close());
for await (const line of orders) {
  if (line.startsWith("+")) groups.add(line.slice(1));
  if (line.startsWith("-")) groups.delete(line.slice(1));
  if (line.startsWith("=")) leftovers.push(line.slice(1));
}

/**
 * Runs `act` on what may have gone by now, or may be another user's.
 * @template Value
 * @param {() => Value} act
 */
function ifThere(act) {
  try {
    return act();
  } catch (error) {
    if (error instanceof Error && "code" in error && /^(ENOENT|ESRCH|EACCES|EPERM)$/.test(String(error.code)))
      return undefined;
    throw error;
  }
}

/** @param {string} pid */
function describe(pid) {
  const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent = "", group = ""] = fields;
  // With its start, since a pid alone is soon another's.
  return state === "Z" ? [] : [{ pid, parent, group, run: `${pid}@${String(fields[19])}` }];
}

/** @type {Set<string>} */
const known = new Set();

/** A daemon leaves its group but keeps the mark in its environment. A browser writes over that, but keeps its parent. */
function members() {
  const all = readdirSync("/proc").flatMap((pid) => (/^\d+$/.test(pid) && ifThere(() => describe(pid))) || []);
  const found = new Set(
    all.filter(
      ({ pid, group, run }) =>
        known.has(run) ||
        groups.has(group) ||
        ifThere(() => readFileSync(`/proc/${pid}/environ`, "utf8").includes(mark)),
    ),
  );
  for (const { pid, run } of found) {
    known.add(run);
    for (const other of all) if (other.parent === pid || other.group === pid) found.add(other);
  }
  groups.clear();
  return [...found].filter(({ pid }) => ifThere(() => process.kill(Number(pid), 0)));
}

// SIGTERM comes first, so that each can tidy up after itself.
const began = performance.now();
for (let round = 0, left; (left = members()).length > 0 && performance.now() - began < patienceMs; round++) {
  if (round === 0 || performance.now() - began > graceMs) {
    for (const { pid } of left) ifThere(() => process.kill(Number(pid), round === 0 ? "SIGTERM" : "SIGKILL"));
  }
  await sleep(20);
}

for (const path of leftovers) {
  for (const name of ifThere(() => readdirSync(dirname(path))) ?? []) {
    if (`${name}.`.startsWith(`${basename(path)}.`)) ifThere(() => rmSync(join(dirname(path), name)));
  }
}
// A portal mounts the user's real documents in the runtime folder, and Node would go on into them.
process.exit(spawnSync("rm", ["-rf", "--one-file-system", "--", folder], { stdio: "inherit" }).status);
