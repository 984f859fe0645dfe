// The one road for every call:
// parse → settings → app → blocklist → consent → control and fence → fresh target → act → settle → verify → diff → audit
//
// A tool is handed a `Road` and nothing else, and every method of it passes the gates.
import { Failure, messageOf, type Delivery } from "../errors.ts";
import { limits } from "../limits.ts";
import { findApp, usableWindows, type App } from "../policy/apps.ts";
import { isFurniture, whyBlocked } from "../policy/blocklist.ts";
import { act, type Acted, type Action } from "./action.ts";
import type { Agent } from "./agent.ts";
import { Call } from "./call.ts";
import { admit, isOpenTo } from "./gates.ts";
import { launch, type Launch } from "./launch.ts";
import type { Place, Where } from "./place.ts";
import { failure, success, wantsPicture, type Answer, type Reply } from "./reply.ts";
import { Screen } from "./screen/screen.ts";
import { standingOf, type Standing } from "./standing.ts";
import { resolveTarget, type Target } from "./target.ts";

export interface Tool {
  name: string;
  /** `open` answers also while the agent is off or paused. `batch` holds other tools, which pass their own gates. */
  kind: "open" | "read" | "action" | "batch";
  /** Throws `invalid_argument`, or returns the call ready to run. */
  parse(args: unknown): (road: Road) => Promise<Reply>;
}

export class Road {
  /** How many characters a tool's reply may take. A batch shares them out among its steps. */
  room = limits.resultCharacters - 1000;

  constructor(private readonly call: Call) {}

  get patienceMs(): number {
    return this.call.patienceMs;
  }

  /** How much of the last step reached its app. */
  get delivery(): Delivery {
    return this.call.delivery;
  }

  standing(): Promise<Standing> {
    return standingOf(this.call);
  }

  /** The running apps, with nothing of their windows. */
  async apps(): Promise<{ app: Omit<App, "windows">; windows: number; blocked: string | undefined }[]> {
    const { apps } = await this.call.survey();
    return apps
      .filter((app) => usableWindows(app).length > 0 && !isFurniture(app))
      .map((app) => ({ app, windows: usableWindows(app).length, blocked: whyBlocked(app, this.call.gate()) }));
  }

  /** Whether this agent was ever given the id, as far as it remembers. */
  knows(element: number): boolean {
    return this.call.agent.ids.get(element) !== undefined;
  }

  async isRunning(app: string): Promise<boolean> {
    const found = findApp((await this.call.survey()).apps, app);
    return found !== undefined && usableWindows(found).length > 0;
  }

  /** The windows of the app that `where` names, or without one, of every app that the agent already has access to. */
  async windows(where?: Where): Promise<Place[]> {
    const only = where && (await admit(this.call, where));
    const scene = only?.scene ?? (await this.call.survey());
    return (only ? [only.app] : scene.apps)
      .flatMap((app) => usableWindows(app).map((window) => ({ scene, app, window })))
      .filter((place) => isOpenTo(this.call, place));
  }

  async look(where: Where): Promise<Target> {
    return resolveTarget(this.call, await admit(this.call, where), where);
  }

  act(action: Action): Promise<Acted> {
    return act(this.call, action);
  }

  launch(what: Launch): Promise<Acted> {
    return launch(this.call, what);
  }

  screen(monitor: number | undefined): Screen {
    return new Screen(this.call, monitor);
  }

  wantsPicture(asked: boolean | undefined, thin: boolean): boolean {
    return wantsPicture(this.call, asked, thin);
  }

  /** Returns when a window opens or closes, and after `waitMs` at the latest. */
  async windowsChange(waitMs: number): Promise<void> {
    await this.call.request("change", { waitMs });
  }

  /** Runs one tool, and records it. */
  async step(tool: Tool, args: unknown): Promise<Reply> {
    const { call } = this;
    const { audit, profile } = call.agent;
    call.app = undefined;
    call.delivery = "none";
    call.acting = tool.kind === "action";
    call.batch ||= tool.kind === "batch";
    if (tool.kind === "open") return tool.parse(args)(this);
    openAudit(call.agent);
    let outcome = "ok";
    try {
      call.gate();
      const reply = await tool.parse(args)(this);
      // What was read just before a gate closed stays unseen.
      call.gate();
      if (reply.acted) outcome = reply.acted.verified ? "verified" : "unverified";
      return reply;
    } catch (thrown) {
      outcome = Failure.from(thrown).code;
      throw thrown;
    } finally {
      audit.append({ agent: profile.provider, app: this.appId(), tool: tool.name, outcome });
    }
  }

  private appId(): string | undefined {
    return this.call.app?.id;
  }
}

function openAudit({ audit }: Agent): void {
  try {
    audit.open();
  } catch (thrown) {
    throw new Failure("computer_use_unavailable", `The audit log cannot be written: ${messageOf(thrown)}`, {
      next: `Ask the person to make ${audit.path} writable.`,
    });
  }
}

/** Never throws: every failure is an answer with a code. */
export async function travel(agent: Agent, tool: Tool, args: unknown, cancelled?: AbortSignal): Promise<Answer> {
  const call = new Call(agent);
  const cancel = (): void => {
    call.abort(new Failure("cancelled", "The client cancelled the call"));
  };
  const acts = tool.kind === "action" || tool.kind === "batch";
  const go = async (): Promise<Answer> => {
    try {
      return await success(call, await new Road(call).step(tool, args));
    } catch (thrown) {
      return failure(call, Failure.from(thrown), acts ? call.deliveryInAll : undefined);
    }
  };
  try {
    if (cancelled?.aborted) cancel();
    cancelled?.addEventListener("abort", cancel);
    agent.catchUp();
    agent.calls.add(call);
    return await (acts ? agent.inTurn(go) : go());
  } catch (thrown) {
    return await failure(call, Failure.from(thrown), acts ? "none" : undefined);
  } finally {
    agent.calls.delete(call);
    cancelled?.removeEventListener("abort", cancel);
  }
}
