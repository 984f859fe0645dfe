// settings → app → blocklist → consent, and for an action → control and fence.
import { Failure } from "../errors.ts";
import type { App } from "../policy/apps.ts";
import { refuseIfBlocked, whyBlocked, whyWindowBlocked } from "../policy/blocklist.ts";
import { fenceWaitMs } from "../policy/rules.ts";
import type { Call } from "./call.ts";
import { asksEachAction, obtainAccess } from "./consent.ts";
import { appsShownIn, locate, scopeOf, type Place, type Where } from "./place.ts";

export async function admit(call: Call, where: Where): Promise<Place> {
  for (;;) {
    const place = locate(await call.survey(), where, call.agent);
    call.app ??= place.app;
    const why = whyWindowBlocked(place.app, place.window);
    if (why) throw new Failure("app_blocked", `That window ${why}`);
    if (await pass(call, appsShownIn(place))) return place;
  }
}

/** False if the person had to be asked: the desktop has moved on since, and the caller must look again. */
export async function pass(call: Call, apps: App[]): Promise<boolean> {
  for (const app of apps) refuseIfBlocked(app, call.gate());
  for (const app of apps) {
    if (!(await obtainAccess(call, app))) continue;
    call.hasAsked = true;
    return false;
  }
  for (const app of apps) call.admit(app);
  return true;
}

/** Whether the agent may see this window without anyone being asked. */
export function isOpenTo(call: Call, place: Place): boolean {
  const terms = call.gate();
  const identified = (place.window.embeds ?? []).every((pid) => place.scene.processes.has(pid));
  const open = (app: App): boolean => !whyBlocked(app, terms) && call.agent.grants.hasAccess(app, terms);
  return identified && !whyWindowBlocked(place.app, place.window) && appsShownIn(place).every(open);
}

/** Longer than the helper takes to answer, when it has not waited for the person. */
const noWaitMs = 250;

/** False if it had to wait for quiet, after which the caller must look again. */
export async function takeControl(call: Call, app: App, place?: Place): Promise<boolean> {
  const asked = performance.now();
  const waitMs = Math.min(fenceWaitMs, call.patienceMs);
  const scope = place && scopeOf(place);
  const { fenced } = await call
    .request("control", (epoch) => ({ epoch, in: scope, waitMs, anyInput: call.wholeScreen }))
    .catch((thrown: unknown) => {
      // It was given control before it began to wait.
      if (call.signal.aborted) call.agent.giveUpControl();
      throw thrown;
    });
  call.agent.noteControl({ app, in: scope });
  const waitedMs = performance.now() - asked;
  // To answer a card the person has to use the pointer. The action then waits until they rest, and runs.
  const excused = call.wholeScreen && (call.hasAsked || asksEachAction(call, app)) && waitedMs < waitMs;
  if (fenced && !excused) throw personActive(call, place, `is using ${call.wholeScreen ? "the computer" : "this app"}`);
  call.hasAsked &&= fenced;
  return !fenced && waitedMs < noWaitMs;
}

/** The pixels and the focus that the agent knows of are from before the person last used the app. */
export function refuseIfUsedSince(call: Call, place: Place): void {
  const { app, scene, window } = place;
  const touchedAt = scene.processes.get(window.pid)?.touchedAt ?? 0;
  if (touchedAt > (call.agent.lastResultAt.get(app.key) ?? Infinity)) {
    throw personActive(call, place, "has used this app since your last result");
  }
}

function personActive(call: Call, place: Place | undefined, how: string): Failure {
  // So that the answer shows what the person changed.
  if (place) call.track(place);
  return new Failure("user_active", `The person ${how}, so the action did not run`);
}
