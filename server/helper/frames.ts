import { Packr } from "msgpackr";
import { Failure } from "../errors.ts";
import { maxFrameBytes } from "./protocol.ts";

const header = 4;

// Plain msgpack, which every language reads: none of msgpackr's own extensions.
const options = { useRecords: false, variableMapSize: true, skipValues: [undefined], int64AsType: "number" } as const;
const codec = new Packr(options);

export function encodeFrame(message: object): Buffer {
  const body = codec.pack(message);
  const frame = Buffer.allocUnsafe(header + body.length);
  frame.writeUInt32BE(body.length);
  body.copy(frame, header);
  return frame;
}

/** Cuts a stream into messages, joining the chunks of a frame once. */
export class FrameReader {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private wanted = header;

  push(chunk: Buffer): unknown[] {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.wanted) return [];
    const messages: unknown[] = [];
    let rest = Buffer.concat(this.chunks);
    for (;;) {
      this.wanted = rest.length < header ? header : header + rest.readUInt32BE();
      if (this.wanted > header + maxFrameBytes) throw new Failure("protocol_error", "The helper's frame is too long");
      if (rest.length < this.wanted) break;
      messages.push(codec.unpack(rest.subarray(header, this.wanted)));
      rest = rest.subarray(this.wanted);
    }
    this.chunks = [rest];
    this.buffered = rest.length;
    return messages;
  }
}
