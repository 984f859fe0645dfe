// Whoever sits at a Wayland desktop, with the manners of the X11 tests' person.
import { until } from "../../scripts/desktop/until.ts";
import type { Point, Rect } from "../../server/helper/shapes.ts";
import type { WaylandDesktop } from "./desktop.ts";

const rows = { 2: "1234567890", 16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm" };
/** By their place on an American keyboard. */
const codes: Record<string, number> = {
  ...{ Escape: 1, Tab: 15, Return: 28, ctrl: 29, shift: 42, period: 52, alt: 56, " ": 57, Caps_Lock: 58 },
  ...Object.fromEntries(
    Object.entries(rows).flatMap(([first, keys]) => [...keys].map((key, index) => [key, Number(first) + index])),
  ),
};
const cardButtons = ["Allow", "Always allow", "Deny"];

export class Person {
  constructor(
    readonly desktop: WaylandDesktop,
    /** Where the cards are, by id. Sway does not list them, so this is the helper's word. */
    readonly findCards: () => Promise<{ id: number; bounds: Rect }[]>,
  ) {}

  /** Keys as xdotool names them: `Escape`, `ctrl+a`. */
  async press(...chords: string[]) {
    const events = chords.flatMap((chord) => {
      const keys = chord.split("+").map((name) => codes[name]!);
      return [...keys.map((code) => [code, true]), ...keys.reverse().map((code) => [code, false])];
    });
    await this.desktop.session.keys(events as [number, boolean][]);
  }

  type(text: string) {
    return this.press(...text);
  }

  /** To a point of the screen, or of `window`. */
  async move(to: Point, window?: number) {
    const origin = window === undefined ? { x: 0, y: 0 } : await this.desktop.bounds(window);
    await this.desktop.session.move([{ x: origin.x + to.x, y: origin.y + to.y }]);
  }

  async click(at: Point, window?: number, button = 1) {
    await this.move(at, window);
    await this.desktop.session.click([0x110, 0x112, 0x111][button - 1]!);
  }

  /** Four quick strokes each way, from where the pointer is. */
  async shake() {
    const { x, y } = await this.pointer();
    const swing = [1, 2, 3, 4, 5, 4, 3, 2, 1, 0].map((step) => ({ x: x + 40 * step, y }));
    await this.desktop.session.move([...swing, ...swing, ...swing, ...swing]);
  }

  async activate(window: number) {
    await this.desktop.session.activate(window);
    await until("the window to take focus", async () => (await this.focus()) === window);
  }

  async place(window: number, to: Point) {
    await this.desktop.session.place(window, to);
    await until("the window to move", async () => {
      const bounds = await this.desktop.bounds(window);
      return Math.abs(bounds.x - to.x) < 12 && Math.abs(bounds.y - to.y) < 48;
    });
  }

  async focus() {
    return (await this.desktop.windows()).find(({ focused }) => focused)?.id ?? 0;
  }

  pointer() {
    return this.desktop.session.pointer();
  }

  async stacking() {
    return (await this.desktop.windows()).map(({ id }) => id);
  }

  async cards() {
    return (await this.findCards()).map(({ id }) => id);
  }

  /** Waits for a card, and clicks this button until the card goes, since it ignores clicks at first. */
  async answer(button: string, buttons = cardButtons) {
    const { id } = await until("a card", async () => (await this.findCards())[0], 60_000);
    const across = (buttons.length - buttons.indexOf(button) - 0.5) / buttons.length;
    await until("the card to take an answer", async () => {
      const bounds = (await this.findCards()).find((card) => card.id === id)?.bounds;
      if (!bounds) return true;
      await this.click({ x: bounds.x + Math.round(bounds.width * across), y: bounds.y + bounds.height - 34 });
      await new Promise((resolve) => setTimeout(resolve, 250));
    });
  }
}
