// The product's private desktop with a home of its own, for the tests, the demo and the benchmark.
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Rect } from "../../server/helper/shapes.ts";
import type { Variables } from "../../server/private/session.ts";
import { startX11, withoutServices } from "../../server/private/x11.ts";
import { Home } from "./home.ts";
import { until } from "./until.ts";

export const checkout = join(import.meta.dirname, "../..");
export const python = "/usr/bin/python3";

const windowManagers = {
  openbox: [],
  xfwm4: ["--sm-client-disable"],
  mutter: ["--x11", "--sm-disable"],
  kwin_x11: [],
};

export type Environment = Variables;
export type { Child } from "../../server/private/session.ts";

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

export class Desktop extends Home {
  static async start({ windowManager = "openbox", size = "1600x1000", env }: DesktopOptions = {}): Promise<Desktop> {
    const desktop = new Desktop(mkdtempSync(join(tmpdir(), "halohand-")));
    Object.assign(desktop.env, env, withoutServices);
    try {
      await startX11(desktop, { size, windowManager: [windowManager, ...windowManagers[windowManager]] });
      return desktop;
    } catch (cause) {
      await desktop.stop();
      throw new Error(`The desktop did not start.\n${desktop.log()}`, { cause });
    }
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

  /** Waits for a window with this title. A new program can be given the ids of one that has just ended. */
  async window(title: string | RegExp, except: ListedWindow[] = []): Promise<ListedWindow> {
    const fits = (window: ListedWindow) =>
      (typeof title === "string" ? window.title === title : title.test(window.title)) &&
      !except.some(({ id, pid }) => id === window.id && pid === window.pid);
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
}
