// The one definition of what a server and a helper say to each other.
//
// A frame is a 4-byte big-endian length and one msgpack map. A frame that is too long, or is no such map, closes
// that connection alone. Replies come in any order. Times are in milliseconds.
//
//   request   { id, op, args, timeoutMs }    past its time it answers action_timeout
//   cancel    { cancel: id }                 the request answers cancelled
//   reply     { id, result } or { id, error }
//   event     { event, ... }
import * as z from "zod/mini";
import { deliveries, errorCodes } from "../errors.ts";
import { primitive } from "./primitives.ts";
import { detail, element, installedApp, layer, point, process, rect, roles, window } from "./shapes.ts";

export const maxFrameBytes = 32 * 1024 * 1024;

const int = z.int();
const text = z.string();
const flag = z.boolean();
const time = z.number();
const nothing = z.object({});

/** The window that passed the gates. If it is gone or is no longer this process's, the answer is `window_not_found`. */
const scope = { window: int, pid: int, start: text };
const inWindow = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.object({ ...scope, ...shape });

/** Widens the fence from the app to all that the person does, anywhere: keys, clicks, scrolling and pointer movement. */
const anyInput = z.optional(flag);

/** The thresholds of the lock, the fence and the stop gestures. */
export const rules = z.object({
  idleReleaseMs: time,
  fenceMs: time,
  escapeStops: flag,
  /** A shake is `reversals` changes of direction within `windowMs`, each after a stroke of at least `minStroke`. */
  shake: z.record(text, z.number()),
  cardArmMs: time,
  /** An app that leaves a question unanswered for this long is hung: `action_timeout`. */
  hungMs: time,
});
export type Rules = z.infer<typeof rules>;

/**
 * What an action relies on: that the element is there with this role and name, shows at the point `at`, and, if
 * `focused`, has not lost the window's focus. A browser calls a field's highlighted `option` focused, which is no loss.
 */
const premise = z.object({
  handle: text,
  role: z.enum(roles),
  name: z.optional(text),
  at: z.optional(point),
  focused: z.optional(flag),
});
export type Premise = z.infer<typeof premise>;

