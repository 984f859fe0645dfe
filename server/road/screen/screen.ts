// The whole screen, for one call. It finds the window that an action lands in, and sends that down the usual road.
import { Failure, hasCode } from "../../errors.ts";
import type { Primitive } from "../../helper/primitives.ts";
import type { Point, Rect } from "../../helper/shapes.ts";
import { Framing, sizeText, type Size } from "../../view/framing.ts";
import { contains, sameRect } from "../../view/rectangles.ts";
import { counted } from "../../view/text.ts";
import { act, type Acted, type Aim as Aimed, type Effect } from "../action.ts";
import type { Agent } from "../agent.ts";
import type { Call } from "../call.ts";
import { Hand } from "../hand.ts";
import type { Reply } from "../reply.ts";
import { Sight } from "../sight.ts";
import { label } from "../target.ts";
import { until } from "../waiting.ts";
import { Aim, type Landing, type Seen } from "./aim.ts";
import { layoutOf, showingIn, type Layout } from "./layout.ts";
import { compose, legend, shoot } from "./picture.ts";
import { PointingTest } from "./pointing.ts";

/** What lasts from one call to the next. */
class Memory {
  monitor = 1;
  /** By monitor, with the framing that the agent's coordinates refer to. */
  readonly seen = new Map<number, Seen & { framing: Framing }>();
  /** Where the agent last pointed, on the screen. */
  pointer: Point | undefined;
  readonly test = new PointingTest();
}

const memories = new WeakMap<Agent, Memory>();
const mostZoom = 4;

export interface Gesture {
  /** In the agent's coordinates. Without one, it is where the agent last pointed. */
  at: Point | undefined;
  /** Where a drag ends. */
  to?: Point;
  /** It raises the window only where the system leaves no other way. */
  passing?: boolean;
  /** For the person's card. */
  describe(where: string, to: string): string;
  step(at: Point, end: Landing): Primitive;
}

export class Screen {
  private readonly memory: Memory;
  private readonly monitor: number;
  private readonly seen;
  private readonly aim: Aim;

  constructor(
    private readonly call: Call,
    monitor: number | undefined,
  ) {
    call.wholeScreen = true;
    call.gate();
    this.memory = memories.get(call.agent) ?? new Memory();
    memories.set(call.agent, this.memory);
    this.monitor = monitor ?? this.memory.monitor;
    this.seen = this.memory.seen.get(this.monitor);
    this.aim = new Aim(call, this.seen);
  }

  /** Claude's and Codex's models are known to point well. */
  get mayBatch(): boolean {
    return ["claude", "codex"].includes(this.call.agent.profile.provider) || this.memory.test.passed;
  }

  /** Whether what the call has seen so far may still be shown. */
  get isOpen(): boolean {
    this.call.acting = false;
    this.call.review();
    return !this.call.signal.aborted;
  }

  pointingTest(answer: Point | undefined): Promise<Reply> {
    this.refuseIfNoImages();
    return this.memory.test.next(answer, this.room, this.grid);
  }

  async point(gesture: Gesture): Promise<Acted> {
    const { call, memory } = this;
    const find = async (): Promise<{ start: Landing; end: Landing; last: Point }> => {
      const layout = await layoutOf(call);
      const framing = this.framingSeen(layout);
      const at = gesture.at ? framing.pointAt(gesture.at) : memory.pointer;
      if (!at)
        throw new Failure("invalid_argument", "You have not pointed anywhere yet", { next: "Give a coordinate." });
      const last = gesture.to ? framing.pointAt(gesture.to) : at;
      const start = this.aim.at(layout, at);
      return { start, end: gesture.to ? this.aim.at(layout, last) : start, last };
    };
    const { start, end, last } = await find();
    const spot = ({ place, at }: Landing): string => label({ sight: new Sight(call, place), point: at });
    let route: Acted["route"] | undefined;
    const acted = await this.act(
      start,
      gesture.to && end,
      gesture.describe(spot(start), spot(end)),
      async ({ hand }) => {
        // A card or the fence may have taken a while.
        const now = await find();
        if (!isSameLanding(now.start, start) || !isSameLanding(now.end, end)) throw moved();
        const steps = [gesture.step(start.at, end)];
        if (gesture.passing) route = await this.inBackground(hand.sight, steps);
        if (!route) await hand.send(steps);
        return { commands: !gesture.passing };
      },
    );
    memory.pointer = last;
    if (!gesture.passing) this.aim.actedIn(start.place);
    return { ...acted, route: route ?? acted.route };
  }

