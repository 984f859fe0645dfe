// The windows and the monitors, in the stage's units.
import Clutter from "gi://Clutter";
import Gio from "gi://Gio";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import St from "gi://St";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import { nextFrame, until } from "./waiting.js";

const types = Object.fromEntries(Object.entries(Meta.WindowType).map(([name, number]) => [number, name]));
const windowSignals = ["position-changed", "size-changed", "shown", "unmanaged", "notify::minimized"];
const box = ({ x, y, width, height }) => [x, y, width, height].map(Math.round);

// GNOME 49 dropped the directions.
const hasDirections = "get_maximized" in Meta.Window.prototype;
const both = hasDirections ? [Meta.MaximizeFlags.BOTH] : [];
const isMaximized = (window) => (hasDirections ? window.get_maximized() === both[0] : window.is_maximized());

const actors = () =>
  global.get_window_actors().filter((actor) => !actor.is_destroyed() && actor.meta_window?.get_compositor_private());

/** The overview, a menu of the panel or a prompt of the Shell takes all input. */
const shellHasInput = () => Main.modalCount > 0 || Main.overview.visible;

// The portal shows its prompts for permissions from the same process as its file and print dialogs.
const portal = "xdg-desktop-portal-gnome";
const prompts = [
  ...["Remote Desktop", "Remote desktop", "Share Screen", "Screen Share", "Screenshot", "Share Details"],
  ...["Capture Input", "Capture input", "Device Access", "Open With", "Open With…", "Set Background"],
].flatMap((title) => [title, GLib.dgettext(portal, title)]);

// Mutter opens these programs' connections for them, and so takes their windows for its own.
const services = { "org.gnome.Nautilus": "org.gnome.Nautilus", [portal]: "org.freedesktop.impl.portal.desktop.gnome" };
const shellPid = new Gio.Credentials().get_unix_pid();
const servicePids = new WeakMap();

function pidOf(window) {
  const pid = window.is_remote() ? 0 : Math.max(window.get_pid(), 0);
  const name = window.get_wm_class();
  if (pid !== shellPid || !Object.hasOwn(services, name)) return pid;
  if (!servicePids.has(window)) servicePids.set(window, ownerOf(services[name]));
  return servicePids.get(window);
}

function ownerOf(service) {
  const method = ["org.freedesktop.DBus", "/", "org.freedesktop.DBus", "GetConnectionUnixProcessID"];
  try {
    return Gio.DBus.session
      .call_sync(...method, new GLib.Variant("(s)", [service]), null, 0, 1000, null)
      .deepUnpack()[0];
  } catch {
    return shellPid;
  }
}

function describe(window) {
  const frame = window.get_frame_rect();
  const xwayland = window.get_client_type() === Meta.WindowClientType.X11;
  return {
    id: window.get_id(),
    pid: pidOf(window),
    title: window.get_title() ?? "",
    names: [window.get_wm_class(), window.get_wm_class_instance(), window.get_gtk_application_id()].filter(Boolean),
    frame: box(frame),
    buffer: box(xwayland ? window.frame_rect_to_client_rect(frame) : window.get_buffer_rect()),
    type: types[window.get_window_type()],
    unmanaged: window.is_override_redirect(),
    minimized: window.minimized,
    maximized: isMaximized(window),
    fullscreen: window.is_fullscreen(),
    hidden: window.is_hidden(),
    workspace: window.is_on_all_workspaces() ? null : (window.get_workspace()?.index() ?? null),
    owner: window.get_transient_for()?.get_id() ?? null,
    xwayland,
    prompt: window.get_wm_class() === portal && prompts.includes(window.get_title()),
  };
}

const arrangements = {
  focus(window) {
    Main.activateWindow(window);
    // It has the keys at once, and is in front for the pointer only with the next frame.
    return nextFrame();
  },
  close: (window) => window.delete(global.display.get_current_time_roundtrip()),
  minimize: (window) => window.minimize(),
  unminimize: (window) => window.unminimize(),
  maximize: (window) => window.maximize(...both),
  loosen(window) {
    window.unmake_fullscreen();
    window.unmaximize(...both);
  },
  move: (window, [x, y]) => window.move_frame(true, x, y),
  resize: (window, frame) => window.move_resize_frame(true, ...frame),
};

