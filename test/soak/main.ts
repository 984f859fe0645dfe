// `npm run soak`. docs/soak.md says what it does and how it judges.
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Desktop } from "../../scripts/desktop/desktop.ts";
import { runtimeFolder } from "../../server/files.ts";
import { growthOf, invariants, judge } from "./judge.ts";
import { calmFrom, faultKinds, planOf } from "./plan.ts";
import { screen, Stage } from "./stage.ts";
import { play } from "./turns.ts";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    actions: { type: "string", default: "200" },
    race: { type: "boolean", default: false },
    keep: { type: "boolean", default: false },
  },
});
const [seed, actions] = [Number(values.seed), Number(values.actions)];
if (!Number.isInteger(seed) || !Number.isInteger(actions) || actions < 2 * faultKinds.length) {
  console.error(
    `Usage: npm run soak -- [--seed N] [--actions N] [--race] [--keep], with at least ${2 * faultKinds.length} actions`,
  );
  process.exit(2);
}

const plan = planOf(seed, actions, values.race);
const began = performance.now();
const seconds = () => ((performance.now() - began) / 1000).toFixed(0);
const desktop = await Desktop.start({ size: screen });
const stage = new Stage(desktop);
const { record } = stage;
const struck: string[] = [];
let broke: unknown;
try {
  await stage.start();
  for (const [index, turn] of plan.entries()) {
    await play(stage, turn);
    if (record.crashes.length > 0) break;
    if (turn.fault) struck.push(turn.fault.kind);
    if (index >= plan.length * calmFrom && index % Math.ceil(plan.length / 60) === 0) await stage.sampleMemory();
    if (index % 50 === 49) console.error(`${record.actions.length} actions in ${seconds()} s`);
  }
  await stage.finish();
} catch (error) {
  broke = error;
}

const { violations, landed, overtakenMs } = judge(record);
const tally = (names: string[]) =>
  [...new Set(names)]
    .map((name) => ({ name, count: names.filter((each) => each === name).length }))
    .sort((a, b) => b.count - a.count)
    .map(({ name, count }) => `${name} ${count}`)
    .join(", ");
const churns = Object.values(record.logs).flatMap((log) => log.filter(({ event }) => event === "churn"));
const memory = growthOf(record.samples).map(
  ({ process, from, megabytes, files }) =>
    `${process} ${from.toFixed(1)} MB, grew ${megabytes.toFixed(1)} MB and ${files} files`,
);
const latest = overtakenMs.length > 0 ? `, by ${Math.max(...overtakenMs).toFixed(1)} ms at most` : "";
const inCalls = values.race
  ? `${churns.filter(({ racing }) => racing).length} racing a call, of which ${overtakenMs.length} overtook it${latest}`
  : `${record.actions.filter(({ held }) => held).length} inside a call before it had landed`;
console.log(`Seed ${seed}, ${seconds()} s
actions     ${record.actions.length} attempted, ${landed} landed
answers     ${tally(record.actions.map(({ outcome }) => outcome))}
churn       ${churns.length} changes, ${inCalls}
faults      ${tally(struck)}
memory      ${memory.join("; ")}
violations  ${tally(violations.map(({ invariant }) => invariant)) || "none"}`);
for (const invariant of invariants) {
  const found = violations.filter((violation) => violation.invariant === invariant);
  for (const { detail } of found.slice(0, 5)) console.log(`  ${invariant}: ${detail}`);
}
if (broke) console.error("The soak could not go on.", broke);

const changedInCalls = churns.some(({ racing }) => racing) || record.actions.some(({ held }) => held);
if (!changedInCalls) console.error("No change was made inside a call.");

const failed = broke !== undefined || violations.length > 0 || !changedInCalls;
if (failed || values.keep) {
  const [kept, runtime] = [mkdtempSync(join(tmpdir(), `soak-${seed}-`)), runtimeFolder(desktop.env)];
  const helperLogs = readdirSync(runtime).filter((name) => name.endsWith(".log"));
  writeFileSync(join(kept, "record.json"), JSON.stringify(record));
  writeFileSync(join(kept, "desktop.log"), desktop.log());
  writeFileSync(join(kept, "helper.log"), helperLogs.map((name) => readFileSync(join(runtime, name), "utf8")).join(""));
  await desktop.screenshot(join(kept, "screen.png"));
  console.log(`The record is in ${kept}`);
}
await desktop.stop();
process.exit(failed ? 1 : 0);
