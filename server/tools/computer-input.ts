// The arguments of `computer`, in the shapes that vision models send.
import * as z from "zod/mini";
import { boundedText, optionalText } from "./inputs.ts";

// prettier-ignore
const actionNames = [
  "screenshot", "zoom", "left_click", "right_click", "middle_click", "double_click", "triple_click", "mouse_move",
  "left_click_drag", "scroll", "type", "key", "wait", "cursor_position", "screen_size", "list_windows", "open_app",
  "focus_app", "pointing_test",
] as const;

const numbers = (count: number, form: string) =>
  z.optional(z.array(z.number()).check(z.length(count, `it is ${form}`)));
const upTo100 = z.optional(z.int().check(z.gte(1), z.lte(100)));

const action = z.strictObject({
  action: z.enum(actionNames),
  coordinate: numbers(2, "[x, y]"),
  start_coordinate: numbers(2, "[x, y]"),
  text: z.optional(boundedText),
  repeat: upTo100,
  scroll_direction: z.optional(z.enum(["up", "down", "left", "right"])),
  scroll_amount: upTo100,
  duration: z.optional(z.number().check(z.gte(0), z.lte(60, "the limit is 60 seconds"))),
  region: numbers(4, "[left, top, right, bottom]"),
  app: optionalText,
});
export type ActionArgs = z.infer<typeof action>;

export const computerInput = z.strictObject({
  actions: z.array(action).check(z.minLength(1)),
  monitor: z.optional(z.int().check(z.gte(1))),
});

/** What other vendors' tools call the same arguments. */
const otherNames = new Map([
  ["key", "text"],
  ["keys", "text"],
  ["direction", "scroll_direction"],
  ["amount", "scroll_amount"],
  ["time", "duration"],
  ["seconds", "duration"],
  ["end_coordinate", "coordinate"],
]);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function plainAction(given: unknown): unknown {
  if (!isRecord(given)) return given;
  const entries = Object.entries(given).flatMap(([key, value]): [string, unknown][] => {
    const name = otherNames.get(key);
    if (value === null) return [];
    if (name === undefined || (given[name] ?? null) !== null) return [[key, value]];
    return [[name, key === "keys" && Array.isArray(value) ? value.join("+") : value]];
  });
  const { x, y, ...rest } = Object.fromEntries(entries);
  return x === undefined || y === undefined || rest.coordinate
    ? Object.fromEntries(entries)
    : { ...rest, coordinate: [x, y] };
}

/** A model that was trained on one action per call sends it with no list around it. */
export function plainArguments(given: unknown): unknown {
  if (!isRecord(given)) return given;
  const { monitor, actions, ...single } = given;
  if (Array.isArray(actions)) return { ...given, actions: actions.map(plainAction) };
  return single.action === undefined || (actions ?? null) !== null
    ? given
    : { monitor, actions: [plainAction(single)] };
}
