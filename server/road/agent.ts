// One MCP connection: what it may do, what it has seen, and how it is stopped.
import { Failure } from "../errors.ts";
import { settingsPath } from "../files.ts";
import type { HelperClient } from "../helper/client.ts";
import type { Interruption } from "../helper/protocol.ts";
import type { App } from "../policy/apps.ts";
import { AuditLog } from "../policy/audit.ts";
import { whyBlocked } from "../policy/blocklist.ts";
import { Grants } from "../policy/grants.ts";
import { holdMs, lastStopOfAll, type Holds } from "../policy/holds.ts";
import { idleReleaseMs, rulesFor } from "../policy/rules.ts";
import { SettingsFile } from "../policy/settings-file.ts";
import type { Provider, Terms } from "../policy/settings.ts";
import { ElementIds } from "../view/ids.ts";
import { Snapshots } from "../view/snapshots.ts";
import { Views } from "../view/views.ts";
import { Cards } from "./cards.ts";
import { Desktops } from "./desktops.ts";
import type { Link } from "./link.ts";
import { Oversight } from "./oversight.ts";
import type { Scope } from "./place.ts";

export interface Profile {
  provider: Provider;
  /** What the person sees on the card and the pointer. */
  label: string;
  /** How long a call may take before its client gives up. */
  budgetMs: number;
}

export interface Memory {
  holds: Holds;
  nextId: () => number;
  /** It goes on from earlier processes, so that a stop shortly before its start holds for it too. */
  continues: boolean;
}

export interface Control {
  app: App;
  in?: Scope;
}

interface Running {
  abort(why: Failure): void;
  /** Ends the call if one of its gates has closed. */
  review(): void;
}

const stopCauses = {
  escape: "pressed Esc",
  shake: "shook the mouse",
  stop_key: "pressed the stop key",
  command: "stopped this agent",
};

const desktopNames = { user: "their own desktop, where the windows are theirs", private: "a private desktop" };

const moved = (to: Terms["desktop"]): Failure =>
  new Failure("cancelled", `The person has moved this agent to ${desktopNames[to]}`, {
    next: "Look again before you act: no window or element from before is there.",
  });

export class Agent {
  readonly settings = new SettingsFile(settingsPath);
  readonly audit = new AuditLog();
  readonly snapshots = new Snapshots();
  readonly oversight = new Oversight(this);
  readonly cards = new Cards(() => {
    this.oversight.report();
  });
  /** It is one `halohand call`. */
  readonly lastsOneCall: boolean;
  readonly grants: Grants;
  readonly ids: ElementIds;
  readonly desktops: Desktops;
  readonly calls = new Set<Running>();
  readonly views = new Views();
  /** When the agent last got a result about each app, on the helper's clock. */
  readonly lastResultAt = new Map<string, number>();
  /** Where it has control. */
  controlled: Control | undefined;
  onSettingsEdited: () => void = () => undefined;

