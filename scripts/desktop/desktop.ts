// A throwaway X11 desktop for the tests, the demo and the benchmark. It shares nothing with the user's own.
import { execFile, spawn, type ChildProcessByStdio } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { promisify } from "node:util";
import type { Rect } from "../../server/helper/shapes.ts";
import { until } from "./until.ts";

export const checkout = join(import.meta.dirname, "../..");
export const python = "/usr/bin/python3";

const windowManagers = {
  openbox: [],
  xfwm4: ["--sm-client-disable"],
  mutter: ["--x11", "--sm-disable"],
  kwin_x11: [],
};

export type Environment = Record<string, string>;
export type Child = ChildProcessByStdio<Writable, Readable, Readable>;

export interface DesktopOptions {
  windowManager?: keyof typeof windowManagers;
  size?: `${number}x${number}`;
  /** Added to the environment of everything on the desktop. */
  env?: Environment;
}

export interface ListedWindow {
  id: number;
  pid: number;
  title: string;
}

export class Desktop {
  readonly folder = mkdtempSync(join(tmpdir(), "halohand-"));
  readonly home = join(this.folder, "home");
  readonly env: Environment = {
    PATH: process.env.PATH ?? "/usr/bin:/bin",
    LANG: "C.UTF-8",
    HOME: this.home,
    TMPDIR: join(this.folder, "tmp"),
    XDG_RUNTIME_DIR: join(this.folder, "run"),
    XDG_CONFIG_HOME: join(this.home, ".config"),
    XDG_CACHE_HOME: join(this.home, ".cache"),
    XDG_STATE_HOME: join(this.home, ".local/state"),
    XDG_DATA_HOME: join(this.home, ".local/share"),
  };
  readonly #log = join(this.folder, "log");
  readonly #reaper = spawn(process.execPath, [join(import.meta.dirname, "reaper.js"), this.folder], {
    detached: true,
    stdio: ["pipe", "ignore", "inherit"],
  });
  readonly #reaped = once(this.#reaper, "exit");

  static async start(options: DesktopOptions = {}): Promise<Desktop> {
    const desktop = new Desktop();
    try {
      await desktop.#start(options);
      return desktop;
    } catch (cause) {
      const log = desktop.log();
      await desktop.stop();
      throw new Error(`The desktop did not start.\n${log}`, { cause });
    }
  }

  async #start({ windowManager = "openbox", size = "1600x1000", env }: DesktopOptions) {
    writeFileSync(this.#log, "");
    for (const path of Object.values(this.env)) {
      if (path.startsWith(this.folder)) mkdirSync(path, { recursive: true, mode: 0o700 });
    }
    const authority = join(this.folder, "Xauthority");
    Object.assign(this.env, { XAUTHORITY: authority, XDG_SESSION_TYPE: "x11" }, env);
    // There is no settings daemon, no GPU and no file system daemon here.
    Object.assign(this.env, { GSETTINGS_BACKEND: "memory", GSK_RENDERER: "cairo", GIO_USE_VFS: "local" });

    // The server takes any cookie in the file. Clients look theirs up by the number, which is not known yet.
    const cookie = randomBytes(16).toString("hex");
    await this.run("xauth", ["add", ":0", ".", cookie]);
    const server = [
      "-displayfd",
      "1",
      "-auth",
      authority,
      "-screen",
      "0",
      `${size}x24`,
      "-nolisten",
      "tcp",
      "-noreset",
    ];
    const display = `:${await firstLine(this.spawn("Xvfb", server))}`;
    await this.run("xauth", ["add", display, ".", cookie]);
    this.env.DISPLAY = display;

    const bus = `unix:path=${this.folder}/run/bus`;
    this.env.DBUS_SESSION_BUS_ADDRESS = bus;
    await firstLine(this.spawn("dbus-daemon", ["--session", "--nofork", "--print-address", `--address=${bus}`]));

    const query = ["--print-reply=literal", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"];
    const accessibility = await this.run("dbus-send", query);
    await this.run("xprop", ["-root", "-f", "AT_SPI_BUS", "8s", "-set", "AT_SPI_BUS", accessibility.trim()]);

    this.spawn(windowManager, windowManagers[windowManager]).stdout.resume();
    await until(windowManager, async () =>
      (await this.run("xprop", ["-root", "_NET_SUPPORTING_WM_CHECK"])).includes("#"),
    );
  }

  /** Starts a program that ends with the desktop at the latest. Its stderr goes to `log()`. */
  spawn(command: string, args: string[] = [], env: Environment = {}): Child {
    const child = spawn(command, args, { env: { ...this.env, ...env }, cwd: this.home, detached: true });
    const tell = (sign: string) =>
      this.#reaper.stdin.writable && this.#reaper.stdin.write(`${sign}${String(child.pid)}\n`);
    const note = (text: unknown) => {
      if (this.#reaper.stdin.writable) appendFileSync(this.#log, String(text));
    };
    tell("+");
    child.on("exit", () => tell("-")).on("error", note);
    child.stderr.on("data", note);
    child.stdin.on("error", note);
    return child;
  }

  /** Runs a program to its end, and gives its stdout. */
  async run(command: string, args: string[] = [], env: Environment = {}): Promise<string> {
    const options = { env: { ...this.env, ...env }, cwd: this.home, maxBuffer: 64 << 20 };
    return (await promisify(execFile)(command, args, options)).stdout;
  }

  /** Writes a file under the desktop's home, and gives its path. */
  write(name: string, content: string | Uint8Array): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  log(): string {
    return readFileSync(this.#log, "utf8");
  }

  /** The managed windows, oldest first. */
  async windows(): Promise<ListedWindow[]> {
    // wmctrl fails while there is no list yet, and when a window closes under it.
    const { listing } = await until("a list of windows", async () => {
      if (!(await this.run("xprop", ["-root", "_NET_CLIENT_LIST"])).includes("0x")) return { listing: "" };
      return this.run("wmctrl", ["-lp"]).then(
        (listing) => ({ listing }),
        (error: unknown) => {
          if (!/BadWindow|BadDrawable|client list/.test(String(error))) throw error;
          return undefined;
        },
      );
    });
    return [...listing.matchAll(/^(\S+) +\S+ +(\d+) +\S+ (.*)$/gm)].map(([, id, pid, title = ""]) => ({
      id: Number(id),
      pid: Number(pid),
      title,
    }));
  }

  /** Waits for a window with this title. */
  async window(title: string | RegExp, except: ListedWindow[] = []): Promise<ListedWindow> {
    const fits = (window: ListedWindow) =>
      (typeof title === "string" ? window.title === title : title.test(window.title)) &&
      !except.some(({ id }) => id === window.id);
    let seen: ListedWindow[] = [];
    const what = () => `a window ${String(title)} among ${JSON.stringify(seen)}\n${this.log().slice(-2000)}`;
    return until(what, async () => (seen = await this.windows()).find(fits), 60_000);
  }

  /** A window's content area on the screen. */
  async bounds(window: number): Promise<Rect> {
    const facts = await this.run("xwininfo", ["-id", String(window)]);
    const fact = (label: string) => Number(new RegExp(`${label}: +(-?\\d+)`).exec(facts)?.[1]);
    const [x, y] = [fact("Absolute upper-left X"), fact("Absolute upper-left Y")];
    return { x, y, width: fact("Width"), height: fact("Height") };
  }

  /** Saves the whole screen as a PNG, as the person sees it. */
  async screenshot(path = join(this.folder, "screen.png")): Promise<Buffer> {
    const grab = "import sys, PIL.ImageGrab as grab; grab.grab().save(sys.argv[1], compress_level=3)";
    await this.run(python, ["-c", grab, path]);
    return readFileSync(path);
  }

  /** Ends every process of the desktop, and removes its folder. */
  async stop(): Promise<void> {
    this.#reaper.stdin.end();
    await this.#reaped;
  }
}

async function firstLine(child: Child): Promise<string> {
  for await (const line of createInterface({ input: child.stdout })) {
    child.stdout.resume();
    return line;
  }
  throw new Error(`${child.spawnfile} ended before it was ready`);
}
