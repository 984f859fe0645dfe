// A throwaway Wayland desktop. It shares nothing with the user's own.
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Home } from "../../scripts/desktop/home.ts";
import { until } from "../../scripts/desktop/until.ts";
import { chosen, type Session, type Setup, type Shown } from "./compositor.ts";
import { listens } from "./listens.ts";

export class WaylandDesktop extends Home {
  session!: Session;

  static async start(setup: Partial<Setup> = {}): Promise<WaylandDesktop> {
    const desktop = new WaylandDesktop(mkdtempSync(join(tmpdir(), "halohand-")));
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
    Object.assign(this.env, {
      PATH: "/usr/local/bin:/usr/bin:/bin",
      XDG_SESSION_TYPE: "wayland",
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.folder}/run/bus`,
      QT_QPA_PLATFORM: "wayland",
      GSK_RENDERER: "cairo",
      GIO_USE_VFS: "local",
    });
    this.spawn("dbus-daemon", ["--session", "--nofork", `--address=${this.env.DBUS_SESSION_BUS_ADDRESS}`]);
    await until("the session bus", () => listens(join(this.folder, "run/bus")));
    await this.run("dbus-send", ["--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress"]);
    this.session = await (await chosen()).start(this, setup);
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
}
