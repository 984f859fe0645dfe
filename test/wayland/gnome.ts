// Headless GNOME Shell. The person's devices and the compositor's word come through its Eval method.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, python } from "../../scripts/desktop/desktop.ts";
import { until } from "../../scripts/desktop/until.ts";
import type { Compositor, Session, Setup } from "./compositor.ts";
import type { WaylandDesktop } from "./desktop.ts";
import { listens } from "./listens.ts";

/** Runs the body of an async function inside the Shell. */
export async function inShell(desktop: WaylandDesktop, body: string) {
  const script = `(async () => {
    const { Clutter, Gio, GLib, Meta, Shell, St } = imports.gi;
    const windows = global.get_window_actors().filter((actor) => !actor.is_destroyed()).map((actor) => actor.meta_window);
    const find = (id) => windows.find((window) => window.get_id() === id);
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const now = GLib.get_monotonic_time;
    ${body}
  })()`;
  const call = ["--print-reply=literal", "--dest=org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell.Eval"];
  const reply = await desktop.run("dbus-send", [...call, `string:${script}`]);
  const [, worked, result = ""] = /boolean (\w+)\s*(.*)/s.exec(reply)!;
  if (worked !== "true") throw new Error(`The Shell failed: ${result}`);
  return result.trim() ? JSON.parse(result) : undefined;
}

export const extensionSocket = ({ env }: WaylandDesktop) => `${env.XDG_RUNTIME_DIR}/halohand-gnome/wayland-0`;

/** Runs Python with the helper's package at hand. */
const withHelper = (desktop: WaylandDesktop, code: string) =>
  desktop.run(python, ["-B", "-c", code], { PYTHONPATH: join(checkout, "helper-linux") });

const settings = ({ layout, scale }: Setup) => `
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
scaling-factor=uint32 ${Number.isInteger(scale) ? scale : 0}
[org/gnome/desktop/background]
picture-options='none'
[org/gnome/desktop/notifications]
show-banners=false
[org/gnome/desktop/search-providers]
disable-external=true
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/desktop/input-sources]
sources=[('xkb', '${layout}')]
[org/gnome/mutter]
auto-maximize=false
`;

/** Services that a session would start, and that only cost time here. */
const unneeded = [
  ...["Shell.CalendarServer", "Shell.Screencast", "Shell.Notifications", "ScreenSaver", "OnlineAccounts"].map(
    (name) => `org.gnome.${name}`,
  ),
  ...["LocalSearch3", "Tracker3.Miner.Files"].map((name) => `org.freedesktop.${name}`),
  "org.gtk.vfs.Daemon",
];

/** Starts the Shell as a login does. */
export async function logIn(desktop: WaylandDesktop, { width, height, scale }: Setup) {
  const monitor = `${width * scale}x${height * scale}`;
  const flags = ["--headless", "--unsafe-mode", "--virtual-monitor", monitor, "--wayland-display", "wayland-0"];
  desktop.spawn("gnome-shell", flags, { LP_NUM_THREADS: "0" });
  const hasStarted = () => inShell(desktop, "return Main.layoutManager._startingUp === false").catch(() => false);
  await until("GNOME Shell", hasStarted, 120_000);
  const env = await inShell(
    desktop,
    `Main.overview.hide();
    const seat = Clutter.get_default_backend().get_default_seat();
    globalThis.keyboard = seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);
    globalThis.pointer = seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);
    pointer.notify_absolute_motion(now(), 900, 900);
    return { DISPLAY: GLib.getenv("DISPLAY"), XAUTHORITY: GLib.getenv("XAUTHORITY") };`,
  );
  Object.assign(desktop.env, env, { WAYLAND_DISPLAY: "wayland-0" });
  await desktop.run("dbus-update-activation-environment", ["--all"]);
  if (scale === 1) return;
  // It tells X11 apps, and so the card, of the scale.
  desktop.spawn("/usr/libexec/gsd-xsettings");
  const resources = () => desktop.run("xprop", ["-root", "RESOURCE_MANAGER"]);
  await until("the scale of X11 apps", async () => (await resources()).includes("Xft.dpi"), 60_000);
}

