// The pointing test's screens. Where each icon lies is left to chance, and only the image tells.
import type { Rect } from "../helper/shapes.ts";
import type { Framing } from "./framing.ts";
import type { Colour, Raster } from "./raster.ts";
import { grown } from "./rectangles.ts";

export const drawnArea = { x: 0, y: 0, width: 1280, height: 800 };

export const iconColours = {
  red: [220, 30, 30],
  green: [20, 160, 50],
  blue: [30, 80, 230],
  yellow: [240, 195, 0],
  black: [15, 15, 15],
} satisfies Record<string, Colour>;

/** Whether a point belongs to it. Both coordinates run from -1 to 1. */
const shapes = {
  circle: (x, y) => x * x + y * y <= 1,
  square: (x, y) => Math.max(Math.abs(x), Math.abs(y)) <= 0.85,
  triangle: (x, y) => Math.abs(x) <= (y + 1) / 2,
  diamond: (x, y) => Math.abs(x) + Math.abs(y) <= 1,
  "plus sign": (x, y) => Math.min(Math.abs(x), Math.abs(y)) <= 0.3,
} satisfies Record<string, (x: number, y: number) => boolean>;

export interface Icon {
  name: string;
  colour: Colour;
  covers: (x: number, y: number) => boolean;
  /** The button that it is drawn on, which is what has to be hit. */
  button: Rect;
}

export interface DrawnScreen {
  ground: Colour;
  panels: [Rect, Colour][];
  icons: Icon[];
}

type Chance = (below: number) => number;

const [paper, bar, title, edge, prose] = [
  [250, 250, 250],
  [228, 230, 234],
  [150, 160, 178],
  [170, 174, 182],
  [205, 208, 214],
] as const;

const box = (x: number, y: number, width: number, height: number): Rect => ({ x, y, width, height });
const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
const panel = (rect: Rect, colour: Colour): [Rect, Colour] => [rect, colour];

const windowAt = (rect: Rect): [Rect, Colour][] => [
  panel(grown(rect, 1), edge),
  panel(rect, paper),
  panel({ ...rect, height: 28 }, title),
];

/** Each gives its panels, and places for at least as many buttons as there are icons. */
const scenes: ((chance: Chance) => { panels: [Rect, Colour][]; buttons: Rect[] })[] = [
  // A desktop of large icons.
  (chance) => ({
    panels: [panel(box(0, 764, 1280, 36), title)],
    buttons: times(60, (n) =>
      box(20 + (n % 10) * 124 + chance(56), 16 + Math.floor(n / 10) * 122 + chance(56), 52, 52),
    ),
  }),
  // A dialog with rows of buttons.
  (chance) => {
    const [x, y] = [20 + chance(520), 20 + chance(240)];
    const rows = times(9, (n) => panel(box(x + 24, y + 62 + n * 50, 140 + chance(260), 10), prose));
    return {
      panels: [...windowAt(box(x, y, 700, 510)), ...rows],
      buttons: times(36, (n) => box(x + 470 + (n % 4) * 54, y + 48 + Math.floor(n / 4) * 50, 38, 38)),
    };
  },
  // An editor with small tools along two sides.
  (chance) => {
    const [x, y] = [10 + chance(200), 10 + chance(130)];
    const lines = times(20, (n) => panel(box(x + 80, y + 100 + n * 26, 300 + chance(620), 8), prose));
    return {
      panels: [...windowAt(box(x, y, 1050, 640)), panel(box(x, y + 28, 1050, 44), bar), ...lines],
      buttons: [
        ...times(24, (n) => box(x + 56 + n * 41, y + 35, 30, 30)),
        ...times(13, (n) => box(x + 8, y + 84 + n * 41, 30, 30)),
      ],
    };
  },
];

function shuffled<Item>(items: Item[], chance: Chance): Item[] {
  const rest = [...items];
  return items.flatMap(() => rest.splice(chance(rest.length), 1));
}

/** No two icons of a screen are alike, and they come in no order. */
export function drawnScreens(chance: Chance): DrawnScreen[] {
  const kinds = Object.entries(iconColours).flatMap(([hue, colour]) =>
    Object.entries(shapes).map(([shape, covers]) => ({ name: `${hue} ${shape}`, colour, covers })),
  );
  return scenes.map((scene) => {
    const { panels, buttons } = scene(chance);
    const places = shuffled(buttons, chance);
    const icons = shuffled(kinds, chance).flatMap((kind) => places.splice(0, 1).map((button) => ({ ...kind, button })));
    return { ground: [196, 206, 216], panels, icons };
  });
}

export function paintScreen(raster: Raster, framing: Framing, { panels, icons }: DrawnScreen): void {
  for (const [rect, colour] of panels) raster.fill(framing.pixelsOf(rect), colour);
  for (const { button, colour, covers } of icons) {
    raster.fill(framing.pixelsOf(button), edge);
    raster.fill(grown(framing.pixelsOf(button), -1), paper);
    const icon = framing.pixelsOf(grown(button, -Math.round(button.width / 6)));
    const unit = (place: number, length: number): number => (2 * place + 1) / length - 1;
    raster.paint(icon, (x, y) => (covers(unit(x, icon.width), unit(y, icon.height)) ? colour : undefined));
  }
}
