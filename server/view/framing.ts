// How a part of the screen is shown as an image, and how a model's coordinates are read.
import { Failure } from "../errors.ts";
import type { Point, Rect } from "../helper/shapes.ts";
import { between, cornersOf } from "./rectangles.ts";

export interface Size {
  width: number;
  height: number;
}

const gridSize = { width: 1000, height: 1000 };

export const sizeText = ({ width, height }: Size): string => `${width}x${height}`;

export class Framing {
  /** Of the image. */
  readonly size: Size;

  /** `area` is on the screen. It is scaled to fit `room`, and enlarged no more than `most` times. */
  constructor(
    readonly area: Rect,
    room: Size,
    readonly grid: boolean,
    most = 1,
  ) {
    const scale = Math.min(most, room.width / area.width, room.height / area.height);
    const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
    this.size = { width: scaled(area.width), height: scaled(area.height) };
  }

  /** What the model's coordinates span. */
  private get span(): Size {
    return this.grid ? gridSize : this.size;
  }

  get units(): string {
    return this.grid ? "coordinates run from 0 to 999 across it and down it" : "coordinates are its pixels";
  }

  /** The screen's point in the middle of that pixel or cell. */
  pointAt({ x, y }: Point): Point {
    const { area, span } = this;
    if (x < 0 || y < 0 || x >= span.width || y >= span.height) throw this.outside("point");
    return {
      x: area.x + Math.floor(((Math.floor(x) + 0.5) * area.width) / span.width),
      y: area.y + Math.floor(((Math.floor(y) + 0.5) * area.height) / span.height),
    };
  }

  regionAt(region: Rect): Rect {
    const { area, span } = this;
    const [left, top, right, bottom] = cornersOf(region);
    if (left < 0 || top < 0 || right > span.width || bottom > span.height) throw this.outside("region");
    const [across, down] = [area.width / span.width, area.height / span.height];
    return between(
      area.x + Math.floor(left * across),
      area.y + Math.floor(top * down),
      area.x + Math.min(area.width, Math.ceil(right * across)),
      area.y + Math.min(area.height, Math.ceil(bottom * down)),
    );
  }

  /** A point of the screen, in the model's coordinates. */
  coordinateOf({ x, y }: Point): Point {
    const { area, span } = this;
    return {
      x: Math.floor(((x - area.x + 0.5) * span.width) / area.width),
      y: Math.floor(((y - area.y + 0.5) * span.height) / area.height),
    };
  }

  /** A rectangle of the screen, in the model's coordinates. */
  boxOf(rect: Rect): Rect {
    return this.scaled(rect, this.span);
  }

  /** A rectangle of the screen, in the image's pixels. */
  pixelsOf(rect: Rect): Rect {
    return this.scaled(rect, this.size);
  }

  private scaled(rect: Rect, to: Size): Rect {
    const { area } = this;
    const [left, top, right, bottom] = cornersOf(rect);
    const across = (x: number): number => Math.round(((x - area.x) * to.width) / area.width);
    const down = (y: number): number => Math.round(((y - area.y) * to.height) / area.height);
    return between(across(left), down(top), across(right), down(bottom));
  }

  private outside(what: string): Failure {
    return new Failure("invalid_argument", `That ${what} is outside the ${sizeText(this.size)} image; ${this.units}`);
  }
}
