// The cards that one agent has up. Calls with the same question share a card.
import { Failure } from "../errors.ts";
import type { App } from "../policy/apps.ts";
import { quote } from "../view/text.ts";
import { until } from "./waiting.ts";

interface Card {
  app: App;
  answered: Promise<void>;
  withdrawal: AbortController;
  /** Those who wait for it, and those who were told that it is pending. */
  callers: number;
}

export interface Question {
  key: string;
  app: App;
  /** Shows the card, and acts on the answer. Throws if that is no. */
  ask(withdrawn: AbortSignal): Promise<void>;
}

export class Cards {
  private readonly open = new Map<string, Card>();

  constructor(private readonly changed: () => void) {}

  get apps(): App[] {
    return [...this.open.values()].map(({ app }) => app);
  }

  async wait(question: Question, signal: AbortSignal, patienceMs: number): Promise<void> {
    const card = this.open.get(question.key) ?? this.show(question);
    card.callers++;
    try {
      if (await until(card.answered, patienceMs, signal)) return;
    } catch (thrown) {
      if (--card.callers === 0) this.take(question.key, card);
      throw thrown;
    }
    throw new Failure("approval_pending", `The person has not yet answered the card for ${quote(question.app.name)}`);
  }

  withdraw(which: (app: App) => boolean = () => true): void {
    for (const [key, card] of this.open) if (which(card.app)) this.take(key, card);
  }

  private show(question: Question): Card {
    const withdrawal = new AbortController();
    const card = { app: question.app, answered: question.ask(withdrawal.signal), withdrawal, callers: 0 };
    this.open.set(question.key, card);
    this.changed();
    // Its callers get its failure. If they have all left, nobody is owed one.
    void Promise.allSettled([card.answered]).then(() => {
      this.take(question.key, card);
    });
    return card;
  }

  private take(key: string, card: Card): void {
    card.withdrawal.abort(new Failure("cancelled", "The card was withdrawn"));
    if (this.open.get(key) === card) this.open.delete(key);
    this.changed();
  }
}
