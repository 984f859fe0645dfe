// The road of one action: gates → control and fence → fresh target → act → settle → verify.
import { Failure, hasCode, tolerate } from "../errors.ts";
import { blockerOf, frontWindow, rivalOf } from "../policy/modality.ts";
import { has, walk } from "../view/outline.ts";
import { quote } from "../view/text.ts";
import type { Call } from "./call.ts";
import { approveAction, asksEachAction } from "./consent.ts";
import { admit, refuseIfUsedSince, takeControl } from "./gates.ts";
import { Hand, type Route } from "./hand.ts";
import type { Place, Where } from "./place.ts";
import type { Sight } from "./sight.ts";
import { namesElement, resolveTarget, type Target } from "./target.ts";
import { contentOf, demand, type Expectation } from "./verify.ts";

/** What an action's own lines know of its effect. */
export interface Effect {
  /** It was read back. */
  verified?: boolean;
  /** A window of the app opening or closing is its effect. */
  commands?: boolean;
  /** For the first line. */
  note?: string;
}

export interface Acted extends Effect {
  route: Route;
}

export interface Aim {
  target: Target;
  hand: Hand;
  /** The second target of a drag. */
  destination: Target | undefined;
}

export interface Action {
  where: Where;
  destination?: Where;
  expect?: Expectation & Pick<Where, "element" | "name" | "role">;
  /** It may raise the window and take the person's focus. */
  foreground: boolean;
  /** Without an element, it goes wherever the focus is. */
  followsFocus: boolean;
  /** It is aimed at the window as a whole, so a dialog that blocks the content does not matter. */
  wholeWindow: boolean;
  describe(target: Target, destination: Target | undefined): string;
  run(aim: Aim): Promise<Effect>;
}

export async function act(call: Call, action: Action): Promise<Acted> {
  call.foreground ||= action.foreground;
  const { place, target, destination } = await clearWhenReady(call, action);
  const { sight } = target;
  if (!sight.hasView) await sight.tree().catch(tolerate(action.wholeWindow ? "action_timeout" : "accessibility_error"));
  for (const each of [place, destination?.sight.place]) {
    if (each) call.track(each);
  }

  const hand = new Hand(call, target, action.foreground);
  const effect = await action.run({ target, hand, destination }).catch((thrown: unknown) => {
    // The app rewrote the value into the one that the agent said it expects.
    if (action.expect && !namesElement(action.expect) && hasCode(thrown, "expectation_not_met")) return {};
    throw thrown;
  });
  const chosen =
    action.where.element === undefined && target.node?.name !== action.where.name ? target.node : undefined;
  const acted: Acted = { route: hand.route, ...effect };
  if (chosen && action.where.name !== undefined) {
    acted.note = [`On ${chosen.element.role} ${quote(chosen.name, 80)}.`, acted.note].filter(Boolean).join(" ");
  }
  if (action.expect) {
    await demand(sight, () => readExpected(call, action, target), action.expect);
    acted.verified = true;
    if (namesElement(action.expect)) return acted;
  }
  if (acted.verified && (await mayBeReused(call, target))) {
    const note = "It has another name now, so the app may have reused it for something else.";
    return { ...acted, verified: false, note: [acted.note, note].filter(Boolean).join(" ") };
  }
  return { ...acted, verified: acted.verified || (acted.commands && (await windowsChanged(sight))) };
}

/** What was read back then says nothing of the field or switch that was meant. */
async function mayBeReused({ lastRead }: Call, { element, sight }: Target): Promise<boolean> {
  if (!element?.name || !/^(textbox|checkbox|switch)$/.test(element.role) || element.name === element.value)
    return false;
  const { handle } = element;
  const now =
    (lastRead && [...walk(lastRead.tree.roots)].find((node) => node.element.handle === handle)?.element) ??
    (await sight.inspect(handle, 0).catch(tolerate("element_not_found", "window_not_found")));
  return Boolean(now?.name) && now?.name !== element.name;
}

interface Cleared {
  place: Place;
  target: Target;
  destination: Target | undefined;
}

const readyMs = 500;
/** After a step that left the app at work. */
const workingMs = 10_000;

/** A control is often enabled, and in a batch a dialog is often shown, a moment after the action that causes it. */
async function clearWhenReady(call: Call, action: Action): Promise<Cleared> {
  const expected = call.actedIn.size > 0 && action.where.element === undefined;
  const approved = new Set<string>();
  for (let deadline: number | undefined; ;) {
    const isLast = performance.now() > (deadline ?? Infinity);
    const cleared = await clear(call, action, approved).catch((thrown: unknown) => {
      if (!expected || !hasCode(thrown, "element_not_found") || isLast) throw thrown;
    });
    deadline ??= performance.now() + (call.leftWorking ? Math.min(workingMs, call.patienceMs) : readyMs);
    const { element } = cleared?.target ?? {};
    if (cleared && (!element || !has(element, "disabled") || isLast)) return cleared;
    await call.request("change", { pid: cleared?.place.window.pid, waitMs: 50 });
  }
}

