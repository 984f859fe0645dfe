// Lets the panel and the command line see and rein in one agent. No message can give it more than it has.
import { decodeMessage, encodeMessage, type Report } from "../helper/relay.ts";
import type { Relayed } from "../helper/protocol.ts";
import type { App } from "../policy/apps.ts";
import { markJoin } from "../policy/holds.ts";
import type { Agent } from "./agent.ts";

const brief = ({ key, id, name }: App): Report["grants"][number] => ({ key, id, name });

export class Oversight {
  /** Each watcher, with the last report that it got. */
  private readonly watchers = new Map<number, string>();

  constructor(private readonly agent: Agent) {}

  joined(): void {
    this.watchers.clear();
    markJoin();
    this.agent.link.relay(encodeMessage({ say: "joined" }));
  }

  hear({ from, message }: Relayed): void {
    const { agent } = this;
    const said = message === undefined ? undefined : decodeMessage(message);
    if (message === undefined) this.watchers.delete(from);
    if (said?.say === "watch") this.watchers.set(from, "");
    if (said?.say === "revoke") agent.revoke(said.key);
    if (said?.say === "stop") agent.stop();
    if (said?.say === "turn-end" && said.ancestors.includes(process.ppid)) agent.endTurn();
    this.report();
  }

  report(): void {
    if (this.watchers.size === 0) return;
    const { profile, grants, cards, controlled, link } = this.agent;
    const report: Report = {
      provider: profile.provider,
      label: profile.label,
      pid: process.pid,
      wary: grants.wary,
      grants: grants.apps.map(brief),
      asking: cards.apps.map(brief),
      control: controlled && { app: brief(controlled.app), in: controlled.in },
    };
    const text = encodeMessage({ say: "report", report });
    for (const [watcher, last] of this.watchers) {
      if (last !== text) link.relay(text, watcher);
      this.watchers.set(watcher, text);
    }
  }
}
