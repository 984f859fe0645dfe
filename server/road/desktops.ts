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

interface Own {
  link: Link;
  desktop?: PrivateDesktop;
}

export class Desktops {
  readonly persons: Link;
  /** There while the settings say `private`. Its desktop starts with its link. */
  private own: Own | undefined;
  private unreached: { why: Failure; retryAt: number } | undefined;
  private untold: Failure | undefined;

  constructor(
    private readonly label: string,
    /** `lost` says whether a running call has taken the news that the private desktop has ended. */
    private readonly listener: Listener & { lost(why: Failure): boolean },
  ) {
    this.persons = new Link(label, listener, () => connectHelper());
  }

  get kind(): Terms["desktop"] {
    return this.own ? "private" : "user";
  }

  get working(): Link {
    return this.own?.link ?? this.persons;
  }

  get links(): Link[] {
    return [...new Set([this.persons, this.working])];
  }

  /** The private desktop, while it runs. */
  get private(): PrivateDesktop | undefined {
    return this.own?.desktop;
  }

  /** Why the person's desktop was out of reach when that was last tried. */
  get personUnreached(): Failure | undefined {
    return this.unreached?.why;
  }

  /** What an app starts with. Never the person's variables, for an agent that is not to be there. */
  appEnvironment(persons: () => Variables): Variables {
    if (!this.own) return persons();
    if (this.own.desktop) return this.own.desktop.env;
    throw new Failure("computer_use_unavailable", "The private desktop has ended", { next: "Call again." });
  }

  /** Ends the private desktop, if there is one. */
  moveTo(kind: Terms["desktop"]): void {
    this.own?.link.close();
    void this.own?.desktop?.stop();
    this.untold = undefined;
    this.own = undefined;
    if (kind === "user") return;
    const own: Own = { link: new Link(this.label, this.listener, async () => (await this.desktopOf(own)).connect()) };
    this.own = own;
  }

  async open(rules: Rules): Promise<HelperClient> {
    const { own, untold } = this;
    if (!own) return this.persons.open(rules);
    this.untold = undefined;
    if (untold) throw untold;
    const [helper] = await Promise.all([own.link.open(rules), this.visitPerson(rules)]);
    if (own.desktop && !own.link.isEnded) noteJoinedTwice(own.desktop.socket, this.persons.isOpen);
    return helper;
  }

  /** Gets ready for a call, but starts no private desktop: most agents never use theirs. */
  async warmUp(rules: Rules): Promise<void> {
    await (this.own && !this.own.link.isOpen ? this.visitPerson(rules) : this.open(rules));
  }

  /** The helper of the person's desktop. */
  async openPersons(rules: Rules): Promise<HelperClient> {
    try {
      if (this.own && process.env.HALOHAND_PRIVATE) {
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
    this.own?.link.close();
    void this.own?.desktop?.stop();
  }

  /** The agent works whether or not there is a person. */
  private async visitPerson(rules: Rules): Promise<void> {
    if (performance.now() >= (this.unreached?.retryAt ?? 0)) await Promise.allSettled([this.openPersons(rules)]);
  }

  private async desktopOf(own: Own): Promise<PrivateDesktop> {
    if (own.desktop) return own.desktop;
    const desktop = await (await import("../private/desktop.ts")).PrivateDesktop.start();
    if (own.link.isEnded) await desktop.stop();
    void desktop.ended.then((cause) => {
      if (!own.link.isEnded) this.lose(cause);
    });
    return (own.desktop = desktop);
  }

  private lose(cause: string): void {
    const why = new Failure("computer_use_unavailable", `The private desktop is gone with its apps: ${cause}`, {
      next: "What they had not saved is lost. The next call starts an empty desktop.",
    });
    this.moveTo("private");
    if (!this.listener.lost(why)) this.untold = why;
  }
}
