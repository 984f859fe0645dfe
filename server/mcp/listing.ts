// A tool as `tools/list` shows it.
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";
import type { DeclaredTool } from "../tools/define.ts";

/** Bounds are enforced here and named in the error. In a schema they cost the model characters, and some clients drop them. */
const unlisted = new Set([
  "$schema",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "propertyNames",
  "pattern",
]);

const objectSchema = z.looseObject({ type: z.literal("object") });

export function listingOf({ name, description, input, kind }: DeclaredTool): Tool {
  const plain = JSON.stringify(z.toJSONSchema(input, { io: "input" }), (key, value: unknown) => {
    if (key === "additionalProperties") return value === false ? undefined : true;
    return unlisted.has(key) ? undefined : value;
  });
  const reads = kind === "open" || kind === "read";
  return {
    name,
    description,
    inputSchema: objectSchema.parse(JSON.parse(plain)),
    ...(reads && { annotations: { readOnlyHint: true } }),
  };
}
