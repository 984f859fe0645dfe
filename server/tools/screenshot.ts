import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import { checkWhere, namesElement } from "../road/target.ts";
import { defineTool } from "./define.ts";
import { elementInput, optionalText } from "./inputs.ts";
import { savePicture } from "./saved-pictures.ts";

const place = z.int().check(z.gte(-32_000), z.lte(32_000));
const side = z.int().check(z.gte(1), z.lte(32_000));

export const screenshot = defineTool({
  name: "screenshot",
  kind: "read",
  description:
    "Capture one window, even a covered one, or one element. Use it when the tree does not show what you need. " +
    "region zooms in at full resolution; it is in the pixels of snapshot_id if given, else of the window. format path saves a PNG and returns its path.",
  input: z.strictObject({
    ...elementInput,
    snapshot_id: optionalText,
    region: z.optional(z.strictObject({ x: place, y: place, width: side, height: side })),
    format: z.optional(z.enum(["image", "path"])),
  }),
  check(args) {
    checkWhere(args.snapshot_id === undefined ? args : { ...args, x: 0, y: 0 });
    if (args.region && namesElement(args))
      throw new Failure("invalid_argument", "Give an element or a region, not both");
  },
  async run({ region, format, ...where }, road) {
    const { sight, element } = await road.look(where);
    if (element && !element.bounds) {
      throw new Failure("screenshot_failed", "The element is not in view", { next: "Scroll to it first." });
    }
    const part = region && where.snapshot_id !== undefined ? sight.regionOf(where.snapshot_id, region) : region;
    const picture = await sight.picture(element?.bounds ?? part, format === "path");
    sight.reported();
    return format === "path"
      ? { lines: [await savePicture(picture), picture.caption] }
      : { lines: [picture.caption], pictures: [picture] };
  },
});
