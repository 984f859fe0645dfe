// The desktop and the two contenders that every section shares.
import { once } from "node:events";
import { readlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../scripts/desktop/agent.ts";
import type { App } from "../scripts/desktop/apps.ts";
import type { Desktop } from "../scripts/desktop/desktop.ts";
import { connectHelper } from "../server/helper/connect.ts";
import { rulesFor } from "../server/policy/rules.ts";
import { fixtureScript, startFixture, toolkits, type Toolkit } from "../test/rig/fixture.ts";
import type { Sample } from "./figures.ts";
import { Peer, type TimedReply } from "./peer.ts";
import { rested } from "./usage.ts";

export interface Options {
  rounds: number;
  /** How often a first read, a task or a start is repeated, each of which needs a new process. */
  starts: number;
  calls: number;
  windows: string[];
}

export class Arena {
  #peer: Peer;
  readonly #allowedApps = new Set(toolkits.map(fixtureScript));
  #agent: Agent | undefined;

  constructor(
    readonly desktop: Desktop,
    readonly options: Options,
  ) {
    this.#peer = new Peer(desktop);
  }

  get peer(): Peer {
    return this.#peer;
  }

  /** The peer listens to every app for as long as it runs, which makes GTK 3 report each key and each new row. */
  async withoutPeer(work: () => Promise<void>): Promise<void> {
    const ended = once(this.#peer.child, "exit");
    this.#peer.child.kill();
    await ended;
    try {
      await work();
    } finally {
      this.#peer = new Peer(this.desktop);
      await this.#peer.call("list_windows");
    }
  }

  get agent(): Agent {
    if (!this.#agent) throw new Error("No agent is connected");
    return this.#agent;
  }

  /** Every safety rule is on, and the apps are ones that the person has allowed for good. */
  get settings() {
    return { approval: "ask", allowedApps: [...this.#allowedApps], allowTerminals: false };
  }

  /** Replaces the agent with one that has no control and no stop behind it, and makes sure that the helper runs. */
  async reconnect(): Promise<void> {
    const next = await Agent.connect(this.desktop, { settings: this.settings });
    await next.ok("list_apps");
    await this.#agent?.close();
    this.#agent = next;
  }

  async helperPid(): Promise<number> {
    const helper = await connectHelper(this.desktop.env);
    const { pid } = await helper.request("hello", {});
    helper.close();
    return pid;
  }

  /** Allows an app that is starting, and waits until it has. */
  async admit<Running extends App>(starting: Promise<Running>, patienceMs = 4000): Promise<Running> {
    const app = await starting;
    const known = this.#allowedApps.size;
    if (this.#allowedApps.add(readlinkSync(`/proc/${app.pid}/exe`)).size > known) this.agent.configure(this.settings);
    await rested(app.pid, patienceMs);
    return app;
  }

  /** A form whose rows all show, so that neither contender is charged for what is scrolled away. */
  form(toolkit: Toolkit, title = "Form") {
    return this.admit(startFixture(this.desktop, toolkit, { title, rows: 10 }));
  }

  /** A call to halohand, timed at the MCP client. */
  async call(tool: string, args: Record<string, unknown> = {}): Promise<TimedReply> {
    const start = performance.now();
    const { text, isError, images } = await this.agent.call(tool, args);
    const ms = performance.now() - start;
    if (isError && !text.startsWith("cancelled")) console.error(`${tool}: ${text.slice(0, 300)}`);
    return { ms, text, isError, images: images.length };
  }

  /** Waits out the fence, after input that was not halohand's. */
  quiet(): Promise<void> {
    return sleep(rulesFor({ escapeStops: true }).fenceMs);
  }

  async close(): Promise<void> {
    await this.#agent?.close();
    this.peer.close();
  }
}

export const sample = (replies: TimedReply[], right: boolean): Sample => ({
  ms: replies.reduce((total, { ms }) => total + ms, 0),
  characters: replies.reduce((total, { text }) => total + text.length, 0),
  right: right && !replies.some(({ isError }) => isError),
});

/** Runs the two in turn, and changes who goes first in each round. */
export async function interleave<T>(
  rounds: number,
  ours: (round: number) => Promise<T>,
  theirs: (round: number) => Promise<T>,
) {
  const results: [T[], T[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 ? ([1, 0] as const) : ([0, 1] as const))
      results[side].push(await (side ? theirs : ours)(round));
  }
  return results;
}

/** Whether a wait for the app's own state ended in time. */
export const comes = (waiting: Promise<unknown>) =>
  waiting.then(
    () => true,
    (error: unknown) => {
      console.error(String(error).slice(0, 200));
      return false;
    },
  );
