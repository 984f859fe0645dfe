import { execFileSync } from "node:child_process";
import { python } from "../../scripts/desktop/desktop.ts";
import type { Point, Rect } from "../../server/helper/shapes.ts";

export type Colour = [number, number, number];
/** The colour of the mark on a fixture's canvas. */
export const magenta: Colour = [255, 0, 255];

const toPixmap =
  "import sys, PIL.Image as image; image.open(sys.stdin.buffer).convert('RGB').save(sys.stdout.buffer, 'PPM')";

/** The pixels of a PNG or JPEG. */
export function decodeImage(data: Uint8Array) {
  const pixmap = execFileSync(process.platform === "win32" ? "python" : python, ["-c", toPixmap], {
    input: data,
    maxBuffer: 1 << 28,
  });
  const [width = 0, height = 0] = pixmap.toString("latin1", 3, 20).split(/\s/).map(Number);
  const pixels = pixmap.subarray(-width * height * 3);
  const at = ({ x, y }: Point) => [...pixels.subarray((y * width + x) * 3, (y * width + x + 1) * 3)];

  /** The rectangle around all pixels of about this colour. */
  function find([red, green, blue]: Colour, tolerance = 60): Rect | undefined {
    let [left, top, right, bottom] = [width, height, -1, -1];
    const off = (index: number, wanted: number) => Math.abs(pixels.readUint8(index) - wanted);
    for (let index = 0; index < width * height; index++) {
      if (off(index * 3, red) + off(index * 3 + 1, green) + off(index * 3 + 2, blue) > tolerance) continue;
      const [x, y] = [index % width, Math.floor(index / width)];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
    }
    return right < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
  }

  return { width, height, at, find };
}
