// One agent, across its connections. It knows an app only from its own results, which may be out of date.
import { join } from "node:path";
import { Agent } from "../../scripts/desktop/agent.ts";
import type { Desktop } from "../../scripts/desktop/desktop.ts";
import type { ChurningApp } from "./app.ts";
import { Hold, importing } from "./hold.ts";
import { deeds, type Deed, type Step } from "./plan.ts";
import { now, tokenOf, type Action, type Record } from "./record.ts";

interface Known {
  id: number;
  kind: string;
  key: string;
  name: string;
}

const kinds: { [label: string]: string } = { Send: "button", Flag: "checkbox", Note: "field" };
const longText = "Q".repeat(800);

export class Seat {
  agent!: Agent;
  /** Of this connection. */
  name = "";
  readonly hold: Hold;
  #connections = 0;
  readonly #views = new Map<string, { controls: Map<number, Known>; status?: number; doubted?: boolean }>();

  constructor(
    readonly desktop: Desktop,
    readonly client: string,
    readonly record: Record,
  ) {
    this.hold = new Hold(join(desktop.folder, `${client}.hold`));
  }

  async connect(): Promise<void> {
    await this.agent?.close();
    const held = this.hold.env;
    const env = { ...held, NODE_OPTIONS: `${importing("heap-probe.js")} ${held.NODE_OPTIONS}` };
    this.agent = await Agent.connect(this.desktop, { name: this.client, env });
    this.name = `${this.client}#${++this.#connections}`;
    this.#views.clear();
  }

  /** A dead server's answer is that it is lost. */
  async call(tool: string, args: { [key: string]: unknown }): Promise<string> {
    try {
      return (await this.agent.call(tool, args, { timeout: 180_000 })).text;
    } catch (error) {
      if (/Connection closed|Not connected|EPIPE/.test(String(error))) return "lost\ndelivery: maybe";
      throw error;
    }
  }

  /** False if the app showed no controls. The agent then keeps what it knew. */
  async look({ title, pid }: ChurningApp): Promise<boolean> {
    const text = await this.call("get_app_state", { app: `pid:${pid}`, screenshot: false });
    if (!text.includes('button "Ship"')) return false;
    this.#views.set(title, { controls: new Map() });
    this.#learn(title, text, true);
    return true;
  }

  /** Looks, unless it has a view of the app that nothing has put in doubt. */
  async prepare(app: ChurningApp): Promise<void> {
    if (this.#views.get(app.title)?.doubted ?? true) await this.look(app);
  }

  /** The action is in the record from its start, and complete when `done` is. */
  begin(app: ChurningApp, step: Step): { action: Action; done: Promise<Action> } {
    const { title, pid } = app;
    const view = this.#views.get(title);
    const fitting = [...(view?.controls.values() ?? [])].filter(({ kind }) => kind === deeds[step.deed].on);
    const known = fitting[step.index % fitting.length];
    const number = this.record.actions.length;
    const byName = !known || (step.byName && known.kind !== "row");
    const target = byName ? { app: `pid:${pid}`, name: known?.name ?? "Nothing seen" } : { element: known.id };
    const key = known?.key ?? "nothing";
    const [tool, args, value] = callFor(step, target, tokenOf(number), { element: view?.status, value: key });
    const action: Action = {
      number,
      agent: this.name,
      app: title,
      deed: step.deed,
      key,
      value,
      start: now(),
      end: Infinity,
      outcome: "",
      delivery: "maybe",
      answer: "",
    };
    this.record.actions.push(action);
    const done = this.call(tool, args).then((text) => {
      const delivery = /^delivery: (none|maybe)$/m.exec(text)?.[1] ?? "performed";
      Object.assign(action, { end: now(), outcome: /^\w*/.exec(text)![0], delivery, answer: text.slice(0, 400) });
      this.#learn(title, text, false);
      if (view && /^(element_not_found|window_not_found)$/.test(action.outcome)) view.doubted = true;
      return action;
    });
    return { action, done };
  }

  #learn(title: string, text: string, whole: boolean): void {
    const view = this.#views.get(title);
    if (!view) return;
    view.doubted ??= false;
    let order: string | undefined;
    for (const [, mark, number, role, name = ""] of text.matchAll(/^([-+~]?) *\[(\d+)\] (\w+) "([^"]*)"/gm)) {
      const [id, [label = "", key = ""]] = [Number(number), name.split(" ")];
      if (mark === "-") view.controls.delete(id);
      else if (label === "Sent" || label === "Refreshed") view.status = id;
      else if (label === "Order") order = key;
      else if (label in kinds && role !== "text") view.controls.set(id, { id, kind: kinds[label]!, key, name });
      // A diff does not always show the row that a button is in.
      else if (label === "Ship" && whole) view.controls.set(id, { id, kind: "row", key: order!, name });
    }
    if (view.controls.size < 9) view.doubted = true;
  }
}

function callFor({ deed, flag }: Step, target: object, text: string, expect: object) {
  const key = (key: string) => ({ tool: "press_key", args: { ...target, key } });
  const set = { tool: "set_value", args: { ...target, value: text } };
  const calls: { [D in Deed]: [tool: string, args: object, value?: string | boolean] } = {
    press: ["click", {}],
    pressExpecting: ["click", { expect }],
    pressInRow: ["click", {}],
    toggle: ["click", {}],
    setSwitch: ["set_value", { value: String(flag) }, flag],
    setText: ["set_value", { value: text }, text],
    insert: ["type_text", { text }, text],
    keystrokes: ["type_text", { text, keystrokes: true }, text],
    key: ["press_key", { key: "F5" }],
    paste: ["paste_text", { text }, text],
    copy: ["run_steps", { steps: [set, key("Ctrl+A"), key("Ctrl+C")] }, text],
    longTyping: ["type_text", { text: longText, keystrokes: true }, longText],
  };
  const [tool, args, value] = calls[deed];
  return [tool, { ...(tool !== "run_steps" && target), ...args }, value] as const;
}
