// Whoever sits at a real Mac, played by test/fixtures/appkit/Person.swift.
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../scripts/desktop/until.ts";
import type { Point, Rect } from "../../server/helper/shapes.ts";
import type { Stage } from "../conformance/stage.ts";
import type { Fixture, Witness } from "../rig/fixture.ts";

type Surface = Rect & { id: number; pid: number; owner?: string; layer: number };
type Seen = { windows: Surface[]; front: number; pointer: Point };

const cardLayer = 25;
const chords: Record<string, object> = {
  Escape: { code: 53 },
  // The cases name the stop key of the other systems. A Mac's is ⌃⌥⌘., here on a US keyboard.
  "ctrl+alt+shift+period": { code: 47, held: ["ctrl", "alt", "meta"] },
};

export function personWith(hands: Witness, forms: Fixture[]): Stage["person"] {
  const look = async () => (await hands.tell({ do: "look" })) as unknown as Seen;
  const find = async (window: number) => (await look()).windows.find(({ id }) => id === window);
  const surface = (window: number) => until(`window ${window} to show`, () => find(window));
  const isAt = (point: Point | undefined, { x, y }: Point) => point?.x === x && point.y === y;

  const person: Stage["person"] = {
    async press(...keys) {
      for (const key of keys) await hands.tell({ do: "key", held: [], ...(chords[key] ?? { code: 0, text: key }) });
    },
    type: (text) => person.press(...text),
    async move(to, window) {
      const origin = window === undefined ? { x: 0, y: 0 } : await surface(window);
      const at = { x: origin.x + to.x, y: origin.y + to.y };
      await hands.tell({ do: "move", ...at });
      await until("the pointer to arrive", async () => isAt(await person.pointer(), at));
    },
    async click(at, window) {
      await person.move(at, window);
      await hands.tell({ do: "click" });
    },
    async shake() {
      const { x, y } = await person.pointer();
      for (let stroke = 1; stroke <= 8; stroke++) await person.move({ x: x + 200 * (stroke % 2), y });
    },
    async activate(window) {
      const { pid } = await surface(window);
      await until("the window to take focus", async () => {
        await hands.tell({ do: "activate", pid });
        return (await person.focus()) === window;
      });
    },
    async place(window, at) {
      await forms.find((form) => form.window === window)!.tell({ do: "place", ...at });
      await until("the window to move", async () => isAt(await find(window), at));
    },
    async focus() {
      const { windows, front } = await look();
      // A recent system gives an app small surfaces too, such as the mark of a window that is being captured.
      return windows.find(({ pid, layer, height }) => pid === front && layer === 0 && height > 60)?.id ?? 0;
    },
    pointer: async () => (await look()).pointer,
    stacking: async () => (await look()).windows.flatMap(({ id, layer }) => (layer === 0 ? [id] : [])).reverse(),
    cards: async () =>
      (await look()).windows
        .filter(({ owner, layer }) => owner === "halohand" && layer === cardLayer)
        .map(({ id }) => id),
    async answer(button, buttons = ["Allow", "Always allow", "Deny"]) {
      const card = await until("a card", async () => (await person.cards())[0]);
      const { width, height } = await surface(card);
      const fromRight = Math.round((width * (buttons.indexOf(button) + 0.5)) / buttons.length);
      await person.move({ x: width - fromRight, y: height - 34 }, card);
      // It ignores clicks at first, and one after it has gone would land in the app beneath.
      await until("the card to take an answer", async () => {
        await hands.tell({ do: "click" });
        await sleep(500);
        return !(await find(card));
      });
    },
  };
  return person;
}
