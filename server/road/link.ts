// One agent's connection to one desktop's helper, made on demand and made again when the helper has died.
import type { HelperClient } from "../helper/client.ts";
import type { Interruption, Relayed, Rules } from "../helper/protocol.ts";

export interface Listener {
  interrupted(reason: Interruption["reason"], link: Link): void;
  /** The helper stopped every agent this long before this one joined. */
  stoppedEarlier(agoMs: number): void;
  /** A helper that was not there before has taken this agent on. */
  joined(link: Link): void;
  relayed(event: Relayed, link: Link): void;
}

export class Link {
  epoch = 0;
  private client: HelperClient | undefined;
  private joinedWith = "";
  private joining: Promise<HelperClient> | undefined;
  private releasing: Promise<unknown> | undefined;
  private ended = false;

  constructor(
    private readonly label: string,
    private readonly listener: Listener,
    private readonly connect: () => Promise<HelperClient>,
  ) {}

  get isOpen(): boolean {
    return this.client?.closed === false;
  }

  get isEnded(): boolean {
    return this.ended;
  }

  async open(rules: Rules): Promise<HelperClient> {
    // A release moves the epoch on, and the next request must carry the new one.
    await this.releasing;
    if (this.client && this.isOpen && this.joinedWith === JSON.stringify(rules)) return this.client;
    return (this.joining ??= this.join(rules).finally(() => (this.joining = undefined)));
  }

  /** Gives up control. A helper that cannot answer is one that no longer holds anything. */
  release(): void {
    const releasing = this.client?.request("release", {}).then(({ epoch }) => {
      // An interruption that came after the answer can be heard before it.
      this.epoch = Math.max(this.epoch, epoch);
    });
    this.releasing = Promise.allSettled([releasing]);
  }

  /** Without a helper there is nobody to hear it. */
  relay(message: string, to?: number): void {
    void Promise.allSettled([this.client?.request("relay", { to, message })]);
  }

  close(): void {
    this.ended = true;
    this.client?.close();
  }

  private async join(rules: Rules): Promise<HelperClient> {
    const client = this.client && this.isOpen ? this.client : await this.connect();
    const fresh = client !== this.client;
    this.client = client;
    this.joinedWith = "";
    if (this.ended) client.close();
    client.onInterrupted = ({ reason, epoch }) => {
      this.epoch = epoch;
      this.listener.interrupted(reason, this);
    };
    client.onRelayed = (event) => {
      this.listener.relayed(event, this);
    };
    const { epoch, stoppedAgoMs } = await client.request("join", { label: this.label, rules });
    this.epoch = epoch;
    this.joinedWith = JSON.stringify(rules);
    if (stoppedAgoMs !== undefined) this.listener.stoppedEarlier(stoppedAgoMs);
    if (fresh) this.listener.joined(this);
    return client;
  }
}
