// Plays a plan.
import { setTimeout as sleep } from "node:timers/promises";
import { faults } from "./faults.ts";
import { deeds, type Fault, type Step, type Turn } from "./plan.ts";
import type { Action } from "./record.ts";
import type { Seat } from "./seat.ts";
import type { Stage } from "./stage.ts";

export async function play(stage: Stage, { agent, steps, fault, personCopies }: Turn): Promise<void> {
  const seat = stage.seats[agent]!;
  if (personCopies) await stage.personCopies();
  const working = stage.asPerson(() =>
    stage.person.xdotool("mousemove", 100 + 100 * agent, 30, "key", "F9", "sleep", 0.1, "key", "shift+F9"),
  );
  let striking: Promise<void> | undefined;
  for (const [index, step] of steps.entries()) {
    if (fault && index === steps.length >> 2) ({ striking } = await unleash(stage, seat, fault));
    await take(stage, seat, step, striking === undefined);
  }
  await Promise.all([striking, working]);
  await stage.checkpoint(fault?.kind ?? "a turn", fault !== undefined);
  await stage.endTurn();
}

/** Returns when the agent can go on, which may be before the fault is over. */
async function unleash(stage: Stage, seat: Seat, fault: Fault) {
  const app = stage.apps[fault.during.app]!;
  await seat.look(app);
  let carryOn!: () => void;
  const free = new Promise<void>((resolve) => (carryOn = resolve));
  const striking = stage.asPerson(() => faults[fault.kind]({ ...fault, stage, seat, app, carryOn }));
  await Promise.race([free, striking]);
  return { striking };
}

async function take(stage: Stage, seat: Seat, step: Step, undisturbed: boolean): Promise<void> {
  const { churn, bystander } = step;
  const app = [...stage.apps.slice(step.app), ...stage.apps].find(({ away }) => !away)!;
  const change = (facts: object) => app.tell({ do: churn!.how, kind: deeds[step.deed].on, ...facts });
  const other = stage.seats[(stage.seats.indexOf(seat) + (step.flag ? 1 : 2)) % stage.seats.length]!;
  const standBy = async () => {
    if (bystander === "screenshot") await other.call("screenshot", { app: `pid:${app.pid}` });
    else if (bystander) await other.look(app);
    return bystander === "act" && undisturbed ? other.begin(app, { ...step, index: step.index + 1 }).done : undefined;
  };
  let action!: Action;
  let intruding!: Promise<Action | undefined>;
  const call = () => {
    const begun = seat.begin(app, step);
    [action, intruding] = [begun.action, standBy()];
    return begun.done;
  };

  await seat.prepare(app);
  if (churn?.at) {
    const from = app.log.length;
    await seat.hold.during(churn.at, call, async () => {
      await intruding;
      await change({ key: action.key, drawn: true });
      // Some holds come after the action has landed, and try only its verification.
      action.held = app.log[from]?.event === "churn";
    });
  } else if (churn?.afterMs !== undefined) {
    await Promise.all([call(), sleep(churn.afterMs).then(() => change({ key: action.key, racing: true }))]);
  } else {
    if (churn) await change({ index: churn.index });
    await call();
  }
  const intrusion = await intruding;
  // It found control free, and took it.
  if (intrusion && intrusion.outcome !== "busy") await stage.endTurn();
}
