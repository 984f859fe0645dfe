// One agent's connection to the helper, made on demand and made again when the helper has died.
import type { HelperClient } from "../helper/client.ts";
import { connectHelper } from "../helper/connect.ts";
import type { Interruption, Rules } from "../helper/protocol.ts";
import { tolerate } from "../errors.ts";

interface Listener {
  interrupted(reason: Interruption["reason"]): void;
  /** The helper stopped every agent this long before this one joined. */
  stoppedEarlier(agoMs: number): void;
}

export class Link {
  epoch = 0;
  private client: HelperClient | undefined;
  private joinedWith = "";
  private joining: Promise<HelperClient> | undefined;
  private ended = false;

  constructor(
    private readonly label: string,
    private readonly listener: Listener,
  ) {}

  get isOpen(): boolean {
    return this.client?.closed === false;
  }

  async open(rules: Rules): Promise<HelperClient> {
    if (this.client && this.isOpen && this.joinedWith === JSON.stringify(rules)) return this.client;
    return (this.joining ??= this.join(rules).finally(() => (this.joining = undefined)));
  }

  /** Gives up control, if there is a helper to give it to. */
  async release(): Promise<void> {
    const released = await this.client?.request("release", {}).catch(tolerate("computer_use_unavailable"));
    if (released) this.epoch = released.epoch;
  }

  close(): void {
    this.ended = true;
    this.client?.close();
  }

  private async join(rules: Rules): Promise<HelperClient> {
    const client = this.client && this.isOpen ? this.client : await connectHelper();
    this.client = client;
    this.joinedWith = "";
    if (this.ended) client.close();
    client.onInterrupted = ({ reason, epoch }) => {
      this.epoch = epoch;
      this.listener.interrupted(reason);
    };
    const { epoch, stoppedAgoMs } = await client.request("join", { label: this.label, rules });
    this.epoch = epoch;
    this.joinedWith = JSON.stringify(rules);
    if (stoppedAgoMs !== undefined) this.listener.stoppedEarlier(stoppedAgoMs);
    return client;
  }
}
