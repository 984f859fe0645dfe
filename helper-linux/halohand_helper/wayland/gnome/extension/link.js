// A frame is two big-endian lengths of four bytes, then that much JSON, then that many bytes.
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import { finished } from "./waiting.js";

const maxBytes = 64 << 20;

export class Link {
  constructor(connection) {
    this._connection = connection;
    this._cancellable = new Gio.Cancellable();
    this._outgoing = [];
  }

  /** An operation takes the request and its bytes, and gives the reply, whose `bytes` travel after it. */
  async serve(operations, closed) {
    this._closed = closed;
    try {
      for (;;) {
        const lengths = new DataView((await this._read(8)).buffer);
        const request = JSON.parse(new TextDecoder().decode(await this._read(lengths.getUint32(0))));
        this._answer(operations[request.op], request, await this._read(lengths.getUint32(4)));
      }
    } catch {
      this.close();
    }
  }

  send({ bytes = new Uint8Array(), ...message }) {
    if (this._cancellable.is_cancelled()) return;
    const text = new TextEncoder().encode(JSON.stringify(message));
    const frame = new Uint8Array(8 + text.length + bytes.length);
    new DataView(frame.buffer).setUint32(0, text.length);
    new DataView(frame.buffer).setUint32(4, bytes.length);
    frame.set(text, 8);
    frame.set(bytes, 8 + text.length);
    // A helper that has stopped reading must not fill the Shell's memory.
    if (this._outgoing.push(frame) > 10_000) this.close();
    else if (this._outgoing.length === 1) this._flush();
  }

  close() {
    if (this._cancellable.is_cancelled()) return;
    this._cancellable.cancel();
    this._waiting?.destroy();
    this._connection.get_socket().close();
    this._closed();
  }

  async _answer(operation, request, bytes) {
    try {
      const reply = await operation(request, bytes);
      if (request.id) this.send({ ...reply, id: request.id });
    } catch (error) {
      if (request.id) this.send({ id: request.id, error: error.message });
      else console.error(error);
    }
  }

  async _read(length) {
    if (length > maxBytes) throw new Error("The frame is too long");
    const whole = new Uint8Array(length);
    for (let at = 0; at < length;) {
      const stream = this._connection.get_input_stream();
      const read = (done) => stream.read_bytes_async(length - at, GLib.PRIORITY_DEFAULT, this._cancellable, done);
      const piece = stream.read_bytes_finish(await finished(read)).toArray();
      if (piece.length === 0) throw new Error("The helper has left");
      whole.set(piece, at);
      at += piece.length;
    }
    return whole;
  }

  /** At once as far as the socket has room, so that the helper hears of a press before the app does. */
  _flush() {
    const stream = this._connection.get_output_stream();
    try {
      while (this._outgoing.length > 0) {
        const [frame] = this._outgoing;
        const sent = stream.write_nonblocking(frame.subarray(0, 1 << 18), null);
        if (sent === frame.length) this._outgoing.shift();
        else this._outgoing[0] = frame.subarray(sent);
      }
    } catch (error) {
      if (!error.matches?.(Gio.IOErrorEnum, Gio.IOErrorEnum.WOULD_BLOCK)) return this.close();
      this._waiting = stream.create_source(null);
      this._waiting.set_callback(() => {
        this._flush();
        return GLib.SOURCE_REMOVE;
      });
      this._waiting.attach(null);
    }
  }
}
