// A throwaway Wayland desktop. It shares nothing with the user's own.
import { spawn, execFile } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { until } from "../../scripts/desktop/until.ts";
import { chosen, type Session, type Setup, type Shown } from "./compositor.ts";

type Environment = Record<string, string>;

export class WaylandDesktop {
  readonly folder = mkdtempSync(join(tmpdir(), "halohand-"));
  readonly home = join(this.folder, "home");
  readonly env: Environment = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    LANG: "C.UTF-8",
    HOME: this.home,
    TMPDIR: join(this.folder, "tmp"),
    XDG_RUNTIME_DIR: join(this.folder, "run"),
    XDG_CONFIG_HOME: join(this.home, ".config"),
    XDG_CACHE_HOME: join(this.home, ".cache"),
    XDG_STATE_HOME: join(this.home, ".local/state"),
    XDG_DATA_HOME: join(this.home, ".local/share"),
    XDG_SESSION_TYPE: "wayland",
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.folder}/run/bus`,
    QT_QPA_PLATFORM: "wayland",
    GSK_RENDERER: "cairo",
    GIO_USE_VFS: "local",
  };
  session!: Session;
  readonly #log = join(this.folder, "log");
  readonly #reaper = spawn(process.execPath, [join(import.meta.dirname, "reaper.js"), this.folder], {
    detached: true,
    stdio: ["pipe", "ignore", "inherit"],
  });
  readonly #reaped = once(this.#reaper, "exit");

  static async start(setup: Partial<Setup> = {}): Promise<WaylandDesktop> {
    const desktop = new WaylandDesktop();
    try {
      await desktop.#start({ width: 1920, height: 1000, scale: 1, layout: "us", ...setup });
      return desktop;
    } catch (cause) {
      const log = desktop.log();
      await desktop.stop();
      throw new Error(`The desktop did not start.\n${log}`, { cause });
    }
  }

  async #start(setup: Setup) {
    writeFileSync(this.#log, "");
    for (const path of Object.values(this.env)) {
      if (path.startsWith(this.folder)) mkdirSync(path, { recursive: true, mode: 0o700 });
    }
    this.spawn("dbus-daemon", ["--session", "--nofork", `--address=${this.env.DBUS_SESSION_BUS_ADDRESS}`]);
    await until("the session bus", () => existsSync(join(this.folder, "run/bus")));
    await this.run("dbus-send", ["--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"]);
    this.session = await (await chosen()).start(this, setup);
  }

  /** Starts a program that ends with the desktop at the latest. Its stderr goes to `log()`. */
  spawn(command: string, args: string[] = [], env: Environment = {}) {
    const child = spawn(command, args, { env: { ...this.env, ...env }, cwd: this.home, detached: true });
    const note = (text: unknown) => this.#reaper.stdin.writable && appendFileSync(this.#log, String(text));
    const tell = (sign: string) => this.#reaper.stdin.writable && this.#reaper.stdin.write(`${sign}${child.pid}\n`);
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

  windows(): Promise<Shown[]> {
    return this.session.windows();
  }

  /** Waits for a window with this title. */
  window(title: string | RegExp, except: { id: number }[] = []): Promise<Shown> {
    const fits = (window: Shown) =>
      (typeof title === "string" ? window.title === title : title.test(window.title)) &&
      !except.some(({ id }) => id === window.id);
    let seen: Shown[] = [];
    const what = () => `a window ${title} among ${JSON.stringify(seen)}\n${this.log().slice(-2000)}`;
    return until(what, async () => (seen = await this.windows()).find(fits), 90_000);
  }

  async bounds(window: number) {
    return (await this.windows()).find(({ id }) => id === window)!.bounds;
  }

  async screenshot(path = join(this.folder, "screen.png")): Promise<Buffer> {
    await this.session.screenshot(path);
    return readFileSync(path);
  }

  /** Ends every process of the desktop, and removes its folder. */
  async stop(): Promise<void> {
    this.#reaper.stdin.end();
    await this.#reaped;
  }
}
