// The desktop that one agent works on, and the person's, where its cards show and the stop key is heard.
import { Failure } from "../errors.ts";
import type { HelperClient } from "../helper/client.ts";
import { connectHelper, noteJoinedTwice } from "../helper/connect.ts";
import type { Rules } from "../helper/protocol.ts";
import type { Terms } from "../policy/settings.ts";
import type { PrivateDesktop } from "../private/desktop.ts";
import type { Variables } from "../private/session.ts";
import { Link, type Listener } from "./link.ts";

/** How long a person's desktop that could not be reached is left alone, unless a card has to show. */
const retryMs = 30_000;

export class Desktops {
  readonly persons: Link;
  /** There while the settings say `private`. The desktop starts with it. */
  private ownLink: Link | undefined;
  /** It stays wherever the agent is moved, so that an edit of the settings costs no unsaved work. */
  private own: PrivateDesktop | undefined;
  private starting: Promise<PrivateDesktop> | undefined;
  private unreached: { why: Failure; retryAt: number } | undefined;

  constructor(
    private readonly label: string,
    /** `lost` hears that the private desktop has ended under the agent. */
    private readonly listener: Listener & { lost(why: Failure): void },
  ) {
    this.persons = new Link(label, listener, () => connectHelper());
  }

  get kind(): Terms["desktop"] {
    return this.ownLink ? "private" : "user";
  }

  get working(): Link {
    return this.ownLink ?? this.persons;
  }

  get links(): Link[] {
    return [...new Set([this.persons, this.working])];
  }

  /** The private desktop, while it runs, also if the agent has been moved off it. */
  get private(): PrivateDesktop | undefined {
    return this.own;
  }

  /** Why the person's desktop was out of reach when that was last tried. */
  get personUnreached(): Failure | undefined {
    return this.unreached?.why;
  }

  /** What an app starts with. Never the person's variables, for an agent that is not to be there. */
  appEnvironment(persons: () => Variables): Variables {
    if (!this.ownLink) return persons();
    if (this.own) return this.own.env;
    throw new Failure("computer_use_unavailable", "The private desktop has ended", { next: "Call again." });
  }

  moveTo(kind: Terms["desktop"]): void {
    this.ownLink?.close();
    const connect = async (): Promise<HelperClient> => (await this.ownDesktop()).connect();
    this.ownLink = kind === "private" ? new Link(this.label, this.listener, connect) : undefined;
  }

  async open(rules: Rules): Promise<HelperClient> {
    const { ownLink } = this;
    if (!ownLink) return this.persons.open(rules);
    const [helper] = await Promise.all([ownLink.open(rules), this.visitPerson(rules)]);
    if (this.own && !ownLink.isEnded) noteJoinedTwice(this.own.socket, this.persons.isOpen);
    return helper;
  }

  /** Gets ready for a call, but starts no private desktop: most agents never use theirs. */
  async warmUp(rules: Rules): Promise<void> {
    await (this.ownLink?.isOpen === false ? this.visitPerson(rules) : this.open(rules));
  }

  /** The helper of the person's desktop. */
  async openPersons(rules: Rules): Promise<HelperClient> {
    try {
      if (this.ownLink && process.env.HALOHAND_PRIVATE) {
        throw new Failure("computer_use_unavailable", "This server itself runs on a private desktop");
      }
      const helper = await this.persons.open(rules);
      this.unreached = undefined;
      return helper;
    } catch (thrown) {
      this.unreached = { why: Failure.from(thrown), retryAt: performance.now() + retryMs };
      throw thrown;
    }
  }

  close(): void {
    this.persons.close();
    this.ownLink?.close();
    void this.own?.stop();
  }

  /** The agent works whether or not there is a person. */
  private async visitPerson(rules: Rules): Promise<void> {
    if (performance.now() >= (this.unreached?.retryAt ?? 0)) await Promise.allSettled([this.openPersons(rules)]);
  }

  private async ownDesktop(): Promise<PrivateDesktop> {
    return this.own ?? (this.starting ??= this.start().finally(() => (this.starting = undefined)));
  }

  private async start(): Promise<PrivateDesktop> {
    const desktop = await (await import("../private/desktop.ts")).PrivateDesktop.start();
    if (this.persons.isEnded) await desktop.stop();
    void desktop.ended.then((cause) => {
      this.own = undefined;
      if (this.ownLink?.isEnded === false) this.lose(cause);
    });
    return (this.own = desktop);
  }

  private lose(cause: string): void {
    this.moveTo("private");
    this.listener.lost(
      new Failure("computer_use_unavailable", `The private desktop is gone with its apps: ${cause}`, {
        next: "What they had not saved is lost. The next call starts an empty desktop.",
      }),
    );
  }
}
