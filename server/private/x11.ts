// Gives a session an X server, its buses and a window manager, all closed to other users.
import { randomBytes, randomInt } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Child, Session } from "./session.ts";

export interface Screen {
  size: `${number}x${number}`;
  /** Its command line. */
  windowManager: string[];
}

/** There is no settings daemon, no GPU and no file system daemon here. */
export const withoutServices = { GSETTINGS_BACKEND: "memory", GSK_RENDERER: "cairo", GIO_USE_VFS: "local" };

/** What vision models point best on. */
export const privateScreen = { width: 1280, height: 800 };

const patienceMs = 30_000;

/** The kernel ends it with this process, also if the supervisor is killed in the same instant. */
export const spawnTied = (session: Session, words: string[]): Child =>
  session.spawn("setpriv", ["--pdeathsig", "TERM", ...words]);

/** Nothing, if it ends before it prints one. */
async function firstLine(child: Child): Promise<string | undefined> {
  for await (const line of createInterface({ input: child.stdout })) {
    child.stdout.resume();
    return line;
  }
  return undefined;
}

/** An Xauthority file's one entry: a family, and four fields that each start with their length. */
function authority(display: number): Buffer {
  const short = (value: number): Buffer => Buffer.of(value >> 8, value & 0xff);
  const local = 256;
  const texts = [hostname(), String(display), "MIT-MAGIC-COOKIE-1"].map((text) => Buffer.from(text));
  return Buffer.concat([short(local), ...[...texts, randomBytes(16)].flatMap((field) => [short(field.length), field])]);
}

async function startDisplay(session: Session, size: string): Promise<Child> {
  const cookie = join(session.folder, "Xauthority");
  for (let failures = 0; failures < 3;) {
    // Left to itself Xvfb takes the lowest number that looks free, which is where stale variables and logins point.
    const number = randomInt(1000, 50_000);
    const socket = `/tmp/.X11-unix/X${number}`;
    if (existsSync(socket)) continue;
    writeFileSync(cookie, authority(number), { mode: 0o600 });
    const options = ["-displayfd", "1", "-auth", cookie, "-screen", "0", `${size}x24`, "-nolisten", "tcp", "-noreset"];
    const server = spawnTied(session, ["Xvfb", `:${number}`, ...options]);
    if (await firstLine(server)) {
      session.alsoRemove(socket);
      Object.assign(session.env, { DISPLAY: `:${number}`, XAUTHORITY: cookie, XDG_SESSION_TYPE: "x11" });
      return server;
    }
    failures++;
  }
  throw new Error("Xvfb ended before it was ready");
}

async function startBuses(session: Session): Promise<Child> {
  const address = session.env.DBUS_SESSION_BUS_ADDRESS ?? "";
  const bus = spawnTied(session, ["dbus-daemon", "--session", "--nofork", "--print-address", `--address=${address}`]);
  if (!(await firstLine(bus))) throw new Error("dbus-daemon ended before it was ready");
  const query = ["--print-reply=literal", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"];
  const accessibility = await session.run("dbus-send", query);
  await session.run("xprop", ["-root", "-f", "AT_SPI_BUS", "8s", "-set", "AT_SPI_BUS", accessibility.trim()]);
  return bus;
}

async function startWindowManager(session: Session, words: string[]): Promise<Child> {
  const manager = spawnTied(session, words);
  manager.stdout.resume();
  const deadline = performance.now() + patienceMs;
  for (let pauseMs = 10; manager.exitCode === null && performance.now() < deadline; pauseMs *= 1.2) {
    await sleep(Math.min(pauseMs, 100));
    if ((await session.run("xprop", ["-root", "_NET_SUPPORTING_WM_CHECK"])).includes("#")) return manager;
  }
  throw new Error(`${words[0] ?? ""} did not take over the display`);
}

/** Adds the variables that reach it to the session's, whose runtime folder must be `run` in its folder. */
export async function startX11(session: Session, { size, windowManager }: Screen) {
  session.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${session.folder}/run/bus`;
  const display = await startDisplay(session, size);
  const [bus, manager] = await Promise.all([startBuses(session), startWindowManager(session, windowManager)]);
  return { display, bus, manager };
}