/** Passes the gates, and passes them all again after any wait. */
async function clear(call: Call, action: Action, approved: Set<string>): Promise<Cleared> {
  for (;;) {
    const asking = call.agent.grants.apps.length;
    const place = await admit(call, action.where);
    const other = action.destination && (await admit(call, action.destination));
    if (action.expect?.element !== undefined) await admit(call, { element: action.expect.element });
    if (call.agent.grants.apps.length > asking) continue;

    const aim = async (): Promise<Cleared & { words: string; key: string }> => {
      const target = await resolveTarget(call, place, action.where);
      const destination = other && action.destination && (await resolveTarget(call, other, action.destination));
      const words = action.describe(target, destination);
      const key = [words, place.window.id, target.element?.handle, destination?.element?.handle].join("\n");
      return { place, target, destination, words, key };
    };
    const asked = [place, other].find((each) => each && asksEachAction(call, each.app));
    const proposed = asked && (await aim());
    if (asked && proposed && !approved.has(proposed.key)) {
      await approveAction(call, asked.app, proposed.words);
      approved.add(proposed.key);
      continue;
    }
    const entering = enter(call, action, place, other);
    // To look at one element is quick and leaves no trace, so it need not wait. After a wait it is looked at again.
    const early = action.where.element !== undefined && !other ? aim() : undefined;
    void Promise.allSettled([early]);
    if (!(await entering)) continue;
    const cleared = await (early ?? aim());
    // What is typed would replace what the person has selected.
    if (action.followsFocus && cleared.target.element?.selection) refuseIfUsedSince(call, place);
    if (!asked || approved.has(cleared.key)) return cleared;
  }
}

/** Control and the fence. False after a wait. */
async function enter(call: Call, action: Action, place: Place, other: Place | undefined): Promise<boolean> {
  const ends = [
    ...(other && action.destination ? [{ place: other, where: action.destination }] : []),
    { place, where: action.where },
  ];
  for (const end of ends) {
    if (!(await takeControl(call, end.place.app, end.place))) return false;
    const blind = end.where.snapshot_id !== undefined || (action.followsFocus && !namesElement(end.where));
    if (blind) refuseIfUsedSince(call, end.place);
    if (!action.wholeWindow) refuseIfBehindDialog(end.place);
  }
  return true;
}

/** Accessibility would reach behind a modal dialog, where the app expects nothing to happen, and keys would go to it. */
function refuseIfBehindDialog({ app, window }: Place): void {
  const blocker = blockerOf(app, window);
  const dialog = blocker === window ? rivalOf(app, window) : blocker;
  if (!dialog) return;
  const [named, shown] = [
    `The dialog ${quote(dialog.title, 80)}`,
    `get_app_state with window=${String(dialog.id)} shows it`,
  ];
  throw dialog === blocker
    ? new Failure("element_not_clickable", `${named} blocks that window`, {
        next: `Answer the dialog first; ${shown}.`,
      })
    : new Failure("element_not_clickable", `${named} of another window may take that window's input`, {
        next: `Answer it if you opened it, or else ask the person to; ${shown}.`,
      });
}

async function readExpected(call: Call, { expect }: Action, target: Target): Promise<string | undefined> {
  if (expect && namesElement(expect)) {
    const { element, name, role } = expect;
    const { app, window } = target.sight.place;
    const where = element === undefined ? { name, role } : { element };
    // An action can close its window or open a dialog, and a name is looked up in what is in front then.
    const living = { ...app, windows: await target.sight.siblings() };
    const same = living.windows.find(({ id }) => id === window.id);
    const front = same ? blockerOf(living, same) : frontWindow(living);
    if (element === undefined && !front) throw new Failure("window_not_found", "The app has no window left");
    const found = await resolveTarget(
      call,
      await admit(call, element === undefined ? { window: front?.id } : where),
      where,
    );
    return found.element && contentOf(found.sight, found.element.handle);
  }
  const element = target.element ?? (await target.sight.focused());
  return element && contentOf(target.sight, element.handle);
}

async function windowsChanged(sight: Sight): Promise<boolean> {
  const [was, now] = [sight.place.app.windows, await sight.siblings()];
  // An app that has vanished may have crashed.
  return now.length > 0 && (now.length !== was.length || now.some(({ id }) => !was.some((old) => old.id === id)));
}
