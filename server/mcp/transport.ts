// JSON-RPC over lines. The SDK's own transport answers neither a batch nor a malformed request, so its client would hang.
import type { Readable, Writable } from "node:stream";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CancelledNotificationSchema,
  ErrorCode,
  JSONRPCMessageSchema,
  type JSONRPCMessage,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";
import { messageOf } from "../errors.ts";

/** One line's messages, which are answered in one line. */
interface Exchange {
  isBatch: boolean;
  unanswered: number;
  answers: JSONRPCMessage[];
}

const answerable = z.object({ id: z.union([z.string(), z.number()]) });

/** What the SDK knows a request by. It would ignore the cancellation of the id 0. */
const aliasOf = (id: RequestId): string => JSON.stringify(id);

export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private readonly lines: Readable;
  private readonly output: Writable;
  private readonly running = new Map<RequestId, { id: RequestId; exchange: Exchange }>();

  /** Each chunk of `lines` is one line. */
  constructor(lines: Readable, output: Writable) {
    this.lines = lines;
    this.output = output;
  }

  start(): Promise<void> {
    this.lines.on("data", (line: Buffer) => {
      this.receive(line.toString());
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) this.write(message);
    else if (message.id !== undefined) this.end(message.id, message);
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.onclose?.();
    return Promise.resolve();
  }

  write(message: JSONRPCMessage | JSONRPCMessage[]): void {
    this.output.write(`${JSON.stringify(message)}\n`);
  }

  private receive(line: string): void {
    if (!/\S/.test(line)) return;
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch (thrown) {
      this.write({ jsonrpc: "2.0", error: { code: ErrorCode.ParseError, message: messageOf(thrown) } });
      return;
    }
    const batch: unknown[] | undefined = Array.isArray(value) && value.length > 0 ? value : undefined;
    // The line itself counts until all of it has been taken, since some requests are answered on the spot.
    const exchange: Exchange = { isBatch: batch !== undefined, unanswered: 1, answers: [] };
    for (const each of batch ?? [value]) this.take(each, exchange);
    this.settle(exchange);
  }

  private take(value: unknown, exchange: Exchange): void {
    const refuse = (message: string): void => {
      const error = { code: ErrorCode.InvalidRequest, message };
      exchange.answers.push({ jsonrpc: "2.0", ...answerable.safeParse(value).data, error });
    };
    const message = JSONRPCMessageSchema.safeParse(value).data;
    if (!message) {
      refuse("This is no JSON-RPC 2.0 message of MCP");
    } else if (!("method" in message && "id" in message)) {
      this.notify(message);
    } else if (this.running.has(aliasOf(message.id))) {
      refuse("A request with this id is still running");
    } else {
      exchange.unanswered++;
      this.running.set(aliasOf(message.id), { id: message.id, exchange });
      this.onmessage?.({ ...message, id: aliasOf(message.id) });
    }
  }

  private notify(message: JSONRPCMessage): void {
    const cancellation = CancelledNotificationSchema.safeParse(message).data;
    if (cancellation?.params.requestId === undefined) {
      this.onmessage?.(message);
      return;
    }
    const requestId = aliasOf(cancellation.params.requestId);
    this.onmessage?.({ jsonrpc: "2.0", ...cancellation, params: { ...cancellation.params, requestId } });
    this.end(requestId);
  }

  /** A cancelled request ends without an answer. */
  private end(alias: RequestId, answer?: JSONRPCMessage): void {
    const request = this.running.get(alias);
    if (!request) return;
    this.running.delete(alias);
    if (answer) request.exchange.answers.push({ ...answer, id: request.id });
    this.settle(request.exchange);
  }

  private settle(exchange: Exchange): void {
    const [first] = exchange.answers;
    if (--exchange.unanswered === 0 && first) this.write(exchange.isBatch ? exchange.answers : first);
  }
}
