// Pictures of one window, from its own buffers, as PNGs.
import Gio from "gi://Gio";
import Shell from "gi://Shell";
import { finished, nextFrame, now, until } from "./waiting.js";

// An app that gets a frame again draws within this, if it has anything to draw.
const wakingMs = 80;

function bytesOf(stream) {
  stream.close(null);
  return stream.steal_as_bytes().toArray();
}

export class Camera {
  operations = {
    wake: ({ window }) => this._wake(window),
    window: ({ window }) => this._window(window),
  };

  constructor(layout) {
    this._layout = layout;
  }

  destroy() {}

  async _window(id) {
    await this._layout.still();
    const actor = this._layout.actorOf(id);
    const area = [Math.floor(actor.x), Math.floor(actor.y), Math.ceil(actor.width), Math.ceil(actor.height)];
    const texture = actor.paint_to_content(null)?.get_texture();
    if (!texture) throw new Error("the window has drawn nothing yet");
    const stream = Gio.MemoryOutputStream.new_resizable();
    const save = (done) => Shell.Screenshot.composite_to_stream(texture, 0, 0, -1, -1, 1, null, 0, 0, 1, stream, done);
    Shell.Screenshot.composite_to_stream_finish(await finished(save));
    return { area, bytes: bytesOf(stream) };
  }

  /** What a covered window last drew can be long out of date, also just after the halo has woken it. */
  async _wake(id) {
    const actor = this._layout.actorOf(id);
    if (!this._layout.isCovered(actor)) return { covered: false };
    const sleep = this._layout.keepAwake(actor);
    actor.queue_redraw();
    await nextFrame();
    let drewAt = now();
    const watcher = {};
    actor.connectObject("damaged", () => void (drewAt = now()), watcher);
    await until(() => now() - drewAt > wakingMs, 6 * wakingMs);
    actor.disconnectObject(watcher);
    sleep();
    return { covered: true };
  }
}
