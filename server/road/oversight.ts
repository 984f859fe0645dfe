// Lets the panel and the command line see and rein in one agent. No message can give it more than it has.
import { decodeMessage, encodeMessage, type Report } from "../helper/relay.ts";
import type { Relayed } from "../helper/protocol.ts";
import type { App } from "../policy/apps.ts";
import { markJoin } from "../policy/holds.ts";
import type { Agent } from "./agent.ts";
import type { Link } from "./link.ts";

const brief = ({ key, id, name }: App): Report["grants"][number] => ({ key, id, name });

export class Oversight {
  /** Each watcher at each helper, with the last report that it got. */
  private readonly watchers = new WeakMap<Link, Map<number, string>>();

  constructor(private readonly agent: Agent) {}

  joined(link: Link): void {
    this.watchers.delete(link);
    markJoin();
    link.relay(encodeMessage({ say: "joined" }));
  }

  hear({ from, message }: Relayed, link: Link): void {
    const { agent } = this;
    const watchers = this.watchers.get(link) ?? new Map<number, string>();
    this.watchers.set(link, watchers);
    const said = message === undefined ? undefined : decodeMessage(message);
    if (message === undefined) watchers.delete(from);
    if (said?.say === "watch") watchers.set(from, "");
    if (said?.say === "revoke") agent.revoke(said.key);
    if (said?.say === "stop") agent.stop();
    if (said?.say === "turn-end" && said.ancestors.includes(process.ppid)) agent.endTurn();
    this.report();
  }

  report(): void {
    for (const link of this.agent.desktops.links) this.reportAt(link);
  }

  private reportAt(link: Link): void {
    const watchers = this.watchers.get(link);
    if (!watchers?.size) return;
    const { profile, grants, cards, controlled, desktops } = this.agent;
    const isHere = link === desktops.working;
    const report: Report = {
      provider: profile.provider,
      label: profile.label,
      pid: process.pid,
      desktop: desktops.kind === "user" ? "user" : isHere ? "private" : "elsewhere",
      wary: grants.wary,
      grants: grants.apps.map(brief),
      asking: cards.apps.map(brief),
      control: controlled && { app: brief(controlled.app), in: isHere ? controlled.in : undefined },
    };
    const text = encodeMessage({ say: "report", report });
    for (const [watcher, last] of watchers) {
      if (last !== text) link.relay(text, watcher);
      watchers.set(watcher, text);
    }
  }
}
