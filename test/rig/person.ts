// Whoever sits at the desktop, played by xdotool.
import type { Desktop } from "../../scripts/desktop/desktop.ts";
import { until } from "../../scripts/desktop/until.ts";
import type { Point } from "../../server/helper/shapes.ts";

const cardButtons = ["Allow", "Always allow", "Deny"];

export class Person {
  constructor(readonly desktop: Desktop) {}

  async xdotool(...args: (string | number)[]): Promise<string> {
    return (await this.desktop.run("xdotool", args.map(String))).trim();
  }

  /** Keys as xdotool names them: `Escape`, `ctrl+a`. */
  async press(...keys: string[]): Promise<void> {
    await this.xdotool("key", ...keys);
  }

  async type(text: string, delayMs = 5): Promise<void> {
    await this.xdotool("type", "--delay", delayMs, "--", text);
  }

  /** To a point of the screen, or of `window`. */
  async move(to: Point, window?: number): Promise<void> {
    const origin = window === undefined ? { x: 0, y: 0 } : await this.desktop.bounds(window);
    await this.xdotool("mousemove", origin.x + to.x, origin.y + to.y);
  }

  async click(at: Point, window?: number, button = 1): Promise<void> {
    await this.move(at, window);
    await this.xdotool("click", button);
  }

  /** Four quick strokes each way, from where the pointer is. */
  async shake(): Promise<void> {
    const stroke = (step: number) =>
      Array.from({ length: 5 }, () => ["mousemove_relative", "--", step, 0, "sleep", 0.008]);
    await this.xdotool(...Array.from({ length: 4 }, () => [...stroke(40), ...stroke(-40)]).flat(2));
  }

  /** Raises and focuses a window without touching it. */
  async activate(window: number): Promise<void> {
    await this.xdotool("windowactivate", window);
    await until("the window to take focus", async () => (await this.focus()) === window);
  }

  /** Moves a window's frame. */
  async place(window: number, { x, y }: Point): Promise<void> {
    await this.xdotool("windowmove", window, x, y);
    await until("the window to move", async () => {
      const bounds = await this.desktop.bounds(window);
      return Math.abs(bounds.x - x) < 12 && Math.abs(bounds.y - y) < 48;
    });
  }

  /** The managed window that gets this person's keys. */
  async focus(): Promise<number> {
    const holder = Number(await this.xdotool("getwindowfocus", "-f"));
    // GTK gives the focus to a child of its window.
    if (holder <= 1 || (await this.desktop.windows()).some(({ id }) => id === holder)) return holder;
    const facts = await this.desktop.run("xwininfo", ["-children", "-id", String(holder)]).catch((thrown: unknown) => {
      if (!String(thrown).includes("No such window")) throw thrown;
    });
    // If it has just closed, the focus is elsewhere by now.
    return facts ? Number(/Parent window id: (\S+)/.exec(facts)?.[1]) : this.focus();
  }

  async pointer(): Promise<Point> {
    const [x = NaN, y = NaN] = (await this.xdotool("getmouselocation")).split(" ").map((part) => Number(part.slice(2)));
    return { x, y };
  }

  /** The managed windows, from the back to the front. */
  async stacking(): Promise<number[]> {
    const list = await this.desktop.run("xprop", ["-root", "_NET_CLIENT_LIST_STACKING"]);
    return list.match(/0x\w+/g)?.map(Number) ?? [];
  }

  /** The consent cards that are up. */
  async cards(): Promise<number[]> {
    return (await this.desktop.windows()).filter(({ title }) => title === "halohand").map(({ id }) => id);
  }

  /** Waits for a card, and clicks this button until the card goes, since it ignores clicks at first. */
  async answer(button: string, buttons = cardButtons): Promise<void> {
    if (!buttons.includes(button)) throw new Error(`A card has no button ${button}`);
    const { id } = await this.desktop.window("halohand");
    const { x, y, width, height } = await this.desktop.bounds(id);
    const across = (buttons.length - buttons.indexOf(button) - 0.5) / buttons.length;
    await this.move({ x: x + Math.round(width * across), y: y + height - 34 });
    await until("the card to take an answer", async () => {
      // A click after the card has gone would land in the app beneath, and raise the fence.
      await this.xdotool("click", 1, "sleep", 0.25);
      return !(await this.cards()).includes(id);
    });
  }
}
