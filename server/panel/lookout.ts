// Follows every agent of this user, on every desktop, for as long as somebody looks. Otherwise it does nothing.
import { EventEmitter, once } from "node:events";
import { hasCode, messageOf } from "../errors.ts";
import type { HelperClient } from "../helper/client.ts";
import { runningHelpers } from "../helper/connect.ts";
import { lastJoin } from "../policy/holds.ts";
import { counted } from "../view/text.ts";
import { Post } from "./post.ts";
import type { AgentStatus } from "./shapes.ts";

const roundMs = 250;
/** How long an agent's server may take to report. */
const patienceMs = 3000;
/** Longer than an idle helper waits for a client, so that trying again keeps none alive. */
const retryMs = 15_000;

export interface Sighting {
  agent: AgentStatus;
  post: Post;
  /** Its number at that helper. */
  number: number;
}

export class Lookout {
  private readonly news = new EventEmitter().setMaxListeners(0);
  /** By the helper's pid. */
  private readonly posts = new Map<number, Post>();
  private lookers = 0;
  private timer: NodeJS.Timeout | undefined;
  private round: Promise<void> | undefined;
  private searchedAfter: string | undefined;
  private trouble: { words: string; retryAt: number } | undefined;
  private allHeardAt = 0;

  get sightings(): Sighting[] {
    const all = [...this.posts]
      .filter(([, post]) => !post.helper.closed)
      .flatMap(([pid, post]) =>
        [...post.reports]
          .sort(([a], [b]) => a - b)
          .map(([number, report]) => ({ agent: { id: `${String(pid)}-${String(number)}`, ...report }, post, number })),
      );
    // An agent on a private desktop reports at the person's helper too, which counts until that desktop runs.
    const atWork = all.flatMap(({ agent }) => (agent.desktop === "elsewhere" ? [] : agent.pid));
    return all.filter(({ agent }) => agent.desktop !== "elsewhere" || !atWork.includes(agent.pid));
  }

  get troubles(): string[] {
    const late = this.unheard > 0 && performance.now() - this.allHeardAt > patienceMs;
    const silence = `No answer from ${counted(this.unheard, "agent")}. Stop all and Pause still hold for every agent.`;
    return [...(this.trouble ? [this.trouble.words] : []), ...(late ? [silence] : [])];
  }

  /** Keeps watch during `work`, which starts once the agents have reported. */
  async during<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    if (this.lookers++ === 0) {
      this.allHeardAt = performance.now();
      this.timer = setInterval(() => void this.goRound(), roundMs);
    }
    try {
      // A round that is under way began too early to count.
      await this.round;
      await this.goRound();
      await this.until(() => this.unheard === 0 || this.troubles.length > 0);
      return await work();
    } finally {
      if (--this.lookers === 0) this.standDown();
    }
  }

  /** Calls back after each report and each round. Returns how to stop. */
  listen(listener: () => void): () => void {
    this.news.on("news", listener);
    return () => this.news.off("news", listener);
  }

  /** Has the listeners look now, ahead of the next round. */
  tell(): void {
    this.news.emit("news");
  }

  /** False if it does not come true in the time that an agent has to report. Only for use in `during`. */
  async until(holds: () => boolean): Promise<boolean> {
    const deadline = performance.now() + patienceMs;
    while (!holds() && performance.now() < deadline) await once(this.news, "news");
    return holds();
  }

  private get unheard(): number {
    return [...this.posts.values()].reduce((sum, { joined, reports }) => sum + Math.max(0, joined - reports.size), 0);
  }

  private goRound(): Promise<void> {
    return (this.round ??= this.visit().finally(() => {
      this.round = undefined;
      if (this.lookers === 0) this.standDown();
      if (this.unheard === 0) this.allHeardAt = performance.now();
      this.tell();
    }));
  }

  private async visit(): Promise<void> {
    await this.search().catch(this.note.bind(this));
    await Promise.all([...this.posts.values()].map((post) => post.callRoll().catch(this.giveUpOn(post.helper))));
    for (const [pid, { helper }] of this.posts) if (helper.closed) this.posts.delete(pid);
  }

  private async search(): Promise<void> {
    const join = lastJoin();
    if (join === this.searchedAfter && performance.now() < (this.trouble?.retryAt ?? Infinity)) return;
    this.searchedAfter = join;
    this.trouble = undefined;
    await Promise.all((await runningHelpers()).map((helper) => this.greet(helper).catch(this.giveUpOn(helper))));
  }

  private async greet(helper: HelperClient): Promise<void> {
    const { pid } = await helper.request("hello", {}, { timeoutMs: patienceMs });
    if (this.posts.get(pid)?.helper.closed === false) {
      helper.close();
      return;
    }
    const post: Post = new Post(helper, () => {
      this.tell();
      if (post.stale) void this.goRound();
    });
    this.posts.set(pid, post);
  }

  private giveUpOn(helper: HelperClient): (thrown: unknown) => void {
    return (thrown) => {
      helper.close();
      // A helper that has left has no agents to miss.
      if (!hasCode(thrown, "computer_use_unavailable")) this.note(thrown);
    };
  }

  private note(thrown: unknown): void {
    this.trouble = { words: `Agents may be missing here: ${messageOf(thrown)}`, retryAt: performance.now() + retryMs };
  }

  private standDown(): void {
    clearInterval(this.timer);
    for (const { helper } of this.posts.values()) helper.close();
    this.posts.clear();
    this.searchedAfter = undefined;
  }
}
