// Stops a call at a fixed point, between two of its requests to the helper, so that the app can change just there.
import { EventEmitter, once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Operation } from "../../server/helper/protocol.ts";

export const importing = (probe: string) => `--import=${JSON.stringify(join(import.meta.dirname, probe))}`;

export interface HoldPoint {
  among: Operation[];
  /** From 1. */
  nth: number;
}

/** One agent's, across its servers, each of which loads `hold-probe.js`. */
export class Hold {
  readonly #heard = new EventEmitter();
  #probe!: Socket;

  constructor(readonly path: string) {
    const listener = createServer((probe) => {
      this.#probe = probe.unref();
      createInterface({ input: probe }).on("line", (word) => this.#heard.emit(word));
    });
    listener.listen(path).unref();
  }

  /** For the server that is to be held. */
  get env() {
    return { NODE_OPTIONS: importing("hold-probe.js"), SOAK_HOLD: this.path };
  }

  /** Does `meanwhile` when the call reaches the point. A call that never does just runs. */
  async during(point: HoldPoint, call: () => Promise<unknown>, meanwhile: () => Promise<unknown>): Promise<void> {
    const held = new Promise<true>((resolve) => this.#heard.once("held", () => resolve(true)));
    await this.#order(point);
    const done = call();
    const reached = await Promise.race([held, done.then(() => false)]);
    this.#heard.removeAllListeners("held");
    if (reached) await meanwhile();
    await Promise.all([this.#order({}), done]);
  }

  async #order(order: HoldPoint | object): Promise<void> {
    this.#probe.write(`${JSON.stringify(order)}\n`);
    await once(this.#heard, "ready", { signal: AbortSignal.timeout(180_000) });
  }
}
