import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import { windowActions } from "../helper/primitives.ts";
import { changeWindow } from "../road/routes/window.ts";
import { label } from "../road/target.ts";
import { defineAction } from "./define.ts";
import { optionalFlag, windowInput } from "./inputs.ts";
import { windowLine } from "./list-windows.ts";

const place = z.optional(z.int().check(z.gte(-32_000), z.lte(32_000)));
const side = z.optional(z.int().check(z.gte(1), z.lte(16_384)));

export const manageWindow = defineAction({
  name: "manage_window",
  description:
    "Focus, move, resize, minimize, maximize, restore or close a window. bounds are in screen pixels, as list_windows gives them.",
  aim: "window",
  input: z.strictObject({
    ...windowInput,
    action: z.enum(windowActions),
    bounds: z.optional(z.strictObject({ x: place, y: place, width: side, height: side })),
    screenshot: optionalFlag,
  }),
  check({ action, bounds }) {
    if (action === "move" && (bounds?.x ?? bounds?.y) === undefined)
      throw new Failure("invalid_argument", "move needs bounds with x and y");
    if (action === "resize" && (bounds?.width ?? bounds?.height) === undefined) {
      throw new Failure("invalid_argument", "resize needs bounds with width and height");
    }
    if (bounds && action !== "move" && action !== "resize")
      throw new Failure("invalid_argument", `${action} takes no bounds`);
  },
  describe: ({ action }, target) => `${action.charAt(0).toUpperCase()}${action.slice(1)} ${label(target)}`,
  async run({ action, bounds }, { hand }) {
    const { verified, now } = await changeWindow(hand, action, bounds);
    return { verified, note: now && `Now: ${windowLine(now)}` };
  },
});
