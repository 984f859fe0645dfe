// Reads and empties the selections. An extension cannot offer several formats, so the helper does that as an X11 app.
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import { finished } from "./waiting.js";

const types = { clipboard: Meta.SelectionType.SELECTION_CLIPBOARD, primary: Meta.SelectionType.SELECTION_PRIMARY };

export class Clipboard {
  operations = {
    formats: ({ selection }) => this._formats(selection),
    read: (request) => this._read(request),
    empty: ({ selection }) => this._empty(selection),
  };

  constructor(link) {
    this._link = link;
    this._selection = global.display.get_selection();
  }

  destroy() {
    this._selection.disconnectObject(this);
  }

  _formats(selection) {
    if (!this._counting) {
      this._counting = true;
      const claimed = (_, type) => {
        const name = Object.keys(types).find((key) => types[key] === type);
        if (name) this._link.send({ event: "claimed", selection: name });
      };
      this._selection.connectObject("owner-changed", claimed, this);
    }
    return { formats: this._selection.get_mimetypes(types[selection]) };
  }

  async _read({ selection, mime, limit }) {
    const stream = Gio.MemoryOutputStream.new_resizable();
    const transfer = (done) => this._selection.transfer_async(types[selection], mime, limit, stream, null, done);
    const result = await finished(transfer);
    // An X11 app can list a format and then refuse it. A Wayland app gives nothing in that case.
    if (result.had_error()) return {};
    this._selection.transfer_finish(result);
    stream.close(null);
    return { bytes: stream.steal_as_bytes().toArray() };
  }

  /** Mutter puts its own copy of the last text back when an owner leaves, unless that owner had none. */
  _empty(selection) {
    const nothing = Meta.SelectionSourceMemory.new("application/x-zerosize", new GLib.Bytes([0]));
    this._selection.set_owner(types[selection], nothing);
    this._selection.unset_owner(types[selection], nothing);
  }
}
