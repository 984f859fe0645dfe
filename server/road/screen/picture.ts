// A picture of the screen. It starts empty and takes in the windows that the agent may see, each from its own capture,
// so no pixel of anything else is ever read, whatever opens or moves meanwhile.
import { Failure, hasCode } from "../../errors.ts";
import type { Result } from "../../helper/protocol.ts";
import type { Rect } from "../../helper/shapes.ts";
import { limits } from "../../limits.ts";
import { sizeText, type Framing } from "../../view/framing.ts";
import type { Colour, Raster } from "../../view/raster.ts";
import { around, cornersOf, grown, measuredFrom, overlap } from "../../view/rectangles.ts";
import { quote } from "../../view/text.ts";
import type { Call } from "../call.ts";
import { appsShownIn, scopeOf, type Place } from "../place.ts";
import type { Picture } from "../sight.ts";
import { barredPanesIn } from "../terminal-panes.ts";
import { layoutOf, maskOf, placeOf, showingIn, type Layout, type Piece } from "./layout.ts";

const [backdrop, frame, outline] = [
  [58, 62, 70],
  [140, 146, 158],
  [24, 24, 28],
] as const;

/** An app draws a moment after it has taken its input, and one that animates is never still. */
const settling = { quietMs: 40, maxMs: 500 };

interface Shot {
  place: Place;
  /** What shows of its content and popups, on the screen. */
  parts: Rect[];
  image: Result<"capture"> | Failure;
}

export interface Survey {
  layout: Layout;
  /** Each with its barred terminal panes, in the window's coordinates. */
  shots: (Shot & { panes: Rect[] })[];
}

export async function blank({ size }: Framing, ground: Colour): Promise<Raster> {
  const { Raster } = await import("../../view/raster.ts");
  return new Raster(size.width, size.height, ground);
}

export function encoded(raster: Raster): Picture {
  const image = raster.encode(limits.imageBytes);
  if (image) return { ...image, caption: sizeText(raster) };
  throw new Failure("screenshot_failed", "The image is too large", { next: "Ask the person to lower screenSize." });
}

/** `settle` waits until two looks in a row are alike. */
export async function shoot(call: Call, framing: Framing, first: Layout, settle: boolean): Promise<Survey> {
  const deadline = performance.now() + settling.maxMs;
  let [layout, shots] = [first, await capture(call, framing, first)];
  while (settle && performance.now() < deadline) {
    await call.request("change", { waitMs: settling.quietMs });
    const earlier = shots;
    layout = await layoutOf(call);
    shots = await capture(call, framing, layout);
    if (shots.length === earlier.length && shots.every((shot, index) => isAlike(shot, earlier[index]))) break;
  }
  const checked = await Promise.all(
    shots.map(async (shot) => {
      const panes = shot.image instanceof Failure ? [] : await barredPanesIn(call, shot.place).catch(ofOneWindow);
      return panes instanceof Failure ? { ...shot, image: panes, panes: [] } : { ...shot, panes };
    }),
  );
  // A window can take in another app's content, or turn to the panel, while it is captured.
  const scene = await call.survey();
  const pieces = layout.pieces.map((piece): Piece => {
    if (piece.mask) return piece;
    const image = checked.find(({ place }) => place.window.id === piece.window)?.image;
    const now = placeOf(scene, piece.window);
    const lack = image instanceof Failure ? image.message : now ? undefined : "The window has closed.";
    const unseen = { why: `${quote(piece.place.app.name, 80)} gave no image. ${lack ?? ""}`, blocked: false };
    return { ...piece, mask: (now && maskOf(call, now)) ?? (lack === undefined ? undefined : unseen) };
  });
  const open = checked.filter(({ place }) => pieces.some(({ window, mask }) => window === place.window.id && !mask));
  for (const app of open.flatMap(({ place }) => appsShownIn(place))) call.admit(app);
  return { layout: { ...layout, pieces }, shots: open };
}

