// Finds the desktop when a client has stripped its variables, in the environments of this user's other processes.
// It runs before anything has read the environment, so it imports nothing that does.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { tolerate } from "../errors.ts";
import type { Environment } from "../files.ts";

/** What it takes to reach a desktop, and to meet the others who work on it. */
export const reachVariables = ["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];
/** What lets an app be found, and start as it would from the desktop's menu. */
// prettier-ignore
export const appVariables = [
  "WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "XDG_DATA_DIRS", "XDG_CONFIG_DIRS",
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
  return display !== undefined && [socket, bus, env.XAUTHORITY].every((path) => !path || existsSync(path));
}

/** Whether it is of a desktop that `given` could mean. */
function fits(env: Environment, given: Environment): boolean {
  if (!isUsable(env)) return false;
  if (given.DISPLAY) return displayOf(env) === displayOf(given);
  return reachVariables.every((name) => !given[name] || !env[name] || given[name] === env[name]);
}

const completeness = (env: Environment): number => reachVariables.filter((name) => env[name]).length;

/** One environment for each local desktop of this user: the oldest of the fullest, which is the session's own. */
export function desktopsFor(given: Environment): Environment[] {
  const worstFirst = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map(processOf)
    .filter(({ env }) => displayOf(env)?.startsWith(":") && fits(env, given))
    // GNOME gives its own services a second number for the same display.
    .filter(({ env }) => env.DISPLAY !== env.GNOME_SETUP_DISPLAY)
    .sort((a, b) => completeness(a.env) - completeness(b.env) || b.start - a.start);
  return [...new Map(worstFirst.map(({ env }) => [displayOf(env), env])).values()];
}

function adopt(env: Environment, source: Environment, ...alsoAtHome: string[]): void {
  if (reachVariables.every((name) => env[name] || !source[name])) return;
  const atHome = !env.HOME || env.HOME === source.HOME ? ["HOME", ...folderVariables, ...alsoAtHome] : [];
  for (const name of [...reachVariables, ...appVariables, ...atHome]) {
    if (!env[name] && source[name]) env[name] = source[name];
  }
}

/** Adds what is missing: from the client, else from this user's only desktop. An empty DISPLAY means none. */
export function findDesktop(env: Environment): void {
  if (env.DISPLAY === "" || completeness(env) === reachVariables.length) return;
  for (const ancestor of ancestors()) if (fits(ancestor, env)) adopt(env, ancestor, "HALOHAND_SETTINGS");
  // Many desktops set no XAUTHORITY, and keep their cookie in the home folder.
  const cookieAtHome = existsSync(`${env.HOME ?? ""}/.Xauthority`);
  if (reachVariables.every((name) => env[name] || (name === "XAUTHORITY" && cookieAtHome))) return;
  const [only, another] = desktopsFor(env);
  if (only && !another) adopt(env, only);
}
