// Reading one window that has passed the gates.
import { Failure } from "../errors.ts";
import type { Args, Result } from "../helper/protocol.ts";
import type { Detail, Element, Rect, Window } from "../helper/shapes.ts";
import { limits } from "../limits.ts";
import { linesOf, linesWithin, printed, type Line } from "../view/lines.ts";
import { nodeOf, outline, type Node } from "../view/outline.ts";
import { regionIn } from "../view/snapshots.ts";
import type { Call } from "./call.ts";
import { scopeOf, type Place } from "./place.ts";
import { barredPane, barredPanesIn } from "./terminal-panes.ts";

export interface Tree {
  roots: Node[];
  truncated: boolean;
  /** Why it is empty, if the helper knows. */
  treeless?: string;
}

export interface Block {
  row: number;
  column: number;
  rows: number;
  columns: number;
}

export interface Picture {
  data: Uint8Array;
  mimeType: string;
  /** The line that goes with it. */
  caption: string;
}

type Reading = Partial<Pick<Args<"read">, "root" | "reach" | "depth" | "valueLength">>;

export class Sight {
  private readonly scope;

  constructor(
    private readonly call: Call,
    readonly place: Place,
  ) {
    this.scope = scopeOf(place);
  }

  get window(): Window {
    return this.place.window;
  }

  async tree({ reach = "visible", valueLength = limits.lineCharacters, ...part }: Reading = {}): Promise<Tree> {
    const maxElements = reach === "visible" ? limits.elementsInView : limits.elementsSearched;
    const glance = !this.call.acting;
    const read = await this.call.request("read", { ...this.scope, ...part, reach, maxElements, valueLength, glance });
    const elements = read.elements.map((element) =>
      this.isBarred(element) ? { handle: element.handle, parent: element.parent, role: element.role } : element,
    );
    const roots = outline(elements);
    const whole = reach === "visible" && part.root === undefined && valueLength === limits.lineCharacters;
    // The first read of a window is what the diff of an action in it starts from.
    if (whole && !this.hasView) this.call.agent.views.set(this.window, this.linesOf(roots));
    return { roots, truncated: read.truncated, treeless: read.treeless };
  }

  get hasView(): boolean {
    return this.call.agent.views.get(this.window) !== undefined;
  }

  /** The app's windows as they are now. */
  async siblings(): Promise<Window[]> {
    return (await this.call.survey()).apps.find(({ key }) => key === this.place.app.key)?.windows ?? [];
  }

  async inspect(handle: string, valueLength = limits.lineCharacters): Promise<Detail> {
    const { element } = await this.call.request("inspect", { ...this.scope, handle, valueLength });
    if (!element) throw new Failure("element_not_found", "The element is gone");
    return this.unlessBarred(element);
  }

  async focused(valueLength = limits.lineCharacters): Promise<Detail | undefined> {
    const { element } = await this.call.request("inspect", { ...this.scope, valueLength });
    return element && this.unlessBarred(element);
  }

  text(element: Element, limit = limits.documentCharacters, skip?: number): Promise<Result<"text">> {
    return this.call.request("text", { ...this.scope, handle: this.unlessBarred(element).handle, limit, skip });
  }

  rows({ handle }: Element, block: Block): Promise<Result<"rows">> {
    return this.call.request("rows", { ...this.scope, handle, ...block });
  }

  async cell({ handle }: Element, row: number, column: number): Promise<Detail> {
    const valueLength = limits.lineCharacters;
    return (await this.call.request("cell", { ...this.scope, handle, row, column, valueLength })).element;
  }

  /** `lossless` is at full resolution, for a file. */
  async picture(region?: Rect, lossless = false): Promise<Picture> {
    const { screenshots, maxImageSize } = this.call.gate();
    if (screenshots === "never") {
      throw new Failure("unsupported_capability", 'The screenshots setting is "never"', { next: "Use get_app_state." });
    }
    const form = lossless
      ? { format: "png" as const, maxSize: 16_384, maxBytes: 30_000_000 }
      : { format: "jpeg" as const, maxSize: maxImageSize, maxBytes: limits.imageBytes };
    const panes = await barredPanesIn(this.call, this.place);
    const format = panes.length > 0 ? "png" : form.format;
    const shot = await this.call.request("capture", { ...this.scope, region, ...form, format });
    const { width, height, area } = shot;
    const image =
      panes.length > 0
        ? (await import("../view/raster.ts")).striped(shot, panes).encode(form.maxBytes)
        : { data: shot.data, mimeType: `image/${format}` };
    if (!image) throw new Failure("screenshot_failed", "The image is too large");
    const id = this.call.agent.snapshots.add({ window: this.window, area, width, height });
    return { ...image, caption: `snapshot_id: ${id} ${String(width)}x${String(height)}` };
  }

  /** A part of an earlier picture, in the window's coordinates. */
  regionOf(snapshot: string, region: Rect): Rect {
    return regionIn(this.call.agent.snapshots.get(snapshot), region);
  }

  /** Returns when the app may have changed, which it does not always announce. */
  async change(waitMs: number): Promise<void> {
    await this.call.request("change", { pid: this.window.pid, waitMs });
  }

  linesOf(roots: Node[], budget?: number): Line[] {
    const idOf = (node: Node): number => this.call.agent.ids.of(node, this.window);
    return budget === undefined ? linesOf(roots, idOf) : linesWithin(roots, idOf, budget);
  }

  /** Prints lines for the agent, which may from now on act on them as they read. */
  show(lines: Line[]): string[] {
    for (const { id, element } of lines) this.call.agent.ids.shown(id, element);
    return lines.map(printed);
  }

  line(shown: Node | Element): string {
    const node = "element" in shown ? { ...shown, children: [] } : nodeOf(shown);
    return this.show(this.linesOf([node])).join("");
  }

  /** The agent now has the whole window as these lines. Returns the ones that it had before. */
  adopt(lines: Line[]): Line[] {
    const { views } = this.call.agent;
    const before = views.get(this.window) ?? [];
    views.set(this.window, lines);
    this.reported();
    return before;
  }

  /** The agent has a result about this app from after everything that the person did before the survey. */
  reported(): void {
    this.call.agent.lastResultAt.set(this.place.app.key, this.place.scene.now);
  }

  /** A terminal pane in an editor is as much a shell as a terminal's window is. */
  private isBarred({ role }: Element): boolean {
    return role === "terminal" && !this.call.gate().allowTerminals;
  }

  private unlessBarred<Found extends Element>(element: Found): Found {
    if (this.isBarred(element)) throw new Failure("app_blocked", barredPane);
    return element;
  }
}
