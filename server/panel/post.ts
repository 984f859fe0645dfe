// The panel's place at one helper, where it hears that desktop's agents. It never joins, so it is no agent itself.
import type { HelperClient } from "../helper/client.ts";
import type { Relayed } from "../helper/protocol.ts";
import { decodeMessage, encodeMessage, type Message, type Report } from "../helper/relay.ts";

export class Post {
  /** By the number that the helper gave each agent. */
  readonly reports = new Map<number, Report>();
  /** How many agents the helper had when it was last asked. */
  joined = 0;
  /** Somebody has come or gone since then. */
  stale = true;

  constructor(
    readonly helper: HelperClient,
    stirred: () => void,
  ) {
    helper.onRelayed = (event) => {
      this.hear(event);
      stirred();
    };
  }

  async say(message: Message, to?: number): Promise<void> {
    await this.helper.request("relay", { to, message: encodeMessage(message) });
  }

  /** Asks for the reports that are missing. With no agent there it leaves, so that the helper can leave or retire. */
  async callRoll(): Promise<void> {
    const { stale } = this;
    if (!stale && this.reports.size === this.joined) return;
    this.stale = false;
    this.joined = (await this.helper.request("windows", {})).ancestors.length;
    if (this.joined === 0) this.helper.close();
    else if (stale) await this.say({ say: "watch" });
  }

  private hear({ from, message }: Relayed): void {
    const said = message === undefined ? undefined : decodeMessage(message);
    if (message === undefined) this.reports.delete(from);
    if (message === undefined || said?.say === "joined") this.stale = true;
    if (said?.say === "report") this.reports.set(from, said.report);
  }
}