  /** Acts in the window that has the focus. */
  async keys(describe: (where: string) => string, run: (aimed: Aimed) => Promise<Effect>): Promise<Acted> {
    const find = async () => this.aim.focus(await layoutOf(this.call));
    const place = await find();
    const words = describe(label({ sight: new Sight(this.call, place) }));
    const acted = await this.act({ place }, undefined, words, async (aimed) => {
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

  /** Returns how long it could wait. */
  async wait(ms: number): Promise<number> {
    const time = Math.min(ms, this.call.patienceMs);
    await until(new Promise(() => undefined), time, this.call.signal);
    return time;
  }

  /** The last of a call is what the agent's next coordinates refer to. Where images are off, that one is its text alone. */
  async screenshot(last: boolean): Promise<Reply> {
    const { call, memory } = this;
    const first = await this.look();
    const framing = this.framingOf(first);
    const head = `Monitor ${this.monitor} of ${first.monitors.length} as ${sizeText(framing.size)}; ${framing.units}.`;
    const blind = last && call.gate().screenshots === "never";
    const { layout, pictures } = blind
      ? { layout: first, pictures: [] }
      : await this.take(framing, first, "screenshot");
    if (last) {
      memory.monitor = this.monitor;
      memory.seen.set(this.monitor, { layout, framing, at: Date.now() });
      for (const { piece } of showingIn(layout, framing.area)) if (!piece.mask) new Sight(call, piece.place).reported();
    }
    return { lines: [head, ...legend(framing, layout)], pictures };
  }

  async zoom(region: Rect): Promise<Reply> {
    const first = await this.look();
    const whole = this.framingSeen(first);
    const framing = new Framing(whole.regionAt(region), this.room, false, mostZoom);
    const { layout, pictures } = await this.take(framing, first, "zoom");
    const inside = { ...layout, pieces: showingIn(layout, framing.area).map(({ piece }) => piece) };
    const masks = legend(whole, inside).filter((line) => line.startsWith("masked"));
    return {
      lines: [`The region as ${sizeText(framing.size)}. Coordinates stay those of the whole screen.`, ...masks],
      pictures,
    };
  }

  /** Where the agent last pointed, or before that, where the person's pointer is. */
  async cursor(): Promise<string> {
    const layout = await this.look();
    const framing = this.framingSeen(layout);
    const pointer = this.memory.pointer ?? layout.pointer;
    if (!pointer || !contains(framing.area, pointer)) return "The pointer is not on this monitor.";
    const { x, y } = framing.coordinateOf(pointer);
    return `[${x}, ${y}]`;
  }

  async monitors(): Promise<string[]> {
    const { monitors } = await this.look();
    return monitors.map((area, index) => {
      const { size, units } = new Framing(area, this.room, this.grid);
      const chosen = index + 1 === this.monitor ? ` (chosen); ${units}` : "";
      return `Monitor ${index + 1}: ${sizeText(area)} at ${area.x}, ${area.y}, shown as ${sizeText(size)}${chosen}.`;
    });
  }

  /** The lines of what shows on this monitor, and the ids of the windows among them. */
  async showing(): Promise<{ lines: string[]; windows: (number | undefined)[] }> {
    const layout = await this.look();
    const framing = this.framingSeen(layout);
    return {
      lines: legend(framing, layout),
      windows: showingIn(layout, framing.area).map(({ piece }) => piece.window),
    };
  }

  refuseIfNoImages(): void {
    if (this.call.gate().screenshots !== "never") return;
    throw new Failure("unsupported_capability", 'The screenshots setting is "never"', { next: "Use get_app_state." });
  }

  private get room(): Size {
    const { screenSize, maxImageSize } = this.call.gate();
    return { width: Math.min(screenSize.width, maxImageSize), height: Math.min(screenSize.height, maxImageSize) };
  }

  /** Gemini's models are trained to point on a grid, and Claude's and OpenAI's in pixels. */
  private get grid(): boolean {
    const { screenCoordinates } = this.call.gate();
    return screenCoordinates === "auto" ? this.call.agent.profile.provider === "gemini" : screenCoordinates === "grid";
  }

  private look(): Promise<Layout> {
    this.call.acting = false;
    return layoutOf(this.call);
  }

  private framingOf({ monitors }: Layout): Framing {
    const area = monitors[this.monitor - 1];
    if (area) return new Framing(area, this.room, this.grid);
    this.memory.monitor = 1;
    throw new Failure("invalid_argument", `This desktop has ${counted(monitors.length, "monitor")}, counted from 1`);
  }

  private framingSeen(layout: Layout): Framing {
    const now = this.framingOf(layout);
    if (!this.seen) return now;
    if (sameRect(this.seen.framing.area, now.area)) return this.seen.framing;
    throw new Failure("window_stale", "The monitors have changed since the last screenshot");
  }

  private async take(framing: Framing, first: Layout, action: string) {
    this.refuseIfNoImages();
    const { audit, profile } = this.call.agent;
    const survey = await shoot(this.call, framing, first, this.call.deliveryInAll !== "none");
    for (const app of new Set(survey.shots.map(({ place }) => place.app.id))) {
      audit.append({ agent: profile.provider, app, tool: `computer:${action}`, outcome: "ok" });
    }
    const picture = await compose(framing, survey);
    // What was read just before a gate closed stays unseen.
    this.call.gate();
    return { layout: survey.layout, pictures: [picture] };
  }

  private act(
    start: Pick<Landing, "place">,
    end: Landing | undefined,
    words: string,
    run: (aimed: Aimed) => Promise<Effect>,
  ): Promise<Acted> {
    return act(this.call, {
      where: { window: start.place.window.id },
      destination: end && { window: end.place.window.id },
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
    const hand = new Hand(this.call, sight, false);
    try {
      await hand.send(steps);
      return hand.route;
    } catch (thrown) {
      if (hasCode(thrown, "window_not_focused") && !hand.hasDelivered) return undefined;
      throw thrown;
    }
  }
}

const isSameLanding = (a: Landing, b: Landing): boolean =>
  a.place.window.id === b.place.window.id && a.at.x === b.at.x && a.at.y === b.at.y;

const moved = (): Failure =>
  new Failure("window_stale", "The windows changed while the action waited, so it did not run");
