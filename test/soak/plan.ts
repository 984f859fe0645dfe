// All that a seed decides: who does what, where, and which fault strikes when.
import { createHash } from "node:crypto";
import type { HoldPoint } from "./hold.ts";

export const toolkits = ["gtk3", "gtk4", "qt5"] as const;
/** An action takes GTK 4 twice as long as the others. */
const appsByShare = [0, 0, 1, 2, 2];
export const clients = ["claude-code", "codex", "gemini-cli"];

/** What an agent does, the kind of control that it needs, and its share of the actions. */
export const deeds = {
  press: { on: "button", share: 14 },
  pressExpecting: { on: "button", share: 6 },
  pressInRow: { on: "row", share: 14 },
  toggle: { on: "checkbox", share: 10 },
  setSwitch: { on: "checkbox", share: 8 },
  setText: { on: "field", share: 22 },
  insert: { on: "field", share: 12 },
  keystrokes: { on: "field", share: 5 },
  key: { on: "field", share: 5 },
  paste: { on: "field", share: 3 },
  copy: { on: "field", share: 1 },
  longTyping: { on: "field", share: 0 },
} as const;
export type Deed = keyof typeof deeds;

/** Memory can only be watched in a process that lives long, so these strike in the first part alone. */
const endingAll = ["helper killed", "stop key", "halohand stop"] as const;
const endingOne = ["server killed", "Esc", "shake"] as const;
const others = ["app stopped", "app killed", "bus restarted", "settings rewritten", "fence", "pause"] as const;
export const faultKinds = [...endingAll, ...endingOne, ...others];
export type FaultKind = (typeof faultKinds)[number];

/** From this share of the turns on, the helper and the first agent's server are left alive. */
export const calmFrom = 0.5;
const actionsPerTurn = 20;
const turnsPerFault = 6;
/** Nearly every action has landed this long after its call began. */
const raceMs = 40;

export interface Churn {
  /** `refocus` gives a field's neighbour the focus. */
  how: "rebuild" | "reorder" | "recycle" | "refocus";
  /** Which control of the action's kind. Without it, the very one that the action means. */
  index?: number;
  /** Inside the call, which waits there. With neither this nor `afterMs`, between the agent's last look and the call. */
  at?: HoldPoint;
  /** After the call has begun, wherever that is by then. */
  afterMs?: number;
}

export interface Step {
  app: number;
  deed: Deed;
  index: number;
  byName: boolean;
  flag: boolean;
  churn?: Churn;
  /** What another agent does meanwhile. */
  bystander?: "get_app_state" | "screenshot" | "act";
}

export interface Fault {
  kind: FaultKind;
  /** The action that it strikes in, and how long after that has begun. */
  during: Step;
  afterMs: number;
  /** Counts the faults of its kind, so that every variant comes round. */
  variant: number;
  /** What is tried while the fault lasts. */
  probes: Step[];
}

export interface Turn {
  agent: number;
  steps: Step[];
  fault?: Fault;
  personCopies: boolean;
}

export function planOf(seed: number, actions: number, race = false): Turn[] {
  let drawn = 0;
  const below = (limit: number) =>
    createHash("sha256").update(`${seed} ${drawn++}`).digest().readUInt32BE() % Math.ceil(limit);
  const oneOf = <Item>(items: readonly Item[]) => items[below(items.length)]!;
  const shuffled = <Item>(items: readonly Item[]) =>
    items
      .map((item) => ({ item, place: below(1e9) }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  const byShare = Object.entries(deeds).flatMap(([deed, { share }]) => Array<Deed>(share).fill(deed as Deed));

  const plain = (app: number, deed = oneOf(byShare)): Step => ({
    app,
    deed,
    index: below(3),
    byName: below(5) === 0,
    flag: below(2) === 0,
  });
  const point = (): HoldPoint =>
    below(2) ? { among: ["act"], nth: 1 + below(3) } : { among: ["inspect", "read", "act"], nth: 2 + below(6) };
  function churn({ deed }: Step): Churn | undefined {
    const how = oneOf([
      "rebuild",
      "reorder",
      "recycle",
      ...(deeds[deed].on === "field" ? ["refocus" as const] : []),
    ] as const);
    if (race) return below(2) ? { how, afterMs: below(raceMs) } : undefined;
    if (below(5) === 0) return { how, index: below(3) };
    return below(4) === 0 ? { how, at: point() } : undefined;
  }
  function step(app: number): Step {
    const bare = plain(app);
    const bystander = below(12) === 0 ? oneOf(["get_app_state", "screenshot", "act", "act"] as const) : undefined;
    return { ...bare, churn: churn(bare), bystander };
  }

  const count = Math.min(actions, Math.max(2 * faultKinds.length, Math.ceil(actions / actionsPerTurn)));
  const faultEvery = Math.max(1, Math.min(turnsPerFault, Math.floor((count * calmFrom) / faultKinds.length)));
  const met = new Map<FaultKind, number>();
  let deck: FaultKind[] = [];

  function fault(calm: boolean, agent: number, app: number): Fault {
    const spared: readonly FaultKind[] = calm ? [...endingAll, ...(agent === 0 ? endingOne : [])] : [];
    deck = deck.filter((kind) => !spared.includes(kind));
    if (deck.length === 0) deck = shuffled(faultKinds.filter((kind) => !spared.includes(kind)));
    const kind = deck.pop()!;
    const variant = met.get(kind) ?? below(60);
    met.set(kind, variant + 1);
    return {
      kind,
      variant,
      during: plain(app, oneOf(["longTyping", "longTyping", "paste", "copy", undefined] as const)),
      afterMs: below(60),
      probes: Array.from({ length: 3 }, () => plain(app)),
    };
  }

  return Array.from({ length: count }, (_, index) => {
    const [agent, calm] = [below(clients.length), index >= count * calmFrom];
    const length = Math.floor(((index + 1) * actions) / count) - Math.floor((index * actions) / count);
    let app = oneOf(appsByShare);
    const steps = Array.from({ length }, () => step(below(6) === 0 ? (app = oneOf(appsByShare)) : app));
    const strikes = index % (calm ? turnsPerFault : faultEvery) === 0;
    return { agent, steps, personCopies: below(4) === 0, ...(strikes && { fault: fault(calm, agent, app) }) };
  });
}
