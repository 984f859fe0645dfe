// A pretend Mac, which answers the system calls of the helper's core. It is synthetic: it behaves as Apple documents
// and as others report, so passing against it shows that the core is right only as far as those are.
import { readFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { python } from "../../scripts/desktop/desktop.ts";
import { encodeFrame, FrameReader } from "../../server/helper/frames.ts";
import type { Point, Rect } from "../../server/helper/shapes.ts";
import { contains, Element, nextId, Refusal, type App, type KeyEvent, type PointerEvent, type Surface } from "./app.ts";
import { Form } from "./form.ts";
import { german } from "./layout.ts";

export type Clipping = { type: string; data: Buffer }[];

const draw = `
import json, sys, PIL.Image
size, marks, kind, quality = json.loads(sys.argv[1])
image = PIL.Image.new("RGB", size, "white")
for mark in marks: image.paste("magenta", mark)
image.save(sys.stdout.buffer, kind, quality=round(quality * 100))`;

function plain(fact: unknown): unknown {
  if (Array.isArray(fact)) return fact.map(plain);
  return fact instanceof Element ? { node: fact.id, pid: fact.app.pid, window: fact.surface?.id } : fact;
}

export class Mac {
  readonly apps = new Map<number, App>();
  readonly elements = new Map<number, Element>();
  /** From front to back. */
  stack: Surface[] = [];
  front?: number;
  pointer: Point = { x: 0, y: 0 };
  buttonDown = false;
  clipboard: { items: Clipping[]; count: number; fetched?: number } = { items: [], count: 0 };
  readonly cards = new Map<number, { heading: string; buttons: string[]; pressed: number }>();
  readonly settings = { scale: 1, composing: false, locked: false, secureInput: false, host: 0, keyAt: -Infinity };
  readonly permissions = { accessibility: "yes", screenRecording: "yes", clipboard: "yes" };
  readonly prompts: string[] = [];
  halo?: { frame: Rect; faint: boolean };
  namedPointer?: { label: string; at: Point };
  watching = false;
  stopKey?: KeyEvent;
  helperPid = 0;
  #patienceMs = 2500;
  #gestures = 0;
  #listener?: Socket;
  #outcomes: ((outcome: boolean) => void)[] = [];
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer((socket) => {
    const reader = new FrameReader();
    this.#sockets.add(socket);
    // A helper that is killed resets its connections.
    socket.on("error", () => socket.destroy());
    socket.on("data", (chunk: Buffer) => reader.push(chunk).forEach((message) => void this.#answer(message, socket)));
  });

  constructor(
    socket: string,
    readonly applications: string,
  ) {
    this.#server.listen(socket);
  }

  stop() {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  open(surface: Omit<Surface, "id" | "onScreen">): Surface {
    const opened = { ...surface, id: nextId(), onScreen: true };
    this.raise(opened);
    return opened;
  }

  raise(surface: Surface) {
    this.stack = [surface, ...this.stack.filter((each) => each !== surface)].sort((a, b) => b.layer - a.layer);
  }

  close(surface: Surface) {
    this.stack = this.stack.filter((each) => each !== surface);
  }

  surface(id: number) {
    return this.stack.find((each) => each.id === id);
  }

  surfaceAt(at: Point) {
    return this.stack.find(({ frame, onScreen }) => onScreen && contains(frame, at));
  }

  bringForward(pid: number) {
    const before = this.apps.get(this.front ?? 0);
    if (before) before.believesActive = false;
    this.apps.get((this.front = pid))!.believesActive = true;
    for (const surface of this.stack.filter((each) => each.pid === pid).reverse()) {
      if (surface.otherSpace) Object.assign(surface, { otherSpace: false, onScreen: true });
      this.raise(surface);
    }
  }

  /** Tells the helper of the person's input if it is watching, and gives whether it swallows that. */
  async gesture(kind: string, at?: Point) {
    return (this.watching || kind === "stopKey") && this.callBack(this.#gestures, { kind, ...at });
  }

  callBack(callback: number, value?: unknown) {
    return new Promise<boolean>((resolve) => {
      this.#outcomes.push(resolve);
      this.#listener!.write(encodeFrame({ callback, with: value }));
    });
  }

  copy(text: string, ...more: Clipping) {
    const items = [[{ type: "public.utf8-plain-text", data: Buffer.from(text) }, ...more]];
    this.clipboard = { items, count: this.clipboard.count + 1 };
  }

  paste() {
    if (this.clipboard.fetched !== undefined) void this.callBack(this.clipboard.fetched);
    return this.clipboard.items[0]?.find(({ type }) => type === "public.utf8-plain-text")?.data.toString() ?? "";
  }

  async #answer({ call, args, outcome }: any, socket: Socket) {
    if (!call) return this.#outcomes.shift()?.(outcome);
    if (call === "listen") [this.#listener, this.helperPid, this.#outcomes] = [socket, args[0], []];
    try {
      socket.write(encodeFrame({ result: await this.#calls[call]!(...args) }));
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      socket.write(encodeFrame({ refusal: thrown.message }));
    }
  }

  async #element(id: number, patienceMs = this.#patienceMs) {
    await this.elements.get(id)?.app.answering(patienceMs);
    const element = this.elements.get(id);
    if (!element) throw new Refusal("gone");
    return element;
  }

  readonly #calls: Record<string, (...args: any[]) => unknown> = {
    listen: () => true,
    setPatience: (ms) => (this.#patienceMs = ms),
    read: async (id, names: string[]) => {
      const element = await this.#element(id);
      return Object.fromEntries(names.map((name) => [name, plain(element.fact(name))]));
    },
    count: async (id, name) => (await this.#element(id)).fact(name)?.length ?? 0,
    items: async (id, name, start, count) => plain((await this.#element(id)).fact(name).slice(start, start + count)),
    actions: async (id) => Object.keys((await this.#element(id)).actions),
    isSettable: async (id, name) => name in (await this.#element(id)).setters,
    set: async (id, name, value) => {
      const setter = (await this.#element(id)).setters[name];
      if (!setter) throw new Refusal("unsettable");
      setter(value);
    },
    perform: async (id, name, patienceMs) => {
      const action = (await this.#element(id, patienceMs)).actions[name];
      if (!action) throw new Refusal("unsupported");
      // An action that runs a menu or a modal dialog does not answer until that closes.
      if (action() === "modal") throw await delay(patienceMs, new Refusal("hung"));
    },
    observe: (pid, _, callback) => {
      const app = this.apps.get(pid);
      if (app) app.announce = () => void this.callBack(callback);
      return app !== undefined;
    },

    surfaces: (onScreenOnly) => this.stack.filter(({ onScreen }) => onScreen || !onScreenOnly).map(described),
    surface: (id) => this.stack.filter((each) => each.id === id).map(described)[0],
    surfaceId: (at) => this.surfaceAt(at)?.id,
    isOnOtherSpace: (id) => this.surface(id)?.otherSpace,
    displays: () => [
      { x: 0, y: 0, width: 1920, height: 1000 },
      { x: -1440, y: -200, width: 1440, height: 900 },
    ],
    workAreas: () => [{ x: 0, y: 25, width: 1920, height: 975 }],
    frontmost: () => this.front,
    isLocked: () => this.settings.locked,
    activate: (pid) => this.bringForward(pid),

    state: (pid) => (this.apps.has(pid) ? { start: `at ${pid}`, stopped: this.apps.get(pid)!.stopped } : real(pid)),
    app: (pid) => this.apps.get(pid)?.facts,
    commandLine: (pid) => {
      const { executable = "", argv = [] } = this.apps.get(pid)?.facts ?? {};
      return Buffer.from(`${String.fromCharCode(argv.length)}\0\0\0${executable}\0\0\0${argv.join("\0")}\0SECRET=1\0`);
    },
    responsible: () => this.settings.host || undefined,
    folders: () => [this.applications],
    open: (bundle, background) => {
      const { pid } = new Form(this, basename(bundle, ".app"), bundle).app;
      if (!background) this.bringForward(pid);
    },

    layout: () => ({ ...german, composing: this.settings.composing }),
    press: (key, pid) => void (this.apps.get(pid)?.believesActive && this.apps.get(pid)?.key?.(key)),
    tell: (pid, active) => void Object.assign(this.apps.get(pid) ?? {}, { believesActive: active }),
    pointer: () => this.pointer,
    warpPointer: (at) => (this.pointer = at),
    post: (event: PointerEvent, id) => {
      if (id !== null) return this.surface(id)?.pointer?.(event);
      this.pointer = event.at;
      this.buttonDown = event.kind === "down" || event.kind === "drag";
      this.surfaceAt(event.at)?.pointer?.(event);
    },

    changeCount: () => this.clipboard.count,
    types: () => this.clipboard.items.flat().map(({ type }) => type),
    clippings: () => {
      if (this.permissions.clipboard !== "yes") this.prompts.push("clipboard");
      return this.clipboard.items;
    },
    write: (items, fetched) => (this.clipboard = { items, fetched, count: this.clipboard.count + 1 }).count,

    scale: () => this.settings.scale,
    encode: async (ids: number[], area: Rect, width, height, format, quality) => {
      const marks = ids.flatMap((id) => {
        const { frame, mark } = this.surface(id)!;
        if (!mark) return [];
        const [x, y] = [frame.x + mark.x - area.x, frame.y + mark.y - area.y];
        return [[x, y, x + mark.width, y + mark.height].map((side) => Math.round((side * width) / area.width))];
      });
      const picture = JSON.stringify([[width, height], marks, format, quality]);
      const { stdout } = await execa(python, ["-c", draw, picture], { encoding: "buffer", stripFinalNewline: false });
      return Buffer.from(stdout);
    },

    report: (callback) => (this.#gestures = callback),
    watch: (wanted) => (this.watching = wanted && this.permissions.accessibility === "yes") === wanted,
    claimStopKey: (key) => (this.stopKey = key ?? undefined),
    keyboardIdleMs: () => Math.min(performance.now() - this.settings.keyAt, 1e9),
    keysAreHidden: () => this.settings.secureInput,
    halo: (frame, faint) => (this.halo = frame ? { frame, faint } : undefined),
    namedPointer: (label, at) => (this.namedPointer = at ? { label, at } : undefined),
    showCard: (heading, buttons, pressed) => {
      const { id } = this.open({ pid: this.helperPid, layer: 25, frame: { x: 1480, y: 700, width: 420, height: 180 } });
      this.cards.set(id, { heading, buttons, pressed });
      return id;
    },
    removeCard: (id) => this.cards.delete(id) && this.close(this.surface(id)!),
    has: (permission: "clipboard") => this.permissions[permission] === "yes",
    hasAfterRestart: (permission: "clipboard") => this.permissions[permission] !== "no",
    prompt: (permission) => this.prompts.push(permission),
  };
}

const described = ({ id, pid, frame, layer, onScreen }: Surface) => ({ id, pid, frame, layer, onScreen });

/** The servers and the helper are real processes. */
function real(pid: number) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
    return { start: fields[19], parent: Number(fields[1]) };
  } catch {
    return undefined;
  }
}