export const operations = {
  // These three never change, so that any server can stop or replace any helper.
  /** `version` is the hash of the helper's sources. `capabilities` says in a few words how each thing is done here. */
  hello: {
    args: nothing,
    result: z.object({ version: text, pid: int, capabilities: z.record(text, text) }),
  },
  /** Stops every agent, as the stop key does. */
  stop: { args: nothing, result: z.object({ agents: int }) },
  /** The helper leaves at once, unless another client is connected. */
  retire: { args: nothing, result: z.object({ retiring: flag }) },

  /**
   * Makes this connection an agent's, and is sent again when the rules change. `stoppedAgoMs` is the time since this
   * helper last stopped every agent.
   */
  join: {
    args: z.object({ label: text, rules }),
    result: z.object({ epoch: int, stoppedAgoMs: z.optional(time) }),
  },
  /** `controller` is the label of the agent in control. `missing` are the system's permissions that the helper lacks. */
  status: {
    args: nothing,
    result: z.object({
      controller: z.optional(text),
      mine: flag,
      missing: z.optional(z.array(z.object({ what: text, fix: text }))),
    }),
  },
  /** Asks the system for those permissions, and opens its settings there. Nothing else ever raises a system prompt. */
  permit: { args: nothing, result: nothing },
  /** Passes a message that the helper does not read to the client `to`, or to every other client, as a `relay` event. */
  relay: { args: z.object({ to: z.optional(int), message: text }), result: nothing },
  /**
   * Takes control or keeps it, puts the halo on the window, and waits until the app is outside the fence. `fenced`
   * says that the person was using it, so that the action must not run. It can answer `busy`, and `cancelled` for an
   * old epoch. A launch has no window yet.
   */
  control: {
    args: z.object({ epoch: int, in: z.optional(z.object(scope)), waitMs: time, anyInput }),
    result: z.object({ fenced: flag }),
  },
  /** Gives up this agent's control, ends its running actions and moves its epoch on. */
  release: { args: nothing, result: z.object({ epoch: int }) },
  /** Does the same to every agent, with an `interrupted` event whose reason is `pause`. */
  interrupt: { args: nothing, result: z.object({ agents: int }) },
  /**
   * Shows a card until the person answers or the request ends, and answers `grant_denied` with why where none can be
   * shown. Cards of several requests are stacked. `buttons` go from the default to the refusal.
   */
  ask: {
    args: z.object({ heading: text, identity: text, body: text, buttons: z.array(text) }),
    result: z.object({ button: int }),
  },

  /** Never waits for an app. Windows go from front to back. `ancestors` are each agent's, nearest first. */
  windows: {
    args: nothing,
    result: z.object({
      windows: z.array(window),
      processes: z.array(process),
      ancestors: z.array(z.array(int)),
      now: time,
    }),
  },
  /**
   * Where everything lies, and no pixels: the server puts a picture of the screen together from the `capture` of each
   * window that the agent may see. The main monitor comes first. `layers` go from front to back, without the halo and
   * whatever else lets clicks through. `pointer` is the person's, where the system tells.
   */
  screen: {
    args: nothing,
    result: z.object({ monitors: z.array(rect), layers: z.array(layer), pointer: z.optional(point) }),
  },
  installed: { args: nothing, result: z.object({ apps: z.array(installedApp) }) },
  /** Needs control. Returns once the program is started, detached, with exactly this environment. */
  launch: {
    args: z.object({ epoch: int, entry: text, file: z.optional(text), env: z.record(text, text), background: flag }),
    result: nothing,
  },

  /**
   * The tree of the window, followed by its open menus and popups as further roots, or the tree under `root`. It is
   * empty for an app with no accessibility. `treeless` comes with an empty tree that will stay so, and says what the
   * app lacks.
   *
   * `visible` is what is on screen. `reachable` adds what is scrolled away, but for the cells of a `table`, which
   * `rows` reads. `all` adds what is hidden too, such as the items of closed menus. `depth` 1 is the root and its
   * children. A value longer than `valueLength` is cut to the part around the caret. `glance` shows the halo faintly.
   */
  read: {
    args: inWindow({
      root: z.optional(text),
      reach: z.enum(["visible", "reachable", "all"]),
      depth: z.optional(int),
      maxElements: int,
      valueLength: int,
      glance: flag,
    }),
    result: z.object({ elements: z.array(element), truncated: flag, treeless: z.optional(text) }),
  },
  /** One element, or the one with the window's keyboard focus, which is absent if the app does not tell. */
  inspect: {
    args: inWindow({ handle: z.optional(text), valueLength: int }),
    result: z.object({ element: z.optional(detail) }),
  },
  /**
   * All the text of a field or document, scrolled-away parts too, until `limit` is reached. A block is the whole text
   * of one element, which `selectText` takes: the field itself, or each paragraph. Where it saves work, a helper leaves
   * out up to `skip` characters at the start of a field, and says how many as `skipped`. They count towards `limit`.
   */
  text: {
    args: inWindow({ handle: text, limit: int, skip: z.optional(int) }),
    result: z.object({ blocks: z.array(z.object({ handle: text, text })), truncated: flag, skipped: z.optional(int) }),
  },
  /** The text of a block of cells, clipped to the table, and the names of those columns. */
  rows: {
    args: inWindow({ handle: text, row: int, column: int, rows: int, columns: int }),
    result: z.object({ headers: z.array(text), rows: z.array(z.array(text)) }),
  },
  cell: {
    args: inWindow({ handle: text, row: int, column: int, valueLength: int }),
    result: z.object({ element: detail }),
  },
  /**
   * The window with its popups and nothing of other apps, or `region` of it, scaled down to fit `maxSize` and
   * `maxBytes`. `area` is what the image shows, which a popup can make larger than the window.
   */
  capture: {
    args: inWindow({ region: z.optional(rect), format: z.enum(["jpeg", "png"]), maxSize: int, maxBytes: int }),
    result: z.object({ data: z.instanceof(Uint8Array), width: int, height: int, area: rect }),
  },

  /**
   * Runs the steps, checking the epoch, the lock, the window and the fence before each event. It checks `premises` as
   * late as it can before the first: an element that is gone or has another role or name answers `element_not_found`,
   * one that has moved or lies under another control `element_not_clickable`, and one that has lost the focus
   * `focus_unverified`. Input that cannot reach the window in the background answers `window_not_focused`, unless
   * `foreground` allows the window to be raised and focused.
   * Where keys are sent to a window whatever has the focus, they answer `focus_unverified` once its app has a modal
   * dialog that is not among the `knownDialogs`.
   * With `clipboard`, the steps and the settling see the agent's own clipboard, and the person's is put back.
   * The named pointer shows at `point`.
   *
   * It then settles: it waits up to `firstMs` for the app to change, then until the app has been still for `quietMs`,
   * and `maxMs` at most. An app that is still working on the action is not still.
   */
  act: {
    args: inWindow({
      epoch: int,
      premises: z.optional(z.array(premise)),
      steps: z.array(primitive),
      knownDialogs: z.optional(z.array(int)),
      foreground: flag,
      anyInput,
      clipboard: z.optional(z.enum(["copy", "paste"])),
      point: z.optional(point),
      settle: z.object({ firstMs: time, quietMs: time, maxMs: time }),
    }),
    result: nothing,
  },
  /** Returns when that process announces a change or any window opens or closes, and after `waitMs` at the latest. */
  change: { args: z.object({ pid: z.optional(int), waitMs: time }), result: nothing },
};

export type Operation = keyof typeof operations;
export type Args<Op extends Operation> = z.infer<(typeof operations)[Op]["args"]>;
export type Result<Op extends Operation> = z.infer<(typeof operations)[Op]["result"]>;

/** `message` is the cause alone, and holds no text from the screen. The server adds the next step. */
const failure = z.object({ code: z.enum(errorCodes), message: text, delivery: z.optional(z.enum(deliveries)) });

/**
 * The agent has lost control, its running actions have answered `cancelled`, and its epoch has moved on. Esc and a
 * shake stop the agent in control; the stop key and `stop` stop all. It comes before those answers.
 */
const interrupted = z.object({
  event: z.literal("interrupted"),
  reason: z.enum(["escape", "shake", "stop_key", "command", "pause"]),
  epoch: int,
});
export type Interruption = z.infer<typeof interrupted>;

/** `from` numbers that client for the helper's run. With no message, a client that had sent one has left. */
const relayed = z.object({ event: z.literal("relay"), from: int, message: z.optional(text) });
export type Relayed = z.infer<typeof relayed>;

export const incoming = z.union([
  z.object({ id: int, error: failure }),
  z.object({ id: int, result: z.record(text, z.unknown()) }),
  interrupted,
  relayed,
]);
