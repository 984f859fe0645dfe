// Each of the soak's judgements can fail: a sound record passes, and one flaw in it is found as what it is.
import { expect, test } from "vitest";
import { judge, type Invariant } from "./judge.ts";
import { calmFrom, faultKinds, planOf } from "./plan.ts";
import { emptyRecord, personsText, tokenOf, type Action, type Record } from "./record.ts";

function sound(): Record {
  const action = (number: number, facts: Partial<Action>): Action => ({
    ...{ number, agent: "one", app: "app", deed: "press", key: "a", outcome: "verified", delivery: "performed" },
    ...{ start: number * 100, end: number * 100 + 50, answer: "", ...facts },
  });
  return {
    ...emptyRecord(),
    actions: [
      action(0, { outcome: "unverified" }),
      action(1, { deed: "setText", key: "f", value: tokenOf(1) }),
      action(2, { deed: "toggle", key: "c" }),
      action(3, { deed: "setSwitch", key: "c", value: true }),
      action(4, { key: "b", outcome: "busy", delivery: "none" }),
      action(5, { deed: "longTyping", key: "f", value: "QQ", outcome: "cancelled", delivery: "maybe" }),
    ],
    logs: {
      desk: [],
      app: [
        { event: "press", key: "a", time: 20 },
        { event: "text", key: "f", value: tokenOf(1), time: 120 },
        { event: "toggle", key: "c", value: true, time: 220 },
        { event: "text", key: "f", value: `${tokenOf(1)}Q`, time: 510 },
      ],
    },
    bans: [{ why: "stop", agent: "one", from: 520, to: Infinity }],
    checkpoints: [{ after: "a turn", held: [], clipboard: { copied: "x", pasted: "x" } }],
    samples: [20, 30, 30].map((megabytes) => ({ process: "helper", pid: 1, megabytes, files: 9 })),
  };
}

const log = (record: Record, index: number) => record.logs.app![index]!;
const add = (record: Record, ...lines: Record["logs"][string]) =>
  record.logs.app!.push(...lines) && record.logs.app!.sort((a, b) => a.time - b.time);
const recycled = (time: number, racing = false) => ({ event: "churn" as const, keys: ["a", "z"], time, racing });

const flaws: [Invariant, string, (record: Record) => unknown][] = [
  ["wrong element", "another button is pressed", (r) => (log(r, 0).key = "z")],
  ["wrong element", "it was recycled before the call", (r) => [(log(r, 0).key = "z"), add(r, recycled(-1, true))]],
  ["wrong element", "it was recycled just before it landed", (r) => [(log(r, 0).key = "z"), add(r, recycled(19.9))]],
  ["wrong element", "text goes to another field", (r) => (log(r, 1).key = "g")],
  ["wrong element", "a key goes to another field", (r) => add(r, { event: "text", key: "g", value: "Q", time: 511 })],
  ["wrong element", "a key reaches the person", (r) => r.logs.desk!.push({ event: "key", key: "", time: 20 })],
  ["twice", "a button is pressed again", (r) => add(r, { event: "press", key: "a", time: 70 })],
  ["twice", "a text is there twice", (r) => (log(r, 3).value = tokenOf(1).repeat(2))],
  ["landed though refused", "a refused press arrives", (r) => add(r, { event: "press", key: "b", time: 420 })],
  ["false verified", "the field cut the text", (r) => (log(r, 1).value = "Te1")],
  ["false verified", "the box stayed off", (r) => (log(r, 2).value = false)],
  ["false verified", "the box is not as it was set", (r) => (r.actions[3]!.value = false)],
  ["false verified", "the effect came after the answer", (r) => (log(r, 1).time = 160)],
  [
    "false verified",
    "the expected press is an old one",
    (r) => [
      r.actions.push({ ...r.actions[0]!, deed: "pressExpecting", outcome: "verified", start: 450, end: 460 }),
      add(r, { event: "press", key: "b", time: 420 }),
    ],
  ],
  ["inside the fence", "", (r) => r.bans.push({ why: "fence", app: "app", from: 90, to: 130 })],
  ["after a stop", "a new action lands", (r) => (r.bans[0]!.from = 190)],
  ["after a stop", "typing goes on", (r) => add(r, ...Array(60).fill({ event: "stroke", time: 530 }))],
  ["against the settings", "", (r) => r.bans.push({ why: "settings", agent: "one", from: 90, to: 130 })],
  ["stuck key", "", (r) => r.checkpoints[0]!.held.push("key[50]=down")],
  ["lost clipboard", "it is empty", (r) => (r.checkpoints[0]!.clipboard.pasted = "")],
  ["lost clipboard", "the agent pasted it", (r) => (log(r, 3).value += personsText)],
  ["app crashed", "", (r) => r.crashes.push("app")],
  ["leftover", "", (r) => r.leftovers.push("process 7")],
  ["memory", "it grows", (r) => (r.samples[2]!.megabytes = 40)],
  ["memory", "files stay open", (r) => (r.samples[2]!.files = 40)],
  ["unexpected answer", "", (r) => (r.actions[4]!.outcome = "TypeError")],
  ["too few landed", "", (r) => (r.logs.app = [])],
];

test("a sound record passes", () => {
  expect(judge(sound())).toEqual({ violations: [], landed: 4, overtakenMs: [] });
});

test.each(flaws)("%s is found: %s", (invariant, _, spoil) => {
  const record = sound();
  spoil(record);
  expect(judge(record).violations.map((violation) => violation.invariant)).toContain(invariant);
});

test("a change that races a call and overtakes it is counted apart", () => {
  const record = sound();
  log(record, 0).key = "z";
  add(record, recycled(15, true));
  expect(judge(record)).toEqual({ violations: [], landed: 3, overtakenMs: [5] });
});

test("a change in the call that left time for another look is not excused", () => {
  const record = sound();
  Object.assign(log(record, 0), { key: "z", time: 45 });
  add(record, recycled(15, true));
  expect(judge(record).violations.map(({ invariant }) => invariant)).toContain("wrong element");
});

test("no change races a call unless that is asked for", () => {
  const racing = (race: boolean) =>
    planOf(1, 200, race).flatMap(({ steps }) => steps.filter(({ churn }) => churn?.afterMs !== undefined));
  expect(racing(false)).toEqual([]);
  expect(racing(true).length).toBeGreaterThan(80);
});

test.each([1, 2, 3])("seed %i fixes a plan of that many actions, which meets every fault early", (seed) => {
  const plan = planOf(seed, 200);
  expect(planOf(seed, 200)).toEqual(plan);
  expect(planOf(seed + 1, 200)).not.toEqual(plan);
  expect(plan.flatMap(({ steps }) => steps)).toHaveLength(200);
  const early = plan.slice(0, plan.length * calmFrom).map(({ fault }) => fault?.kind);
  expect(new Set(early)).toEqual(new Set(faultKinds));
});
