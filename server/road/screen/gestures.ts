// Acting on the whole screen: finds the window that an action lands in, and sends that down the usual road.
import { Failure, hasCode } from "../../errors.ts";
import type { Primitive } from "../../helper/primitives.ts";
import type { Point } from "../../helper/shapes.ts";
import type { Framing } from "../../view/framing.ts";
import { measuredFrom } from "../../view/rectangles.ts";
import { act, type Acted, type Action } from "../action.ts";
import type { Call } from "../call.ts";
import { Hand } from "../hand.ts";
import type { Place } from "../place.ts";
import { changeWindow } from "../routes/window.ts";
import { Sight } from "../sight.ts";
import { label } from "../target.ts";
import type { Aim, Landing } from "./aim.ts";
import { layoutOf, type Layout } from "./layout.ts";

export interface Gesture {
  /** In the agent's coordinates. Without one, it is where the agent last pointed. */
  at: Point | undefined;
  /** Where a drag ends. */
  to?: Point;
  /** It raises the window only where the system leaves no other way. */
  passing?: boolean;
  /** What it does on a title bar. */
  onTitleBar?: "focus" | "maximize" | "move";
  /** For the person's card. */
  describe(where: string, to: string): string;
  step(at: Point, end: Landing): Primitive;
}

const isSameLanding = (a: Landing, b: Landing): boolean =>
  a.place.window.id === b.place.window.id && a.inPopup === b.inPopup && a.at.x === b.at.x && a.at.y === b.at.y;

const moved = (): Failure =>
  new Failure("window_stale", "The windows changed while the action waited, so it did not run");

const onFrame = ({ place }: Landing): Failure =>
  new Failure("element_not_clickable", "That point is on a window's frame", {
    next: `To close, resize or minimize it, use manage_window with window ${place.window.id}.`,
  });

export class Gestures {
  constructor(
    private readonly call: Call,
    private readonly aim: Aim,
    private readonly memory: { pointer: Point | undefined },
    private readonly framingIn: (layout: Layout) => Framing,
  ) {}

  async point(gesture: Gesture): Promise<Acted> {
    const { start, end, first, last } = await this.ends(gesture);
    if (start.onFrame) return this.arrange(gesture, start, measuredFrom(first, last));
    const spot = ({ place, at }: Landing): string => label({ sight: new Sight(this.call, place), point: at });
    const words = gesture.describe(spot(start), spot(end));
    let route: Acted["route"] | undefined;
    const acted = await this.act(start.place, gesture.to && end.place, words, async ({ hand }) => {
      // A card or the fence may have taken a while.
      const now = await this.ends(gesture);
      if (!isSameLanding(now.start, start) || !isSameLanding(now.end, end)) throw moved();
      const steps = [gesture.step(start.at, end)];
      if (gesture.passing) route = await this.inBackground(hand.sight, steps);
      if (!route) await hand.send(steps);
      return { commands: !gesture.passing };
    });
    this.memory.pointer = last;
    if (!gesture.passing) this.aim.actedIn(start.place);
    return { ...acted, route: route ?? acted.route };
  }

  /** Acts in the window that has the focus. */
  async keys(describe: (where: string) => string, run: Action["run"]): Promise<Acted> {
    const find = async (): Promise<Place> => this.aim.focus(await layoutOf(this.call));
    const place = await find();
    const words = describe(label({ sight: new Sight(this.call, place) }));
    const acted = await this.act(place, undefined, words, async (aimed) => {
      if ((await find()).window.id !== place.window.id) throw moved();
      return run(aimed);
    });
    this.aim.actedIn(place);
    return acted;
  }

  /** To be told after an app was asked to come forward. */
  async broughtForward(): Promise<void> {
    this.aim.broughtForward(await layoutOf(this.call));
  }

  /** A frame belongs to the window manager, which is asked for what the gesture would have done. */
  private async arrange(gesture: Gesture, start: Landing, way: Point): Promise<Acted> {
    const { window } = start.place;
    const meant = start.at.y < 0 || gesture.onTitleBar === "focus" ? gesture.onTitleBar : undefined;
    if (!meant) throw onFrame(start);
    const action = meant === "maximize" && window.state === "maximized" ? "restore" : meant;
    const bounds = action === "move" ? { x: window.bounds.x + way.x, y: window.bounds.y + way.y } : undefined;
    const acted = await act(this.call, {
      where: { window: window.id },
      foreground: true,
      followsFocus: false,
      wholeWindow: true,
      describe: (target) => `${action.charAt(0).toUpperCase()}${action.slice(1)} ${label(target)}`,
      run: async ({ hand }) => {
        if (!isSameLanding((await this.ends(gesture)).start, start)) throw moved();
        return { verified: (await changeWindow(hand, action, bounds)).verified };
      },
    });
    if (action === "focus") this.aim.actedIn(start.place);
    return acted;
  }

  private async ends({ at, to }: Gesture): Promise<{ start: Landing; end: Landing; first: Point; last: Point }> {
    const layout = await layoutOf(this.call);
    const framing = this.framingIn(layout);
    const first = at ? framing.pointAt(at) : this.memory.pointer;
    if (!first)
      throw new Failure("invalid_argument", "You have not pointed anywhere yet", { next: "Give a coordinate." });
    const last = to ? framing.pointAt(to) : first;
    const start = this.aim.at(layout, first);
    // A window that is dragged drops nothing into what lies there.
    const end = start.onFrame ? start : this.aim.at(layout, last);
    if (end.onFrame && !start.onFrame) throw onFrame(end);
    return { start, end, first, last };
  }

  private act(start: Place, end: Place | undefined, words: string, run: Action["run"]): Promise<Acted> {
    return act(this.call, {
      where: { window: start.window.id },
      destination: end && { window: end.window.id },
      foreground: true,
      // Like keys, a point relies on what the agent last knew of the app.
      followsFocus: true,
      wholeWindow: false,
      describe: () => words,
      run,
    });
  }

  /** Nothing, if that cannot be done and nothing was sent. */
  private async inBackground(sight: Sight, steps: Primitive[]): Promise<Acted["route"] | undefined> {
    const hand = new Hand(this.call, { sight }, false);
    try {
      await hand.send(steps);
      return hand.route;
    } catch (thrown) {
      if (hasCode(thrown, "window_not_focused") && !hand.hasDelivered) return undefined;
      throw thrown;
    }
  }
}
