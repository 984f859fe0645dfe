// The whole screen as one call sees it: a monitor, its pictures, and the coordinates that go with them.
import { Failure } from "../../errors.ts";
import type { Point, Rect } from "../../helper/shapes.ts";
import { Framing, sizeText, type Size } from "../../view/framing.ts";
import { contains, sameRect } from "../../view/rectangles.ts";
import { counted } from "../../view/text.ts";
import type { Agent } from "../agent.ts";
import type { Call } from "../call.ts";
import type { Reply } from "../reply.ts";
import { Sight } from "../sight.ts";
import { until } from "../waiting.ts";
import { Aim, type Seen } from "./aim.ts";
import { Gestures } from "./gestures.ts";
import { layoutOf, showingIn, type Layout } from "./layout.ts";
import { compose, legend, shoot } from "./picture.ts";
import { PointingTest } from "./pointing.ts";

/** What lasts from one call to the next. */
class Memory {
  monitor = 1;
  /** Each monitor's last screenshots, newest first, each with the framing that coordinates then refer to. */
  readonly seen = new Map<number, (Seen & { framing: Framing })[]>();
  /** Where the agent last pointed, on the screen. */
  pointer: Point | undefined;
  readonly test = new PointingTest();
}

const memories = new WeakMap<Agent, Memory>();
const mostZoom = 4;
/** More than the calls that a client sends at once. */
const mostRemembered = 16;

export class Screen {
  readonly gestures: Gestures;
  private readonly memory: Memory;
  private readonly monitor: number;
  private readonly seen;

  constructor(
    private readonly call: Call,
    monitor: number | undefined,
  ) {
    call.wholeScreen = true;
    call.gate();
    this.memory = memories.get(call.agent) ?? new Memory();
    memories.set(call.agent, this.memory);
    this.monitor = monitor ?? this.memory.monitor;
    // A call that waited behind another was planned without that one's screenshot.
    const ofMonitor = this.memory.seen.get(this.monitor) ?? [];
    this.seen = ofMonitor.find(({ at }) => at <= call.arrivedAt) ?? ofMonitor.at(-1);
    this.gestures = new Gestures(call, new Aim(call, this.seen), this.memory, (layout) => this.framingSeen(layout));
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
      const earlier = memory.seen.get(this.monitor)?.slice(0, mostRemembered) ?? [];
      memory.seen.set(this.monitor, [{ layout, framing, at: Date.now() }, ...earlier]);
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
}