async function prepare(desktop: WaylandDesktop, setup: Setup) {
  const system = `${desktop.env.XDG_RUNTIME_DIR}/system-bus`;
  Object.assign(desktop.env, {
    XDG_CURRENT_DESKTOP: "GNOME",
    GIO_USE_VOLUME_MONITOR: "unix",
    GSETTINGS_BACKEND: "keyfile",
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${system}`,
  });
  desktop.write(".config/glib-2.0/settings/keyfile", settings(setup));
  desktop.write(".config/xdg-desktop-portal/portals.conf", "[preferred]\ndefault=gnome;gtk;\n");
  for (const name of unneeded) {
    const service = `[D-BUS Service]\nName=${name}\nExec=/bin/false\n`;
    writeFileSync(`${desktop.env.XDG_RUNTIME_DIR}/dbus-1/services/${name}.service`, service);
  }
  await desktop.run("dbus-send", [
    "--print-reply",
    "--dest=org.freedesktop.DBus",
    "/",
    "org.freedesktop.DBus.ReloadConfig",
  ]);
  // The Shell needs a system bus, and nothing on it.
  const open = `<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/></policy>`;
  const config = desktop.write("system.conf", `<busconfig><listen>unix:path=${system}</listen>${open}</busconfig>`);
  desktop.spawn("dbus-daemon", ["--nofork", `--config-file=${config}`]);
  await until("the system bus", () => listens(system));
  await desktop.run("dbus-update-activation-environment", ["--all"]);
}

/** What the portal stores when the person allows remote interaction and has that remembered. */
async function rememberConsent(desktop: WaylandDesktop) {
  const token = "5f0e7a52-0c1d-4b6e-9a43-7d2b8c1e6f90";
  const store = "org.freedesktop.impl.portal.PermissionStore";
  const data = "<('GNOME', uint32 1, <(int64 0, int64 0, uint32 3, false, @a(uuv) [])>)>";
  const call = ["call", "--session", "-d", store, "-o", `/${store.replaceAll(".", "/")}`, "-m", `${store}.Set`];
  await desktop.run("gdbus", [...call, "remote-desktop", "true", token, "{'': ['yes']}", data]);
  desktop.write(".local/state/halohand/portal-gnome.token", token);
}

function sessionOf(desktop: WaylandDesktop): Session {
  const run = (body: string) => inShell(desktop, body);
  // The devices hand their events to another thread.
  const settled = "await sleep(20);";
  const clipboard = "St.Clipboard.get_default()";
  return {
    windows: () =>
      run(`return windows
        .filter((window) => window.get_window_type() <= Meta.WindowType.MODAL_DIALOG || window.get_title() === "halohand")
        .filter((window) => window.get_frame_rect().width > 0 && (window.minimized || window.get_compositor_private()?.visible))
        .map((window) => {
          const frame = window.get_frame_rect();
          const { x, y, width, height } = frame.intersect(window.frame_rect_to_client_rect(frame))[1];
          const [id, pid, title] = [window.get_id(), window.get_pid(), window.get_title() ?? ""];
          return { id, pid, title, bounds: { x, y, width, height }, focused: window.has_focus() };
        });`),
    activate: (id) => run(`Main.activateWindow(find(${id}));`),
    place: (id, { x, y }) =>
      run(`const frame = find(${id}).get_frame_rect();
        const titleBar = Math.max(find(${id}).frame_rect_to_client_rect(frame).y - frame.y, 0);
        find(${id}).move_frame(true, ${x}, ${y} - titleBar);`),
    pointer: () => run("const [x, y] = global.get_pointer(); return { x, y };"),
    screenshot: (path) =>
      run(`const stream = Gio.File.new_for_path(${JSON.stringify(path)}).replace(null, false, 0, null);
        await new Shell.Screenshot().screenshot(false, stream);
        stream.close(null);`),
    keys: (events) =>
      run(`for (const [code, down] of ${JSON.stringify(events)}) keyboard.notify_key(now(), code, +down); ${settled}`),
    move: (path) =>
      run(`for (const { x, y } of ${JSON.stringify(path)}) {
          pointer.notify_absolute_motion(now(), x, y);
          GLib.usleep(8000);
          await sleep(0);
        } ${settled}`),
    click: (button) =>
      run(`for (const state of [1, 0]) pointer.notify_button(now(), ${[1, 3, 2][button - 0x110]}, state); ${settled}`),
    clipboard: {
      copy: (text) => run(`${clipboard}.set_text(St.ClipboardType.CLIPBOARD, ${JSON.stringify(text)});`),
      paste: () =>
        run(
          `return new Promise((got) => ${clipboard}.get_text(St.ClipboardType.CLIPBOARD, (_, text) => got(text ?? "")));`,
        ),
    },
  };
}

/** A test of the set-up itself turns this off before it starts its desktop. */
export const gnome = { isSetUp: true };

export const compositor: Compositor = {
  limits: { titleBar: 37 },
  async start(desktop, setup) {
    await prepare(desktop, setup);
    if (gnome.isSetUp) {
      const installation = "from halohand_helper.wayland.gnome.installation import Installation";
      await withHelper(desktop, `import asyncio\n${installation}\nasyncio.run(Installation().install())`);
      await rememberConsent(desktop);
    }
    await logIn(desktop, setup);
    if (gnome.isSetUp) await until("the extension", () => listens(extensionSocket(desktop)));
    return sessionOf(desktop);
  },
};
