// Splits the client's stream into lines, and keeps no more of one than the limits allow.
import { Transform } from "node:stream";
import { limits } from "../limits.ts";

const [lineFeed, quotation, comma, backslash] = [0x0a, 0x22, 0x2c, 0x5c];
const opens = (byte: number): boolean => byte === 0x7b || byte === 0x5b;
const closes = (byte: number): boolean => byte === 0x7d || byte === 0x5d;
const envelopeBytes = 4096;

/** One line of JSON as it comes in. */
class Message {
  /** Until it has passed a limit. */
  parts: Buffer[] | undefined = [];
  /** The object with each nested value emptied. A request's id can come after its arguments. */
  readonly envelope: number[] = [];
  private bytes = 0;
  private values = 0;
  private depth = 0;
  private inText = false;
  private escaped = false;

  add(part: Buffer): void {
    for (const byte of part) {
      const before = this.depth;
      if (this.escaped) this.escaped = false;
      else if (byte === quotation) this.inText = !this.inText;
      else if (this.inText) this.escaped = byte === backslash;
      else if (closes(byte)) this.depth--;
      else if (opens(byte) || byte === comma) {
        this.values++;
        if (byte !== comma) this.depth++;
      }
      if (Math.min(before, this.depth) <= 1 && this.envelope.length < envelopeBytes) this.envelope.push(byte);
    }
    this.bytes += part.length;
    if (this.bytes > limits.messageBytes || this.values > limits.messageValues) this.parts = undefined;
    this.parts?.push(part);
  }
}

/** Passes on whole lines. Of one that is past a limit only the envelope is kept, which goes to `refuse`. */
export function boundedMessages(refuse: (envelope: string) => void): Transform {
  let message = new Message();
  return new Transform({
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding, done) {
      for (let rest = chunk; rest.length > 0;) {
        const part = rest.subarray(0, rest.indexOf(lineFeed) + 1 || rest.length);
        rest = rest.subarray(part.length);
        message.add(part);
        if (part.at(-1) !== lineFeed) break;
        if (message.parts) this.push(Buffer.concat(message.parts));
        else refuse(Buffer.from(message.envelope).toString());
        message = new Message();
      }
      done();
    },
  });
}
