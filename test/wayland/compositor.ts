// What the tests need of a compositor. Each has a file of its name beside this one, which exports `compositor`.
import type { Point, Rect } from "../../server/helper/shapes.ts";
import type { WaylandDesktop } from "./desktop.ts";

export interface Setup {
  /** Of the one monitor, in logical units. */
  width: number;
  height: number;
  scale: number;
  /** The person's keyboard layout, by its XKB name. */
  layout: string;
}

export interface Shown {
  /** The same as the helper's. */
  id: number;
  pid: number;
  title: string;
  /** Without shadows and without the compositor's decoration. */
  bounds: Rect;
  focused: boolean;
}

/** The compositor's own word, and the person's devices. None of it goes through the helper. */
export interface Session {
  /** From the back to the front. Cards are among them if the compositor lists them. */
  windows(): Promise<Shown[]>;
  /** Raises and focuses, with no input. */
  activate(window: number): Promise<void>;
  /** Moves the top left of `bounds` there, with no input. */
  place(window: number, to: Point): Promise<void>;
  pointer(): Promise<Point>;
  /** The whole screen as the person sees it, as a PNG. */
  screenshot(path: string): Promise<void>;

  /** By evdev codes, in order: `[1, true]` is Esc going down. */
  keys(events: [code: number, down: boolean][]): Promise<void>;
  /** Through these points of the screen, about 8 ms apart. */
  move(path: Point[]): Promise<void>;
  /** Presses and releases. 0x110 is left. */
  click(button: number): Promise<void>;

  /** The person's clipboard, where `wl-copy` and `wl-paste` do not serve. */
  clipboard?: { copy(text: string): Promise<void>; paste(): Promise<string> };
}

/** What this compositor lacks. The cases then assert the documented refusal, or the coarser behaviour. */
export interface Limits {
  /** A shake of the mouse stops nothing. */
  noShake?: boolean;
  /** Any input, the pointer's movement too, counts for the app in front. */
  coarseFence?: boolean;
  /** It has no OpenGL on a machine without a graphics card, so `capture` answers `screenshot_failed`. */
  noCapture?: boolean;
  /** What is covered is grey in a capture. */
  noCoveredCapture?: boolean;
  /** The compositor draws no frames, so a GTK 3 window has a title bar of its own, this high. */
  titleBar?: number;
  /** `maximize` answers `unsupported_capability`. */
  noMaximize?: boolean;
  /** It does not tell of popups, so what is in one of GTK has no bounds. */
  noPopups?: boolean;
  /** A dialog is not known to be modal. */
  noModality?: boolean;
}

export interface Compositor {
  limits: Limits;
  /**
   * Starts it headless with `desktop.spawn`, once the session bus and the accessibility bus are up, and returns when
   * the helper could use it with all consent given. It adds to `desktop.env` what a login would: WAYLAND_DISPLAY,
   * XDG_CURRENT_DESKTOP, and DISPLAY and XAUTHORITY for XWayland. New windows float at the size that they ask for.
   */
  start(desktop: WaylandDesktop, setup: Setup): Promise<Session>;
}

export const compositorName = process.env.HALOHAND_COMPOSITOR ?? "sway";
/** Not at the top level, as the compositor's file imports this one's neighbours. */
export const chosen = async (): Promise<Compositor> =>
  (await import(/* @vite-ignore */ `./${compositorName}.ts`)).compositor;
