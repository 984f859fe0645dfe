// Finds the desktop when a client has stripped its variables, in the environments of this user's other processes.
// It runs before anything has read the environment, so it imports nothing that does.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { tolerate } from "../errors.ts";
import type { Environment } from "../files.ts";

/** What it takes to reach a desktop, and to meet the others who work on it. */
export const reachVariables = [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "DBUS_SESSION_BUS_ADDRESS",
  "XDG_RUNTIME_DIR",
];
/** What lets an app be found, and start as it would from the desktop's menu. */
// prettier-ignore
export const appVariables = [
  "AT_SPI_BUS_ADDRESS", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "XDG_DATA_DIRS", "XDG_CONFIG_DIRS",
  "LANG", "XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE", "GDK_SCALE", "QT_SCALE_FACTOR", "QT_QPA_PLATFORMTHEME",
];
export const folderVariables = ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"];

interface Process {
  parent: number;
  start: number;
  env: Environment;
}

/** `:0`, `:0.0` and `unix:0` are one display. */
export function displayOf({ DISPLAY = "" }: Environment): string | undefined {
  return /^(?:unix)?(.*:\d+)(?:\.\d+)?$/.exec(DISPLAY)?.[1];
}

/** The compositor's socket. A desktop that has one is a Wayland desktop, whatever DISPLAY says. */
export function compositorOf({ WAYLAND_DISPLAY, XDG_RUNTIME_DIR = "/" }: Environment): string | undefined {
  const socket = WAYLAND_DISPLAY && resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY);
  return socket && existsSync(socket) ? socket : undefined;
}

/** A compositor locks its XWayland's number in its own name. An X server, also NX's, does so itself or not at all. */
export function isXWayland(env: Environment): boolean {
  const lock = `/tmp/.X${displayOf(env)?.slice(1) ?? ""}-lock`;
  const holder = existsSync(lock) ? readOwn(parseInt(readFileSync(lock, "latin1")), "comm") : undefined;
  return holder !== undefined && !/^(X(?!wayland)|nx|x2go)/.test(holder);
}

/** Nothing once the process has gone, and for what is another user's. */
function readOwn(pid: number | string, file: string): string | undefined {
  try {
    if (file !== "stat" && statSync(`/proc/${pid}`).uid !== process.getuid?.()) return undefined;
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (thrown) {
    tolerate("ENOENT", "ESRCH", "EACCES", "EPERM")(thrown);
    return undefined;
  }
}

function processOf(pid: number | string): Process {
  const stat = readOwn(pid, "stat") ?? "";
  const fields = stat.slice(stat.lastIndexOf(") ") + 2).split(" ");
  const pairs = (readOwn(pid, "environ") ?? "").matchAll(/(?:^|\0)([A-Z_]+)=([^\0]+)/g);
  const env = Object.fromEntries([...pairs].map(([, name = "", value]) => [name, value]));
  return { parent: Number(fields[1]), start: Number(fields[19]), env };
}

function ancestors(): Environment[] {
  const found: Environment[] = [];
  for (let pid = process.ppid; pid > 0;) {
    const { parent, env } = processOf(pid);
    found.push(env);
    pid = parent;
  }
  return found;
}

/** A process can outlive its login, as in tmux, or see other files than we do, as in a Flatpak. */
function isUsable(env: Environment): boolean {
  const display = displayOf(env);
  const socket = display?.startsWith(":") ? `/tmp/.X11-unix/X${display.slice(1)}` : undefined;
  const bus = /^unix:path=([^,;%]+)(?:,|$)/.exec(env.DBUS_SESSION_BUS_ADDRESS ?? "")?.[1];
  return (
    (display ?? compositorOf(env)) !== undefined &&
    [socket, bus, env.XAUTHORITY].every((path) => !path || existsSync(path))
  );
}

/** Whether it is of a desktop that `given` could mean. */
function fits(env: Environment, given: Environment): boolean {
  if (!isUsable(env)) return false;
  if (compositorOf(given)) return compositorOf(env) === compositorOf(given);
  if (given.DISPLAY) return displayOf(env) === displayOf(given);
  // An agent's private desktop is nobody's own.
  if (env.XAUTHORITY?.startsWith("/tmp/halohand-private-")) return false;
  return reachVariables.every((name) => !given[name] || !env[name] || given[name] === env[name]);
}

const completeness = (env: Environment): number => reachVariables.filter((name) => env[name]).length;

/** One environment for each local desktop of this user: the oldest of the fullest, which is the session's own. */
export function desktopsFor(given: Environment): Environment[] {
  const found = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map(processOf)
    .filter(({ env }) => (compositorOf(env) ?? displayOf(env)?.startsWith(":")) && fits(env, given))
    // GNOME gives its own services a second number for the same display.
    .filter(({ env }) => !env.DISPLAY || env.DISPLAY !== env.GNOME_SETUP_DISPLAY)
    .sort((a, b) => completeness(a.env) - completeness(b.env) || b.start - a.start);
  // A compositor that is nested in the session may pass the session's DISPLAY on to its own apps, which are younger.
  if (given.DISPLAY && !compositorOf(given)) return found.slice(-1).map(({ env }) => env);
  const compositors = new Map(
    found.filter(({ env }) => compositorOf(env)).map(({ env }) => [displayOf(env), compositorOf(env)]),
  );
  // A Wayland desktop and its XWayland are one, and the best comes last.
  const keyOf = (env: Environment) =>
    env.DISPLAY && !isXWayland(env)
      ? displayOf(env)
      : (compositorOf(env) ?? compositors.get(displayOf(env)) ?? displayOf(env));
  return [...new Map(found.map(({ env }) => [keyOf(env), env])).values()];
}

function adopt(env: Environment, from: Environment, ...alsoAtHome: string[]): void {
  // An X11 desktop that is nested in a Wayland login stays X11.
  const source = env.DISPLAY && !isXWayland(env) ? { ...from, WAYLAND_DISPLAY: undefined } : from;
  if (reachVariables.every((name) => env[name] || !source[name])) return;
  const atHome = !env.HOME || env.HOME === source.HOME ? ["HOME", ...folderVariables, ...alsoAtHome] : [];
  for (const name of [...reachVariables, ...appVariables, ...atHome]) {
    if (!env[name] && source[name]) env[name] = source[name];
  }
}

function isWhole(env: Environment, cookieAtHome: boolean): boolean {
  const screen = compositorOf(env) ?? (env.DISPLAY && (env.XAUTHORITY ?? cookieAtHome) && !isXWayland(env));
  return Boolean(screen && env.DBUS_SESSION_BUS_ADDRESS && env.XDG_RUNTIME_DIR);
}

/** Adds what is missing: from the client, else from this user's only desktop. An empty DISPLAY means none. */
export function findDesktop(env: Environment): void {
  if (env.DISPLAY === "" || isWhole(env, false)) return;
  for (const ancestor of ancestors()) if (fits(ancestor, env)) adopt(env, ancestor, "HALOHAND_SETTINGS");
  // Many desktops set no XAUTHORITY, and keep their cookie in the home folder.
  if (isWhole(env, existsSync(`${env.HOME ?? ""}/.Xauthority`))) return;
  const fitting = desktopsFor(env);
  // One that has more of what was passed goes before those that merely do not contradict it.
  const shared = (desktop: Environment) =>
    reachVariables.filter((name) => env[name] && env[name] === desktop[name]).length;
  const most = Math.max(...fitting.map(shared));
  const [only, another] = fitting.filter((desktop) => shared(desktop) === most);
  if (only && !another) adopt(env, only);
}
