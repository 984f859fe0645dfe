// KWin inside Xvfb, whose keyboard, mouse and screen are the person's.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { until } from "../../scripts/desktop/until.ts";
import { connectHelper } from "../../server/helper/connect.ts";
import type { Compositor, Session, Setup } from "./compositor.ts";
import type { WaylandDesktop } from "./desktop.ts";

const python = "/usr/bin/python3";
const xButtons: Record<number, number> = { 0x110: 1, 0x111: 3, 0x112: 2 };

async function startScreen(desktop: WaylandDesktop, size: string) {
  const XAUTHORITY = join(desktop.folder, "Xauthority");
  const authorize = (display: string) => desktop.run("xauth", ["add", display, ".", cookie], { XAUTHORITY });
  const cookie = randomBytes(16).toString("hex");
  await authorize(":0");
  const options = [
    "-displayfd",
    "1",
    "-auth",
    XAUTHORITY,
    "-screen",
    "0",
    `${size}x24`,
    "-nolisten",
    "tcp",
    "-noreset",
  ];
  const [number] = await once(createInterface({ input: desktop.spawn("Xvfb", options).stdout }), "line");
  await authorize(`:${number}`);
  return { DISPLAY: `:${number}`, XAUTHORITY };
}

async function start(desktop: WaylandDesktop, { width, height, scale, layout }: Setup): Promise<Session> {
  const screen = await startScreen(desktop, `${width * scale}x${height * scale}`);
  Object.assign(desktop.env, { XDG_CURRENT_DESKTOP: "KDE", KDE_SESSION_VERSION: "6" });
  // Plasma brings this menu, through which KWin finds desktop entries.
  const menu = "<Menu><Name>Applications</Name><DefaultAppDirs/><Include><All/></Include></Menu>";
  desktop.write(".config/menus/applications.menu", menu);
  desktop.write(".config/kxkbrc", `[Layout]\nUse=true\nLayoutList=${layout}\n`);
  desktop.write(".config/kdeglobals", "[KDE]\nAnimationDurationFactor=0\n");
  // As System Settings stores it. The option alone only makes the window larger.
  const placed = { enabled: true, outputIndex: 0, position: { x: 0, y: 0 }, priority: 0 };
  const outputs = [
    { name: "outputs", data: [{ connectorName: "X11-0", scale }] },
    { name: "setups", data: [{ lidClosed: false, outputs: [placed] }] },
  ];
  desktop.write(".config/kwinoutputconfig.json", JSON.stringify(outputs));

  // With that display in their environment, these two would pass for a second desktop of the session.
  const outside = { XAUTHORITY: screen.XAUTHORITY, DISPLAY: "", WAYLAND_DISPLAY: "" };
  const size = ["--width", width, "--height", height, "--scale", scale].map(String);
  const session = desktop.write("session", `#!/bin/sh\necho "$DISPLAY" >"$HOME/display"\n`);
  await desktop.run("chmod", ["+x", session]);
  const nested = [`--x11-display=${screen.DISPLAY}`, "--socket=wayland-0", "--xwayland", ...size, session];
  desktop.spawn("kwin_wayland", nested, { ...outside, QT_QPA_PLATFORM: "" }).stdout.resume();
  const written = join(desktop.home, "display");
  const DISPLAY = await until("KWin", () => existsSync(written) && readFileSync(written, "utf8").trim(), 120_000);
  Object.assign(desktop.env, { WAYLAND_DISPLAY: "wayland-0", DISPLAY });

  const puppet = desktop.spawn(python, ["-B", join(import.meta.dirname, "kwin_session.py"), screen.DISPLAY], outside);
  const answers = createInterface({ input: puppet.stdout })[Symbol.asyncIterator]();
  async function ask(...order: unknown[]) {
    puppet.stdin.write(`${JSON.stringify(order)}\n`);
    const { value, done } = await answers.next();
    if (done) throw new Error(`kwin_session.py has ended.\n${desktop.log().slice(-2000)}`);
    return JSON.parse(value);
  }
  await ask("move", [[width * scale - 1, height * scale - 1]]);

  Object.assign(process.env, desktop.env);
  const helper = await connectHelper(desktop.env);
  await helper.request("permit", {}, { timeoutMs: 60_000 }).finally(() => helper.close());

  return {
    windows: () => ask("script", "windows"),
    activate: (window) => ask("script", "activate", window),
    place: (window, to) => ask("script", "place", window, to),
    pointer: () => ask("script", "pointer"),
    screenshot: (path) => ask("screenshot", path),
    keys: (events) => ask("keys", events),
    move: (path) =>
      ask(
        "move",
        path.map(({ x, y }) => [Math.round(x * scale), Math.round(y * scale)]),
      ),
    click: (button) => ask("click", xButtons[button]),
  };
}

export const compositor: Compositor = { limits: { noModality: true, noCapture: true }, start };