function isAlike({ image, parts }: Shot, other: Shot | undefined): boolean {
  if (!other || String(parts.map(cornersOf)) !== String(other.parts.map(cornersOf))) return false;
  return image instanceof Failure || other.image instanceof Failure || !Buffer.compare(image.data, other.image.data);
}

function capture(call: Call, framing: Framing, layout: Layout): Promise<Shot[]> {
  const wanted = new Map<number, Omit<Shot, "image">>();
  for (const { piece, parts } of showingIn(layout, framing.area)) {
    if (piece.mask) continue;
    const { place } = piece;
    const inside = piece.popup ? parts : parts.flatMap((part) => overlap(part, place.window.bounds) ?? []);
    const earlier = wanted.get(place.window.id)?.parts ?? [];
    if (inside.length > 0) wanted.set(place.window.id, { place, parts: [...earlier, ...inside] });
  }
  return Promise.all(
    [...wanted.values()].map(async ({ place, parts }) => {
      const { width, height } = framing.pixelsOf(around(parts));
      const region = measuredFrom(place.window.bounds, around(parts));
      const form = { format: "png", maxSize: Math.max(1, width, height), maxBytes: 30_000_000 } as const;
      const image = await call.request("capture", { ...scopeOf(place), region, ...form }).catch(ofOneWindow);
      return { place, parts, image };
    }),
  );
}

/** A window that is hung, protected or closing costs only its own part of the picture. */
function ofOneWindow(thrown: unknown): Failure {
  const own = ["screenshot_failed", "window_not_found", "window_on_other_space", "window_not_focused"] as const;
  if (hasCode(thrown, ...own, "invalid_argument", "action_timeout", "permission_denied")) return Failure.from(thrown);
  throw thrown;
}

export async function compose(framing: Framing, { layout, shots }: Survey): Promise<Picture> {
  const raster = await blank(framing, backdrop);
  for (const { bounds, mask } of layout.pieces.toReversed()) {
    const pixels = framing.pixelsOf(bounds);
    raster.fill(pixels, outline);
    if (mask) raster.stripe(grown(pixels, -1));
    else raster.fill(grown(pixels, -1), frame);
  }
  for (const { place, parts, image, panes } of shots) {
    if (image instanceof Failure) continue;
    const { x, y } = place.window.bounds;
    const shown = measuredFrom({ x: -x, y: -y }, image.area);
    const clips = parts.flatMap((part) => overlap(part, shown) ?? []).map((part) => framing.pixelsOf(part));
    raster.draw(image.data, framing.pixelsOf(shown), clips);
    for (const pane of panes) {
      // Scaling smears an edge over its neighbours.
      const pixels = grown(framing.pixelsOf(measuredFrom({ x: -x, y: -y }, pane)), 2);
      for (const part of clips.flatMap((clip) => overlap(clip, pixels) ?? [])) raster.stripe(part);
    }
  }
  return encoded(raster);
}

/** A line for each window that shows, and one for each reason to mask something. */
export function legend(framing: Framing, layout: Layout): string[] {
  const box = (rect: Rect): string => `[${cornersOf(framing.boxOf(rect)).join(", ")}]`;
  const lines: string[] = [];
  const masked = new Map<string, string[]>();
  for (const { piece, parts } of showingIn(layout, framing.area)) {
    if (piece.mask) {
      masked.set(piece.mask.why, [...(masked.get(piece.mask.why) ?? []), box(around(parts))]);
    } else if (!piece.popup) {
      const { app, window } = piece.place;
      const focus = window.focused ? " focused" : "";
      lines.push(`window ${window.id} ${quote(window.title, 100)} app=${quote(app.id)} ${box(around(parts))}${focus}`);
    }
  }
  return [...lines, ...[...masked].map(([why, boxes]) => `masked ${boxes.slice(0, 5).join(" ")}: ${why}`)];
}
