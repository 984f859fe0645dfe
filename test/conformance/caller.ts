// A server's side of the protocol, as thin as it can be. The client checks every reply against its schema.
import { expect, onTestFinished } from "vitest";
import type { HelperClient, RequestOptions } from "../../server/helper/client.ts";
import type { Primitive } from "../../server/helper/primitives.ts";
import type { Args, Interruption, Rules } from "../../server/helper/protocol.ts";
import type { Element } from "../../server/helper/shapes.ts";
import { until } from "../../scripts/desktop/until.ts";
import { platform, type Stage } from "./stage.ts";

// The fence is short so that what the person did in one case is over by the next.
const rules: Rules = {
  idleReleaseMs: 60_000,
  fenceMs: 100,
  cardArmMs: 100,
  hungMs: 5000,
  escapeStops: true,
  shake: { reversals: 5, windowMs: 3000, minStroke: 80, straightness: 0.85 },
};

export class Caller {
  epoch = 0;
  interruptions: Interruption[] = [];
  readonly request: HelperClient["request"];

  constructor(
    readonly client: HelperClient,
    readonly label: string,
  ) {
    this.request = client.request.bind(client);
    client.onInterrupted = (event) => {
      this.interruptions.push(event);
      this.epoch = event.epoch;
    };
  }

  static async join(stage: Stage, label = "Agent", changes: Partial<Rules> = {}) {
    const caller = new Caller(await stage.connect(), label);
    await caller.rejoin(changes);
    return caller;
  }

  async rejoin(changes: Partial<Rules>) {
    this.epoch = (await this.request("join", { label: this.label, rules: { ...rules, ...changes } })).epoch;
  }

  /** An agent that leaves when the running test ends. */
  static async visit(stage: Stage, label?: string, changes?: Partial<Rules>) {
    const caller = await Caller.join(stage, label, changes);
    onTestFinished(async () => {
      if (!caller.client.closed) await caller.request("release", {});
      caller.client.close();
    });
    return caller;
  }

  /** Waits until the helper lists a window with this title. */
  async window(title: string) {
    return until(`the window ${title}`, async () => {
      const { windows, processes } = await this.request("windows", {});
      const window = windows.find((candidate) => candidate.title === title);
      const owner = processes.find(({ pid }) => pid === window?.pid);
      return window && owner && new InWindow(this, { window: window.id, pid: owner.pid, start: owner.start });
    });
  }
}

export class InWindow {
  constructor(
    readonly caller: Caller,
    readonly scope: { window: number; pid: number; start: string },
  ) {}

  async listed() {
    return (await this.caller.request("windows", {})).windows.find(({ id }) => id === this.scope.window);
  }

  read(args: Partial<Args<"read">> = {}) {
    const defaults = { reach: "visible", maxElements: 5000, valueLength: 1000, glance: false } as const;
    return this.caller.request("read", { ...this.scope, ...defaults, ...args });
  }

  /** Waits for an element with this name, and with this role if one is given, else any but a label. */
  async find(name: string, role?: string | RegExp, reach: Args<"read">["reach"] = "visible") {
    let seen: Element[] = [];
    const fits = (element: Element) =>
      element.name === name && (role ? element.role.match(role) : element.role !== "text");
    const what = () =>
      `${role ?? "an element"} "${name}" among ${seen.map((e) => `${e.role}:${e.name ?? ""}`).slice(0, 120)}`;
    return until(what, async () => (seen = (await this.read({ reach })).elements).find(fits));
  }

  async handle(...query: Parameters<InWindow["find"]>) {
    return (await this.find(...query)).handle;
  }

  async inspect(handle?: string, valueLength = 1000) {
    return (await this.caller.request("inspect", { ...this.scope, valueLength, ...(handle && { handle }) })).element;
  }

  /** Waits until the helper reports this of an element, since an app may tell of a change a moment after making it. */
  async shows(handle: string, facts: object) {
    await expect.poll(() => this.inspect(handle)).toMatchObject(facts);
  }

  capture(args: Partial<Args<"capture">> = {}) {
    return this.caller.request("capture", {
      ...this.scope,
      format: "png",
      maxSize: 2000,
      maxBytes: 1_000_000,
      ...args,
    });
  }

  control(waitMs = 5000) {
    return this.caller.request("control", { epoch: this.caller.epoch, in: this.scope, waitMs });
  }

  /** Sends the steps with no `control` before them. */
  send(steps: Primitive[], args: Partial<Args<"act">> = {}, options?: RequestOptions) {
    const input = steps.some((step) => /^(focus|attend|move|click|drag|wheel|key|type|paste)$/.test(step.do));
    const foreground = input && platform.inputNeedsForeground === true;
    const defaults = { epoch: this.caller.epoch, foreground, settle: { firstMs: 100, quietMs: 15, maxMs: 500 } };
    return this.caller.request("act", { ...this.scope, ...defaults, steps, ...args }, options);
  }

  async act(...request: Parameters<InWindow["send"]>) {
    await this.control();
    return this.send(...request);
  }

  async press(...query: Parameters<InWindow["find"]>) {
    await this.act([{ do: "action", handle: await this.handle(...query), action: "press" }]);
  }
}

export const click = (at: { x: number; y: number }, more = {}): Primitive => ({
  do: "click",
  at,
  button: "left",
  count: 1,
  modifiers: [],
  ...more,
});
export const key = (name: string, ...modifiers: ("ctrl" | "alt" | "shift" | "meta")[]): Primitive => ({
  do: "key",
  key: name,
  modifiers,
});

export const fails = (request: Promise<unknown>, code: string, delivery?: string) =>
  expect(request).rejects.toMatchObject({ code, ...(delivery && { particulars: { delivery } }) });
