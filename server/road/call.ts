// One tool call while it runs. Every request to the helper passes through here, and so past the gates again.
import { Failure, hasCode, type Delivery } from "../errors.ts";
import { buildProgress } from "../helper/prepare.ts";
import type { Args, Operation, Result } from "../helper/protocol.ts";
import { sceneOf, type App, type Scene } from "../policy/apps.ts";
import { refuseIfBlocked } from "../policy/blocklist.ts";
import { isPaused } from "../policy/holds.ts";
import type { Terms } from "../policy/settings.ts";
import { quote } from "../view/text.ts";
import type { Agent } from "./agent.ts";
import type { Place } from "./place.ts";
import type { Sight, Tree } from "./sight.ts";
import { until } from "./waiting.ts";

/** Kept back from every wait, for the reading that follows it. */
const reserveMs = 2500;

export class Call {
  readonly arrivedAt = Date.now();
  /** For the audit log: the app of the tool that runs now. */
  app: App | undefined;
  /** Set while an action runs, which look-only forbids. */
  acting = false;
  /** Of the tool that runs now. */
  delivery: Delivery = "none";
  /** Where it has acted, as things stood before, by window. */
  readonly actedIn = new Map<number, Place>();
  /** Whether it was allowed to bring a window forward. */
  foreground = false;
  /** The last thing that it sent used up its time to settle. */
  leftWorking = false;
  /** When it last put text into a field, by `performance.now()`. */
  wroteAt = -Infinity;
  /** It works on the whole screen, which takes `screenTool` and gives way to any input of the person's. */
  wholeScreen = false;
  /** The person has answered a card of this call since it last found the fence open. */
  hasAsked = false;
  /** It holds several steps, and one diff follows them all. */
  batch = false;
  /** A window's tree that can serve the diff too, as nothing has been asked of any app since it was read. */
  lastRead: { sight: Sight; tree: Tree } | undefined;

  private readonly ending = new AbortController();
  private readonly deadline: number;
  private readonly admitted = new Map<string, App>();
  private reviewedTerms: Terms | undefined;
  private deliveredBefore = false;

  constructor(readonly agent: Agent) {
    this.deadline = performance.now() + agent.profile.budgetMs;
  }

  get signal(): AbortSignal {
    return this.ending.signal;
  }

  /** How long the call can still wait for the person or an app. */
  get patienceMs(): number {
    return Math.max(0, this.deadline - reserveMs - performance.now());
  }

  /** Of the whole call, which in a batch is more than its last step. */
  get deliveryInAll(): Delivery {
    return this.delivery === "none" && this.deliveredBefore ? "performed" : this.delivery;
  }

  abort(why: Failure): void {
    this.ending.abort(why);
  }

  /** The gates that need no desktop. Returns the terms that hold right now. */
  gate(): Terms {
    this.signal.throwIfAborted();
    const terms = this.agent.standing;
    if (terms instanceof Failure) throw terms;
    if (isPaused()) throw new Failure("paused", "The person has paused every agent");
    if (this.wholeScreen && !terms.screenTool) {
      throw new Failure("computer_use_disabled", "screenTool is off", { next: "Use the other tools." });
    }
    if (this.acting && terms.lookOnly) throw new Failure("look_only", "lookOnly is on, so this agent can only read");
    for (const app of this.admitted.values()) {
      if (terms !== this.reviewedTerms) refuseIfBlocked(app, terms);
      if (!this.agent.grants.hasAccess(app, terms)) {
        throw new Failure("grant_denied", `Access to ${quote(app.name)} has ended`, {
          next: "Call again to ask for it.",
        });
      }
    }
    this.reviewedTerms = terms;
    return terms;
  }

  /** The app has passed the blocklist and consent, and must go on doing so. */
  admit(app: App): void {
    this.admitted.set(app.key, app);
  }

  /** Has the diff at the end cover this window, from how it first stood. */
  track(place: Place): void {
    if (!this.actedIn.has(place.window.id)) this.actedIn.set(place.window.id, place);
  }

  review(): void {
    try {
      this.gate();
    } catch (thrown) {
      this.abort(Failure.from(thrown));
    }
  }

  async request<Op extends Operation>(op: Op, args: Args<Op> | ((epoch: number) => Args<Op>)): Promise<Result<Op>> {
    if (op !== "windows") this.lastRead = undefined;
    const timeLeft = (): number => this.deadline - performance.now() - 1000;
    const helper = await until(this.agent.helper(this.gate()), timeLeft(), this.signal);
    if (!helper)
      throw new Failure("action_timeout", buildProgress() ?? "The helper is still starting", { next: "Call again." });
    if (timeLeft() <= 0) throw new Failure("action_timeout", "This call has used up its time");
    const given = typeof args === "function" ? args(this.agent.link.epoch) : args;
    return helper.value.request(op, given, { signal: this.signal, timeoutMs: timeLeft() });
  }

  /** Runs a request that sends something to an app, and keeps track of how much arrived. */
  async deliver(sending: Promise<unknown>): Promise<void> {
    try {
      await sending;
      this.delivery = "performed";
      this.deliveredBefore = true;
    } catch (thrown) {
      const reached = Failure.from(thrown).particulars.delivery ?? "none";
      // An action that ends after its first part has only partly happened.
      this.delivery = reached === "none" && this.delivery !== "none" ? "maybe" : reached;
      throw thrown;
    }
  }

  async survey(): Promise<Scene> {
    const wasOpen = this.agent.link.isOpen;
    const listing = await this.request("windows", {}).catch((thrown: unknown) => {
      // The helper may have died since the last request, unnoticed so far.
      if (!wasOpen || !hasCode(thrown, "computer_use_unavailable")) throw thrown;
      return this.request("windows", {});
    });
    const scene = sceneOf(listing);
    const { views, snapshots, lastResultAt } = this.agent;
    snapshots.keepFitting(scene.windows);
    for (const key of lastResultAt.keys()) if (!scene.apps.some((app) => app.key === key)) lastResultAt.delete(key);
    views.dropLongClosed(scene.windows);
    return scene;
  }
}
