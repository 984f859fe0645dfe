// What only the Shell can do for halohand's helper. It decides nothing, and does nothing until the helper asks.
//
// It is not on the session bus. It listens on a socket in a folder of the user's alone, and answers only processes of
// that user that are in no sandbox, which could as well install an extension of their own.
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import { Extension } from "resource:///org/gnome/shell/extensions/extension.js";
import { Camera } from "./camera.js";
import { Clipboard } from "./clipboard.js";
import { Figures } from "./figures.js";
import { Layout } from "./layout.js";
import { Link } from "./link.js";
import { Watch } from "./watch.js";

/** Flatpak, Snap, Firejail and containers all give an app mounts of its own. */
function isUnconfined(connection) {
  try {
    const peer = connection.get_socket().get_credentials();
    const mounts = (process) => GLib.file_read_link(`/proc/${process}/ns/mnt`);
    return peer.is_same_user(new Gio.Credentials()) && mounts(peer.get_unix_pid()) === mounts("self");
  } catch {
    return false;
  }
}

export default class Halohand extends Extension {
  enable() {
    const folder = `${GLib.get_user_runtime_dir()}/halohand-gnome`;
    GLib.mkdir_with_parents(folder, 0o700);
    GLib.chmod(folder, 0o700);
    this._path = `${folder}/${GLib.path_get_basename(GLib.getenv("WAYLAND_DISPLAY") ?? "x11")}`;
    GLib.unlink(this._path);
    this._service = new Gio.SocketService();
    const address = Gio.UnixSocketAddress.new(this._path);
    this._service.add_address(address, Gio.SocketType.STREAM, Gio.SocketProtocol.DEFAULT, null);
    this._service.connect("incoming", (_, connection) => {
      // One at a time, so that nobody listens in beside the helper.
      if (!this._link && isUnconfined(connection)) this._serve(connection);
      else connection.close(null);
      return true;
    });
  }

  // The Shell also calls this when the screen locks.
  disable() {
    this._link?.close();
    this._service.stop();
    this._service.close();
    this._service = null;
    GLib.unlink(this._path);
  }

  _serve(connection) {
    const link = (this._link = new Link(connection));
    const layout = new Layout(link);
    const parts = [layout, new Figures(), new Camera(layout), new Watch(link, layout), new Clipboard(link)];
    const hello = () => ({
      sources: this.metadata.sources,
      env: { DISPLAY: GLib.getenv("DISPLAY"), XAUTHORITY: GLib.getenv("XAUTHORITY") },
    });
    link.serve(Object.assign({ hello }, ...parts.map((part) => part.operations)), () => {
      this._link = null;
      for (const part of parts) part.destroy();
    });
  }
}
