import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { until } from "../../scripts/desktop/until.ts";
import { python } from "../../scripts/desktop/desktop.ts";
import type { Compositor, Shown } from "./compositor.ts";
import type { WaylandDesktop } from "./desktop.ts";

export const swaymsg = (desktop: WaylandDesktop, ...words: string[]) => desktop.run("swaymsg", ["--", ...words]);

type Node = Record<string, any>;
const views = (node: Node): Node[] => (node.pid ? [node] : [...node.nodes, ...node.floating_nodes].flatMap(views));

export const compositor: Compositor = {
  limits: {
    noShake: true,
    coarseFence: true,
    noCoveredCapture: true,
    noMaximize: true,
    noModality: true,
    noPopups: true,
  },

  async start(desktop, { width, height, scale, layout }) {
    const told = join(desktop.folder, "sway.env");
    const config = [
      `output * mode ${width * scale}x${height * scale} scale ${scale}`,
      "for_window [all] floating enable",
      "xwayland enable",
      "focus_follows_mouse no",
      `exec env >${told}.part && mv ${told}.part ${told}`,
    ];
    Object.assign(desktop.env, { XDG_CURRENT_DESKTOP: "sway", GSETTINGS_BACKEND: "memory", GTK_USE_PORTAL: "0" });
    const headless = { WLR_BACKENDS: "headless", WLR_RENDERER: "pixman", WLR_LIBINPUT_NO_DEVICES: "1" };
    desktop.spawn("sway", ["-c", desktop.write("sway.conf", config.join("\n"))], headless);
    await until("Sway", () => existsSync(told), 60_000);
    for (const [, name, value] of readFileSync(told, "utf8").matchAll(/^(WAYLAND_DISPLAY|DISPLAY|SWAYSOCK)=(.*)$/gm)) {
      desktop.env[name!] = value!;
    }

    const script = join(import.meta.dirname, "sway_person.py");
    const devices = desktop.spawn(python, ["-B", script, layout, String(width), String(height)]);
    const answers = createInterface({ input: devices.stdout })[Symbol.asyncIterator]();
    const tell = async (order: object) => {
      devices.stdin.write(`${JSON.stringify(order)}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`The person's devices have gone.\n${desktop.log().slice(-2000)}`);
      return JSON.parse(value);
    };
    await tell({});

    const tree = async () => views(JSON.parse(await desktop.run("swaymsg", ["-t", "get_tree"])));
    const shown = ({ id, pid, name, rect, window_rect: inner, focused }: Node): Shown => ({
      ...{ id, pid, focused, title: name ?? "" },
      bounds: { ...inner, x: rect.x + inner.x, y: rect.y + inner.y },
    });
    return {
      windows: async () => (await tree()).map(shown),
      activate: async (id) => void (await swaymsg(desktop, `[con_id=${id}] focus`)),
      async place(id, { x, y }) {
        const { window_rect: inner, deco_rect: bar } = (await tree()).find((view) => view.id === id)!;
        await swaymsg(desktop, `[con_id=${id}] move absolute position ${x - inner.x} ${y - inner.y - bar.height}`);
      },
      async pointer() {
        const [x, y] = await until("the pointer to show", () => tell({ pointer: true }));
        return { x, y };
      },
      screenshot: async (path) => void (await desktop.run("grim", [path])),
      keys: (keys) => tell({ keys }),
      move: (path) => tell({ path }),
      click: (click) => tell({ click }),
    };
  },
};
