// An image that the server draws itself. It is loaded only when one is needed.
import { encode as encodeJpeg } from "jpeg-js";
import { PNG } from "pngjs";
import type { Rect } from "../helper/shapes.ts";
import { Framing } from "./framing.ts";
import { grown, overlap } from "./rectangles.ts";

export type Colour = readonly [red: number, green: number, blue: number];

const nowhere = { x: 0, y: 0, width: 0, height: 0 };

export class Raster {
  /** Red, green, blue and an opaque alpha for each pixel. */
  private readonly data: Buffer;

  constructor(
    readonly width: number,
    readonly height: number,
    ground: Colour,
  ) {
    this.data = Buffer.alloc(width * height * 4, Buffer.from([...ground, 255]));
  }

  /** `colourAt` is given each pixel's place in `rect`, and may leave it as it is. */
  paint(rect: Rect, colourAt: (x: number, y: number) => Colour | undefined): void {
    this.eachRow(rect, (y, left, right, start) => {
      for (let x = left, index = start; x < right; x++, index += 4) {
        const colour = colourAt(x - rect.x, y - rect.y);
        if (!colour) continue;
        this.data[index] = colour[0];
        this.data[index + 1] = colour[1];
        this.data[index + 2] = colour[2];
      }
    });
  }

  fill(rect: Rect, colour: Colour): void {
    const pixel = Buffer.from([...colour, 255]);
    this.eachRow(rect, (_, left, right, start) => this.data.fill(pixel, start, start + (right - left) * 4));
  }

  /** Marks what is withheld. */
  stripe(rect: Rect): void {
    this.paint(rect, (x, y) => ((x + y) & 8 ? [112, 112, 112] : [96, 96, 96]));
  }

  /** Stretches a PNG over `to`, and draws the parts of it that lie in `clips`. */
  draw(png: Uint8Array, to: Rect, clips: Rect[]): void {
    const { width, height, data } = PNG.sync.read(Buffer.from(png.buffer, png.byteOffset, png.byteLength));
    // Blending would blur text in an image whose size is off only by rounding.
    const blends = to.width > width + 2 || to.height > height + 2;
    const source = (place: number, from: number, length: number): number => {
      const exact = Math.min(from - 1, Math.max(0, ((place + 0.5) * from) / length - 0.5));
      return blends ? exact : Math.round(exact);
    };
    const mixed = (at: number, next: number, share: number): number =>
      (data[at] ?? 0) * (1 - share) + (data[at + next] ?? 0) * share;
    for (const clip of clips) {
      this.eachRow(clip, (y, left, right, start) => {
        const down = source(y - to.y, height, to.height);
        const [row, low] = [Math.floor(down) * width * 4, down % 1];
        if (!blends && width === to.width) {
          data.copy(this.data, start, row + (left - to.x) * 4, row + (right - to.x) * 4);
          return;
        }
        for (let x = left, index = start; x < right; x++, index += 4) {
          const across = source(x - to.x, width, to.width);
          const column = Math.floor(across);
          for (let part = 0, at = row + column * 4; part < 3; part++, at++) {
            const upper = mixed(at, 4, across - column);
            this.data[index + part] = Math.round(upper * (1 - low) + mixed(at + width * 4, 4, across - column) * low);
          }
        }
      });
    }
  }

  /** A PNG, which keeps text sharp, or a JPEG where that takes too many bytes. Nothing, if none fits. */
  encode(maxBytes: number): { data: Uint8Array; mimeType: string } | undefined {
    const { width, height, data } = this;
    const image = Object.assign(new PNG(), { width, height, data });
    const png = PNG.sync.write(image, { filterType: 0, deflateLevel: 3, deflateStrategy: 0 });
    if (png.length <= maxBytes) return { data: png, mimeType: "image/png" };
    for (const quality of [80, 50, 20, 5]) {
      const jpeg = encodeJpeg({ width, height, data }, quality).data;
      if (jpeg.length <= maxBytes) return { data: jpeg, mimeType: "image/jpeg" };
    }
    return undefined;
  }

  /** `start` is the index of the pixel at `left`. */
  private eachRow(rect: Rect, visit: (y: number, left: number, right: number, start: number) => unknown): void {
    const { x, y, width, height } = overlap(rect, { x: 0, y: 0, width: this.width, height: this.height }) ?? nowhere;
    for (let row = y; row < y + height; row++) visit(row, x, x + width, (row * this.width + x) * 4);
  }
}

/** A PNG of `area`, with stripes over those parts of it. */
export function striped(image: { data: Uint8Array; width: number; height: number; area: Rect }, parts: Rect[]): Raster {
  const { data, width, height, area } = image;
  const raster = new Raster(width, height, [0, 0, 0]);
  const all = { x: 0, y: 0, width, height };
  raster.draw(data, all, [all]);
  const framing = new Framing(area, all, false);
  // Scaling smears an edge over its neighbours.
  for (const part of parts) raster.stripe(grown(framing.pixelsOf(part), 2));
  return raster;
}
