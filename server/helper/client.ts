import { once } from "node:events";
import { createConnection, type Socket } from "node:net";
import * as z from "zod/mini";
import { Failure, messageOf, tolerate } from "../errors.ts";
import { encodeFrame, FrameReader } from "./frames.ts";
import {
  incoming,
  operations,
  type Args,
  type Interruption,
  type Operation,
  type Relayed,
  type Result,
} from "./protocol.ts";

export interface RequestOptions {
  timeoutMs?: number;
  /** Cancels the request, which then fails with the signal's reason and the helper's word on the delivery. */
  signal?: AbortSignal;
}

/** How long past a deadline or a cancellation the helper may take to say so. */
const graceMs = 1000;

const resultSchemas: { [Op in Operation]: { result: z.ZodMiniType<Result<Op>> } } = operations;

/** One connection to a helper. */
export class HelperClient {
  onInterrupted: (event: Interruption) => void = () => undefined;
  onRelayed: (event: Relayed) => void = () => undefined;
  private readonly waiting = new Map<number, (reply: Failure | object) => void>();
  private nextId = 1;

  private constructor(
    private readonly socket: Socket,
    readonly path: string,
  ) {
    const reader = new FrameReader();
    let cause = "The helper went away";
    socket.on("data", (chunk: Buffer) => {
      try {
        for (const message of reader.push(chunk)) this.receive(message);
      } catch (thrown) {
        socket.destroy(new Error(messageOf(thrown)));
      }
    });
    socket.on("error", (error) => (cause = `The connection to the helper broke (${error.message})`));
    socket.on("close", () => {
      for (const answer of this.waiting.values()) answer(lost(cause));
    });
  }

  /** Nothing, if no helper listens there. */
  static async open(path: string): Promise<HelperClient | undefined> {
    const socket = createConnection(path);
    const connected = await once(socket, "connect").catch(tolerate("ENOENT", "ECONNREFUSED", "ECONNRESET"));
    return connected && new HelperClient(socket, path);
  }

  get closed(): boolean {
    return this.socket.destroyed;
  }

  close(): void {
    this.socket.destroy();
  }

  async request<Op extends Operation>(op: Op, args: Args<Op>, options: RequestOptions = {}): Promise<Result<Op>> {
    const reply = await this.exchange(op, args, options);
    if (reply instanceof Failure) {
      if (!options.signal?.aborted) throw reply;
      throw Failure.from(options.signal.reason).with({ delivery: reply.particulars.delivery });
    }
    const result = resultSchemas[op].result.safeParse(reply);
    if (result.success) return result.data;
    const place = z.core.toDotPath(result.error.issues[0]?.path ?? []);
    throw new Failure("protocol_error", `The helper's answer to ${op} is malformed at ${place}`, { delivery: "maybe" });
  }

  private exchange(
    op: string,
    args: object,
    { timeoutMs = 10_000, signal }: RequestOptions,
  ): Promise<Failure | object> {
    signal?.throwIfAborted();
    if (this.closed) throw lost("The helper went away").with({ delivery: "none" });
    const id = this.nextId++;
    return new Promise((resolve) => {
      const answer = (reply: Failure | object): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        this.waiting.delete(id);
        resolve(reply);
      };
      const giveUp = (): void => {
        this.socket.write(encodeFrame({ cancel: id }));
        answer(new Failure("action_timeout", "The helper did not answer", { delivery: "maybe" }));
      };
      const cancel = (): void => {
        this.socket.write(encodeFrame({ cancel: id }));
        clearTimeout(timer);
        timer = setTimeout(giveUp, graceMs);
      };
      let timer = setTimeout(giveUp, timeoutMs + graceMs);
      signal?.addEventListener("abort", cancel);
      this.waiting.set(id, answer);
      this.socket.write(encodeFrame({ id, op, args, timeoutMs: Math.ceil(timeoutMs) }));
    });
  }

  private receive(frame: unknown): void {
    const parsed = incoming.safeParse(frame);
    if (!parsed.success) throw new Error("it sent a malformed frame");
    const message = parsed.data;
    if ("event" in message) {
      if (message.event === "relay") this.onRelayed(message);
      else this.onInterrupted(message);
    } else if ("result" in message) {
      this.waiting.get(message.id)?.(message.result);
    } else {
      const { code, message: cause, delivery } = message.error;
      this.waiting.get(message.id)?.(new Failure(code, cause, { delivery }));
    }
  }
}

function lost(cause: string): Failure {
  const next = "The next call starts a new one; look before you retry.";
  return new Failure("computer_use_unavailable", cause, { next, delivery: "maybe" });
}
