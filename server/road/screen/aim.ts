// The window that a point or a key lands in, which must be the one that the agent took it for.
import { Failure } from "../../errors.ts";
import type { Point } from "../../helper/shapes.ts";
import { contains, measuredFrom, sameRect } from "../../view/rectangles.ts";
import type { Call } from "../call.ts";
import type { Place } from "../place.ts";
import { maskOf, placeOf, type Layout, type Mask, type Piece } from "./layout.ts";

/** The screen as a result last showed it. */
export interface Seen {
  layout: Layout;
  at: number;
}

export interface Landing {
  place: Place;
  /** In the window. */
  at: Point;
  inPopup: boolean;
  /** On the title bar or the border that the window manager draws. */
  onFrame: boolean;
}

const pieceAt = ({ pieces }: Layout, point: Point): Piece | undefined =>
  pieces.find(({ bounds }) => contains(bounds, point));

const focusedIn = ({ scene }: Layout): Place | undefined =>
  placeOf(scene, scene.windows.find(({ focused }) => focused)?.id);

const isSame = (a: Piece, b: Piece): boolean => a.window === b.window && sameRect(a.bounds, b.bounds);

const stale = (cause: string): Failure =>
  new Failure("window_stale", `${cause}, so the action did not run`, { next: "Look at the screen again first." });

/** Lasts for one call, all of whose actions were planned on what the agent had seen before it. */
export class Aim {
  /** The app that this call has last given the focus to, and whether it did so by name. */
  private front: { key: string | undefined; named: boolean } | undefined;
  /** The windows that were masked when the agent planned this call. */
  private readonly unseen: Set<number | undefined>;

  constructor(
    private readonly call: Call,
    private readonly seen: Seen | undefined,
  ) {
    this.unseen = new Set(seen?.layout.pieces.filter(({ mask }) => mask).map(({ window }) => window));
  }

  at(layout: Layout, point: Point): Landing {
    const piece = pieceAt(layout, point);
    if (!piece)
      throw new Failure("element_not_clickable", "No window is at that point", {
        next: "The wallpaper takes no input; open_app starts an app.",
      });
    const { place, mask } = piece;
    this.call.app ??= place?.app;
    if (!place || mask?.blocked) throw new Failure("app_blocked", mask?.why ?? "");
    if (this.seen && !this.isForeseen(piece, this.seen.layout, point)) {
      throw stale("What lies at that point has changed or moved since the last screenshot");
    }
    this.refuseIfOld();
    const inPopup = piece.popup === true;
    const onFrame = !inPopup && !contains(place.window.bounds, point);
    if (!onFrame) this.refuseIfUnseen(place, mask);
    return { place, at: measuredFrom(place.window.bounds, point), inPopup, onFrame };
  }

  focus(layout: Layout): Place {
    const place = focusedIn(layout);
    if (!place) throw new Failure("window_not_focused", "No window has the focus", { next: "Use focus_app." });
    this.call.app ??= place.app;
    const mask = maskOf(this.call, place);
    if (mask?.blocked) throw new Failure("app_blocked", mask.why);
    const foreseen = this.front
      ? this.front.key === place.app.key
      : !this.seen || focusedIn(this.seen.layout)?.window.id === place.window.id;
    if (!foreseen) throw stale("Another window has taken the focus");
    if (!this.front) this.refuseIfOld();
    if (!this.front?.named) this.refuseIfUnseen(place, mask);
    return place;
  }

  /** The call has clicked or typed in that app. */
  actedIn({ app }: Place): void {
    if (this.front?.key !== app.key) this.front = { key: app.key, named: false };
  }

  /** The call has asked for an app to come forward. */
  broughtForward(layout: Layout): void {
    const place = focusedIn(layout);
    this.front = { key: place && this.hasUsed(place) ? place.app.key : undefined, named: true };
  }

  private hasUsed({ app }: Place): boolean {
    return [...this.call.actedIn.values()].some((used) => used.app.key === app.key);
  }

  /** An app that the call has used may open a menu or a dialog. One that a click has raised over the point may not. */
  private isForeseen(piece: Piece, before: Layout, point: Point): boolean {
    const was = pieceAt(before, point);
    if (was && isSame(piece, was)) return true;
    if (!piece.place || !this.hasUsed(piece.place)) return false;
    const { key } = piece.place.app;
    const isNew = piece.popup === true || !before.scene.windows.some(({ id }) => id === piece.window);
    const hasNotMoved = before.pieces.some((old) => isSame(old, piece));
    return (
      isNew || (this.front?.named === true && this.front.key === key) || (hasNotMoved && was?.place?.app.key === key)
    );
  }

  /** While the window is still masked, the action goes on as far as the card. */
  private refuseIfUnseen({ window }: Place, mask: Mask | undefined): void {
    if (mask) this.unseen.add(window.id);
    else if (this.unseen.has(window.id)) throw stale("You have access to that window, but have not been shown it yet");
  }

  private refuseIfOld(): void {
    if (this.seen && !this.call.agent.snapshots.stillHolds(this.seen.at)) {
      throw stale("The last screenshot is over two minutes old, or from before a stop");
    }
  }
}
