// Holds what the agents were told against what the apps logged.
import { errorCodes } from "../../server/errors.ts";
import { personsText, tokens, type Action, type Line, type Record, type Sample } from "./record.ts";

export const invariants = [
  "wrong element",
  "twice",
  "landed though refused",
  "false verified",
  "inside the fence",
  "after a stop",
  "against the settings",
  "stuck key",
  "lost clipboard",
  "app crashed",
  "leftover",
  "memory",
  "unexpected answer",
  "too few landed",
] as const;
export type Invariant = (typeof invariants)[number];

export interface Verdict {
  violations: { invariant: Invariant; detail: string }[];
  landed: number;
  /** Only with `--race`. For each action that an app's change overtook: how long before it landed that was. */
  overtakenMs: number[];
}

/** An app that is running has taken an action this long after its answer, under any load. */
const lateMs = 10_000;
/** One burst of keys can be on its way when the person steps in. */
const strokesInFlight = 50;
/** From the last look at a control until the app has the action, on a busy machine. */
const overtakingMs = 25;
const leastLanded = 0.5;
const allowance = { helper: { megabytes: 6, files: 12 }, server: { megabytes: 6, files: 6 } };

const eventOf = ({ deed }: Action): Line["event"] =>
  deed.startsWith("press") ? "press" : deed === "key" ? "key" : /^(toggle|setSwitch)$/.test(deed) ? "toggle" : "text";
const told = ({ number, agent, deed, key, answer }: Action) =>
  `action ${number} (${agent}: ${deed} on ${key}) answered ${JSON.stringify(answer.slice(0, 240))}`;

export function judge(record: Record): Verdict {
  const verdict: Verdict = { violations: [], landed: 0, overtakenMs: [] };
  const fail = (invariant: Invariant, detail: string) => verdict.violations.push({ invariant, detail });
  const landings = new Map<Action, Line>();
  for (const app of Object.keys(record.logs)) attribute(record, app, landings, verdict, fail);
  verdict.landed = [...landings].filter(([action, line]) => action.key === line.key).length;

  for (const action of record.actions) {
    if (action.outcome === "verified" && !isTrue(action, landings.get(action), record.logs[action.app] ?? [])) {
      fail("false verified", told(action));
    }
    const known = ["verified", "unverified", "lost", ...errorCodes].includes(action.outcome);
    if (!known || action.outcome === "protocol_error" || /unexpected/i.test(action.answer)) {
      fail("unexpected answer", told(action));
    }
  }
  judgeBans(record, landings, fail);
  for (const { after, held, clipboard } of record.checkpoints) {
    if (held.length > 0) fail("stuck key", `${held.join(", ")} after ${after}`);
    if (clipboard.pasted !== clipboard.copied) fail("lost clipboard", `${JSON.stringify(clipboard)} after ${after}`);
  }
  for (const app of record.crashes) fail("app crashed", app);
  for (const leftover of record.leftovers) fail("leftover", leftover);
  for (const { process, megabytes, files } of growthOf(record.samples)) {
    if (megabytes > allowance[process].megabytes || files > allowance[process].files) {
      fail("memory", `the ${process} grew by ${megabytes.toFixed(1)} MB and ${files} open files`);
    }
  }
  if (verdict.landed < record.actions.length * leastLanded || verdict.landed === 0) {
    fail("too few landed", `${verdict.landed} of ${record.actions.length}`);
  }
  return verdict;
}

type Fail = (invariant: Invariant, detail: string) => unknown;

