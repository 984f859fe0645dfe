// An app on the pretend Mac, as the Accessibility API shows one. Offsets are in UTF-16 units, and frames on the screen.
import { EventEmitter, once } from "node:events";
import type { Point, Rect } from "../../server/helper/shapes.ts";
import type { Mac } from "./mac.ts";

export class Refusal extends Error {}

export interface KeyEvent {
  code: number;
  modifiers: string[];
  text?: string;
}

export interface PointerEvent {
  kind: "move" | "down" | "drag" | "up" | "wheel";
  at: Point;
  button: string;
  clicks: number;
  modifiers: string[];
  dy?: number;
}

export interface Surface {
  id: number;
  pid: number;
  frame: Rect;
  layer: number;
  onScreen: boolean;
  otherSpace?: boolean;
  /** Magenta, on white. */
  mark?: Rect;
  pointer?: (event: PointerEvent) => void;
}

export const contains = ({ x, y, width, height }: Rect, at: Point) =>
  at.x >= x && at.x < x + width && at.y >= y && at.y < y + height;

// Above every real process id.
let lastId = 5_000_000;
export const nextId = () => ++lastId;

export class Element {
  readonly id: number;
  parent?: Element;
  children: Element[] = [];
  /** In its surface. A closed menu has none. */
  box?: () => Rect | undefined;
  surface?: Surface;
  actions: Record<string, () => unknown> = {};
  setters: Record<string, (value: any) => void> = {};

  /** A fact that is a function is asked afresh. */
  constructor(
    public app: App,
    readonly facts: Record<string, unknown>,
    id = nextId(),
  ) {
    app.mac.elements.set((this.id = id), this);
  }

  add(facts: Record<string, unknown>, box?: Rect | (() => Rect | undefined)): Element {
    const child = Object.assign(new Element(this.app, facts), { parent: this });
    child.box = typeof box === "object" ? () => box : box;
    this.children.push(child);
    return child;
  }

  remove() {
    for (const child of this.children) child.remove();
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
    this.app.mac.elements.delete(this.id);
  }

  get home(): Surface | undefined {
    return this.surface ?? this.parent?.home;
  }

  get frame(): Rect {
    if (this.surface) return this.surface.frame;
    const [box, origin] = [this.box?.(), this.home?.frame];
    return box && origin ? { ...box, x: origin.x + box.x, y: origin.y + box.y } : { x: 0, y: 0, width: 0, height: 0 };
  }

  fact(name: string): any {
    const { x, y, width, height } = this.frame;
    const common = {
      AXChildren: this.children,
      AXParent: this.parent,
      AXPosition: { x, y },
      AXSize: { width, height },
    };
    const fact = this.facts[name] ?? common[name as "AXParent"];
    return typeof fact === "function" ? fact() : fact;
  }
}

export class App {
  readonly pid = nextId();
  readonly element: Element;
  /** AppKit drops the keys of an app that does not believe itself active. */
  believesActive = false;
  stopped = false;
  frozen = false;
  focusedWindow?: Element;
  announce?: () => void;
  key?: (event: KeyEvent) => void;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly mac: Mac,
    readonly facts: { name: string; executable: string; bundle?: string; argv: string[] },
  ) {
    mac.apps.set(this.pid, this);
    const windows = () => this.element.children.filter(({ surface }) => surface && !surface.otherSpace);
    this.element = new Element(
      this,
      {
        AXRole: "AXApplication",
        AXWindows: windows,
        AXChildren: () => this.element.children.filter(({ surface }) => !surface?.otherSpace),
        AXMainWindow: () => windows()[0],
        AXFocusedWindow: () => (this.focusedWindow?.surface?.otherSpace ? undefined : this.focusedWindow),
        AXFrontmost: () => this.believesActive,
      },
      this.pid,
    );
    this.element.setters.AXFrontmost = () => mac.bringForward(this.pid);
  }

  resume() {
    this.stopped = this.frozen = false;
    this.#changes.emit("resumed");
  }

  async answering(patienceMs: number) {
    if (!this.stopped && !this.frozen) return;
    await once(this.#changes, "resumed", { signal: AbortSignal.timeout(patienceMs) }).catch(() => {
      throw new Refusal("hung");
    });
  }

  quit() {
    for (const surface of this.mac.stack.filter(({ pid }) => pid === this.pid)) this.mac.close(surface);
    this.element.remove();
    this.mac.apps.delete(this.pid);
    this.resume();
  }
}