export class Layout {
  operations = {
    layout: () => this.tell(),
    follow: ({ on }) => this._follow(on),
    arrange: async ({ window, action, frame }) =>
      void (await arrangements[action](this.actorOf(window).meta_window, frame)),
  };

  constructor(link) {
    this._link = link;
    this._followed = new Set();
    this._awake = new Map();
  }

  actorOf(id) {
    const actor = actors().find(({ meta_window }) => meta_window.get_id() === id);
    if (!actor) throw new Error("the window has closed");
    return actor;
  }

  /** While a window opens or is restored, it is drawn and picked elsewhere than where it is. */
  still() {
    const moves = (actor) => ["scale-x", "opacity", "translation-x", "x"].some((name) => actor.get_transition(name));
    return until(() => !global.get_window_actors().some(moves), 2000);
  }

  /** Also if only in part: several windows can hide it between them. */
  isCovered(actor) {
    const [all, frame] = [actors(), actor.meta_window.get_frame_rect()];
    const above = all.slice(all.indexOf(actor) + 1).filter(({ visible }) => visible);
    return above.some(({ meta_window }) => meta_window.get_frame_rect().overlap(frame));
  }

  /**
   * A covered window gets no frames, so its app neither draws nor lays out. One that has a clone counts as seen.
   * Returns how to stop.
   */
  keepAwake(actor) {
    let clone = new Clutter.Clone({ source: actor, width: 1, height: 1, opacity: 0 });
    clone.connect("destroy", () => (clone = null));
    Main.uiGroup.add_child(clone);
    return () => clone?.destroy();
  }

  tell() {
    clearTimeout(this._soon);
    this._soon = undefined;
    this._link.send({ event: "layout", ...this._snapshot() });
  }

  destroy() {
    this._follow(false);
  }

  _snapshot() {
    const { panelBox, monitors, primaryIndex } = Main.layoutManager;
    const keyFocus = global.stage.get_key_focus();
    const takesKeys = !shellHasInput() && !(keyFocus instanceof St.Widget);
    return {
      windows: actors()
        // A window is there before its app has drawn it, and before it has its place.
        .filter(({ visible, meta_window }) => visible || meta_window.is_hidden())
        .map(({ meta_window }) => describe(meta_window))
        .reverse(),
      focus: takesKeys ? (global.display.focus_window?.get_id() ?? null) : null,
      shell: shellHasInput() ? box(global.stage) : panelBox.visible ? box(panelBox) : null,
      workspace: global.workspace_manager.get_active_workspace_index(),
      monitors: monitors.map((monitor) => ({
        area: box(monitor),
        scale: global.display.get_monitor_scale(monitor.index),
        main: monitor.index === primaryIndex,
      })),
      // More than 1 where the stage counts in the monitors' own pixels.
      scale: St.ThemeContext.get_for_stage(global.stage).scale_factor,
      pointer: global.get_pointer().slice(0, 2),
      idleMs: global.backend.get_core_idle_monitor().get_idletime(),
    };
  }

  _follow(on) {
    for (const object of this._followed) object.disconnectObject(this);
    for (const sleep of this._awake.values()) sleep();
    this._followed.clear();
    this._awake.clear();
    clearTimeout(this._soon);
    if (!on) return;
    this._listen(global.display, ["restacked", "notify::focus-window"]);
    this._listen(global.stage, ["notify::key-focus"]);
    this._listen(global.workspace_manager, ["active-workspace-changed"]);
    this._listen(Main.layoutManager, ["monitors-changed"]);
    this._listen(Main.overview, ["showing", "hidden"]);
    global.display.connectObject("window-created", (_, window) => this._followWindow(window), this);
    for (const { meta_window } of actors()) this._followWindow(meta_window);
    this.tell();
  }

  _followWindow(window) {
    this._listen(window, windowSignals);
    this._awake.set(window, this.keepAwake(window.get_compositor_private()));
    const forget = () => {
      this._awake.get(window)();
      this._awake.delete(window);
      this._followed.delete(window);
      window.disconnectObject(this);
    };
    window.connectObject("unmanaged", forget, this);
  }

  _listen(object, signals) {
    this._followed.add(object);
    const changed = () => void (this._soon ??= setTimeout(() => this.tell()));
    for (const signal of signals) object.connectObject(signal, changed, this);
  }
}