  private readonly unwatch: () => void;
  private readonly startedAt = Date.now();
  private stopHeededAt = lastStopOfAll();
  private lapse: NodeJS.Timeout | undefined;
  /** What became of its desktop, which the next call answers. */
  private untold: Failure | undefined;
  private lastInQueue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly profile: Profile,
    memory: Memory,
  ) {
    this.lastsOneCall = memory.continues;
    this.grants = new Grants(memory.holds);
    this.ids = new ElementIds(memory.nextId);
    this.desktops = new Desktops(profile.label, {
      interrupted: (reason, link) => {
        this.interrupt(reason);
        // The person's helper cannot take control away on another desktop.
        if (link !== this.link) this.giveUpControl();
      },
      joined: (link) => {
        this.oversight.joined(link);
      },
      relayed: (event, link) => {
        this.oversight.hear(event, link);
      },
      lost: (why) => {
        this.untold = this.calls.size === 0 ? why : undefined;
        this.leaveDesktop(why);
      },
      stoppedEarlier: (agoMs) => {
        const concerned = agoMs < (memory.continues ? holdMs : Date.now() - this.startedAt);
        if (concerned && !this.grants.wary) this.grants.stop();
      },
    });
    this.unwatch = this.settings.watch(() => {
      this.review();
    });
  }

  get standing(): Terms | Failure {
    return this.settings.standing(this.profile.provider);
  }

  /** To the desktop that it works on. */
  get link(): Link {
    return this.desktops.working;
  }

  /** What follows from a stop where there is no desktop of the person's, and so no card. */
  get stranding(): string {
    const end = this.lastsOneCall
      ? "for five minutes"
      : "until the person connects it anew, which ends this desktop and whatever is unsaved there";
    return `After a stop every app needs a card, so under any setting this agent can use no app ${end}. Tell them so, and do not go on.`;
  }

  helper(terms: Terms): Promise<HelperClient> {
    this.followDesktopSetting();
    if (terms.desktop !== this.desktops.kind) return Promise.reject(moved(this.desktops.kind));
    const { untold } = this;
    this.untold = undefined;
    if (untold) return Promise.reject(untold);
    return this.desktops.open(rulesFor(terms));
  }

  /** Actions run one at a time, in the order in which they came. */
  inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.lastInQueue.then(work);
    this.lastInQueue = Promise.allSettled([done]).then(() => undefined);
    return done;
  }

  /** The helper has given it control, and takes that back by itself when the agent has been idle. */
  noteControl(control: Control | undefined): void {
    this.controlled = control;
    clearTimeout(this.lapse);
    if (control) this.lapse = setTimeout(this.endTurn.bind(this), idleReleaseMs).unref();
    this.oversight.report();
  }

  endTurn(): void {
    if (this.calls.size === 0) this.giveUpControl();
    else this.noteControl(this.controlled);
  }

  /** The person stops this agent alone. */
  stop(): void {
    this.interrupt("command");
    this.giveUpControl();
  }

  revoke(key: string): void {
    this.grants.revoke((app) => app.key === key);
    this.review();
  }

  /** Takes in, ahead of a call, what no helper or watcher may have told of yet. */
  catchUp(): void {
    this.followDesktopSetting();
    if (lastStopOfAll() > this.stopHeededAt) this.interrupt("command");
  }

  /** Starts the helper ahead of the first call, and gives a running one the current rules. */
  warmUp(): void {
    const terms = this.standing;
    this.followDesktopSetting();
    // Whatever goes wrong here goes wrong again in the next call, which reports it.
    if (!(terms instanceof Failure)) void Promise.allSettled([this.desktops.warmUp(rulesFor(terms))]);
  }

  close(): void {
    this.unwatch();
    for (const call of this.calls) call.abort(new Failure("cancelled", "The client has gone"));
    this.desktops.close();
  }

  private interrupt(reason: Interruption["reason"]): void {
    const isStranded = this.desktops.kind === "private" && this.desktops.personUnreached !== undefined;
    const why =
      reason === "pause"
        ? new Failure("paused", "The person has paused every agent")
        : new Failure("cancelled", `The person ${stopCauses[reason]}`, isStranded ? { next: this.stranding } : {});
    for (const call of this.calls) call.abort(why);
    this.cards.withdraw();
    if (reason !== "pause") {
      this.stopHeededAt = lastStopOfAll();
      this.grants.stop();
      this.snapshots.clear();
    }
    this.noteControl(undefined);
  }

  giveUpControl(): void {
    this.link.release();
    this.noteControl(undefined);
  }

  private followDesktopSetting(): void {
    const terms = this.standing;
    if (terms instanceof Failure || terms.desktop === this.desktops.kind) return;
    this.giveUpControl();
    this.desktops.moveTo(terms.desktop);
    // Each card named the desktop that it was for.
    this.grants.revoke(() => true);
    // An agent that took the person's editor for the one on its private desktop would write over their work.
    // A running call may be too far on to tell it.
    const hadOwn = (this.desktops.private ?? this.untold) !== undefined;
    this.untold = hadOwn && terms.desktop === "user" ? moved("user") : undefined;
    this.leaveDesktop(moved(terms.desktop));
  }

  private leaveDesktop(why: Failure): void {
    for (const call of this.calls) call.abort(why);
    this.cards.withdraw();
    this.snapshots.clear();
    this.lastResultAt.clear();
    this.ids.clear();
    this.views.clear();
    this.noteControl(undefined);
  }

  /** Ends whatever the settings no longer cover. */
  private review(): void {
    this.followDesktopSetting();
    const terms = this.standing;
    const off = terms instanceof Failure;
    const barred = (app: App): boolean => off || whyBlocked(app, terms) !== undefined;
    this.grants.revoke(barred);
    for (const call of this.calls) call.review();
    this.cards.withdraw(barred);
    const app = this.controlled?.app;
    if (app && (off || terms.lookOnly || barred(app) || !this.grants.hasAccess(app, terms))) this.giveUpControl();
    this.oversight.report();
    if (this.desktops.links.some(({ isOpen }) => isOpen)) this.warmUp();
    this.onSettingsEdited();
  }
}