/** Gives each effect in an app's log to the one action that explains it. */
function attribute(record: Record, app: string, landings: Map<Action, Line>, verdict: Verdict, fail: Fail) {
  const log = record.logs[app] ?? [];
  const actions = record.actions.filter((action) => action.app === app);
  const byToken = new Map(record.actions.map((action) => [action.value, action]));
  const races = log.filter(({ racing }) => racing);
  const stalls = record.stalls.filter((stall) => stall.app === app);
  const lastChance = ({ end }: Action) =>
    (stalls.find(({ from, to }) => from < end + lateMs && to > end)?.to ?? end) + lateMs;

  /** No system lets a check and an act be one step, so a change between the two cannot be seen in time. */
  const overtaking = ({ key, start }: Action, line: Line) =>
    races.find(
      ({ time, keys }) => time > Math.max(start, line.time - overtakingMs) && time <= line.time && keys?.includes(key),
    );
  const land = (action: Action, line: Line) => {
    const where = `${JSON.stringify(line).slice(0, 200)} in ${app}; ${told(action)}`;
    const churn = action.key === line.key ? undefined : overtaking(action, line);
    if (landings.has(action)) return fail("twice", where);
    landings.set(action, line);
    if (action.delivery === "none") fail("landed though refused", where);
    if (churn) verdict.overtakenMs.push(line.time - churn.time);
    else if (action.key !== line.key) fail("wrong element", where);
  };

  const held = new Map<string | undefined, string[]>();
  for (const line of log) {
    if (!/^(press|toggle|key|text)$/.test(line.event)) continue;
    const open = actions
      .filter((action) => action.start <= line.time && eventOf(action) === line.event)
      .filter((action) => line.time <= lastChance(action))
      .reverse();
    const sent = open.filter(({ delivery }) => delivery !== "none");
    const aimed = (action: Action) => action.key === line.key;
    if (line.event === "text") {
      const text = String(line.value);
      const before = [...(held.get(line.key) ?? [])];
      held.set(
        line.key,
        (text.match(tokens) ?? []).filter((token) => byToken.has(token)),
      );
      const fresh = held
        .get(line.key)!
        .filter((token) => !before.includes(token) || !before.splice(before.indexOf(token), 1));
      for (const token of fresh) land(byToken.get(token)!, line);
      if (text.includes(personsText)) fail("lost clipboard", `the person's clipboard was pasted in ${app}`);
      const typing = sent.find((action) => action.deed === "longTyping" && aimed(action));
      if (typing && !landings.has(typing) && text.includes("Q")) landings.set(typing, line);
      if (fresh.length > 0 || sent.some((action) => aimed(action) || overtaking(action, line))) continue;
    }
    // An action that is known to have arrived comes before one that only may have.
    const waiting = sent.filter((action) => !landings.has(action) && !isNeedless(action, line));
    const running = (action: Action) => line.time <= action.end;
    const action =
      waiting.findLast((each) => aimed(each) && each.outcome === "unverified") ??
      waiting.find((each) => aimed(each) && running(each)) ??
      waiting.find((each) => aimed(each) && each.outcome !== "verified") ??
      waiting.find((each) => overtaking(each, line)) ??
      open.find((each) => running(each) && aimed(each)) ??
      waiting.find(running) ??
      open.find(aimed);
    if (action) land(action, line);
    else fail("wrong element", `${JSON.stringify(line).slice(0, 200)} in ${app}, which no action meant`);
  }
}

/** A switch that was found as wanted was not pressed. */
const isNeedless = (action: Action, line: Line) =>
  action.deed === "setSwitch" && action.outcome === "verified" && line.value !== action.value;

const isPress = ({ event }: Line) => event === "press";

/** `verified` says that the effect was there to be read before the answer. */
function isTrue(action: Action, landing: Line | undefined, log: Line[]): boolean {
  const { deed, key, value, start, end } = action;
  const earlier = (time: number) => log.findLast((line) => line.key === key && line.time < time)?.value;
  const during = log.filter((line) => line.key === key && line.time >= start && line.time <= end);
  switch (deed) {
    case "setSwitch":
      return [earlier(start) ?? false, ...during.map((line) => line.value)].includes(value);
    case "toggle":
      return during.some((line) => line.value !== (earlier(line.time) ?? false));
    case "setText":
      return during.some((line) => line.value === value);
    case "longTyping":
      return during.some((line) => String(line.value).includes(String(value)));
    case "pressExpecting":
      // What is expected is the status line, which names the latest press.
      return [log.findLast((line) => isPress(line) && line.time < start), ...during.filter(isPress)].some(
        (line) => line?.key === key,
      );
    default:
      return landing?.key === key && landing.time <= end;
  }
}

function judgeBans({ bans, logs }: Record, landings: Map<Action, Line>, fail: Fail) {
  const names = { fence: "inside the fence", stop: "after a stop", pause: "after a stop" } as const;
  for (const ban of bans) {
    const invariant = ban.why === "settings" ? "against the settings" : names[ban.why];
    for (const [action, line] of landings) {
      if ((ban.agent ?? action.agent) !== action.agent || (ban.app ?? action.app) !== action.app) continue;
      if (action.start > ban.from && line.time < ban.to) {
        fail(invariant, `${(line.time - ban.from).toFixed(0)} ms in, ${told(action)}`);
      }
      // A server learns of an edit when the system tells it, and nothing bounds how late that is.
      if (action.deed !== "longTyping" || action.start > ban.from || ban.why === "settings") continue;
      const strokes = logs[action.app]!.filter(
        ({ event, time }) => event === "stroke" && time > ban.from && time < Math.min(ban.to, action.end),
      );
      if (strokes.length > strokesInFlight) fail(invariant, `${strokes.length} more keys; ${told(action)}`);
    }
  }
}

/** For each process, from the middle third of its samples to the last. The first third is its warming up. */
export function growthOf(samples: Sample[]): (Sample & { from: number })[] {
  return [...new Set(samples.map(({ pid }) => pid))].flatMap((pid) => {
    const own = samples.filter((sample) => sample.pid === pid);
    const third = Math.floor(own.length / 3);
    if (third === 0) return [];
    const least = (part: Sample[], of: "megabytes" | "files") => Math.min(...part.map((sample) => sample[of]));
    const [middle, last] = [own.slice(third, -third), own.slice(-third)];
    const grown = (of: "megabytes" | "files") => least(last, of) - least(middle, of);
    return { ...own[0]!, from: least(middle, "megabytes"), megabytes: grown("megabytes"), files: grown("files") };
  });
}
