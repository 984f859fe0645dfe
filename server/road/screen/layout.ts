// What lies where on the screen, and which of it the agent may see.
import { Failure } from "../../errors.ts";
import type { Layer, Point, Rect } from "../../helper/shapes.ts";
import type { Scene } from "../../policy/apps.ts";
import { whyBlocked, whyWindowBlocked } from "../../policy/blocklist.ts";
import { overlap, without } from "../../view/rectangles.ts";
import { quote } from "../../view/text.ts";
import type { Call } from "../call.ts";
import { isOpenTo } from "../gates.ts";
import { appsShownIn, type Place } from "../place.ts";

export interface Mask {
  /** A sentence that names the app, and nothing of its windows. */
  why: string;
  /** No card can lift it. */
  blocked: boolean;
}

export type Piece = Layer & ({ place: Place; mask?: undefined } | { place?: Place; mask: Mask });

export interface Layout {
  scene: Scene;
  monitors: Rect[];
  /** From front to back. */
  pieces: Piece[];
  pointer: Point | undefined;
}

const blocked = (why: string): Mask => ({ why, blocked: true });

export async function layoutOf(call: Call): Promise<Layout> {
  const scene = await call.survey();
  const { monitors, layers, pointer } = await call.request("screen", {});
  const pieces = layers.map((layer): Piece => {
    const place = placeOf(scene, layer.window);
    return place
      ? { ...layer, place, mask: maskOf(call, place) }
      : { ...layer, mask: blocked("This popup or notification belongs to no window.") };
  });
  return { scene, monitors, pieces, pointer };
}

export function placeOf(scene: Scene, id: number | undefined): Place | undefined {
  return scene.apps.flatMap((app) =>
    app.windows.filter((window) => window.id === id).map((window) => ({ scene, app, window })),
  )[0];
}

/** Nothing, if the agent may see the window. */
export function maskOf(call: Call, place: Place): Mask | undefined {
  const { app, window } = place;
  const terms = call.gate();
  const why = whyBlocked(app, terms);
  if (why) return blocked(`${quote(app.name, 80)} is ${why}.`);
  // A taskbar or a notification shows what other apps say, whoever draws it.
  if (window.kind === "shell") return blocked(`${quote(app.name, 80)} is part of the desktop shell.`);
  if (isOpenTo(call, place)) return undefined;
  const own = whyWindowBlocked(app, window);
  if (own) return blocked(`This window of ${quote(app.name, 80)} ${own}.`);
  try {
    const apps = appsShownIn(place);
    const guest = apps.find((each) => whyBlocked(each, terms));
    if (guest) return blocked(`This window holds content of ${quote(guest.name, 80)}, which is blocked.`);
    const denied = apps.find((each) => call.agent.grants.isDenied(each));
    if (denied) return { why: `The person has denied access to ${quote(denied.name, 80)}.`, blocked: false };
  } catch (thrown) {
    return blocked(Failure.from(thrown).message);
  }
  return {
    why: `${quote(app.name, 80)} is not allowed yet; focus_app with app ${quote(app.id, 80)} asks the person.`,
    blocked: false,
  };
}

/** The pieces that show in that area, each with the parts of it that do. */
export function showingIn({ pieces }: Layout, area: Rect): { piece: Piece; parts: Rect[] }[] {
  let free = [area];
  return pieces.flatMap((piece) => {
    const parts = free.flatMap((part) => overlap(part, piece.bounds) ?? []);
    free = free.flatMap((part) => without(part, piece.bounds));
    return parts.length > 0 ? [{ piece, parts }] : [];
  });
}
