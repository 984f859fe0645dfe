// The arguments that tools share. Each is explained once, in the server's instructions, to keep the tool list short.
import * as z from "zod/mini";
import { limits } from "../limits.ts";
import { withLineFeeds } from "../view/text.ts";

export const optionalText = z.optional(z.string().check(z.regex(/\S/, "it is blank"), z.maxLength(4096)));
export const optionalInt = z.optional(z.int());
export const optionalFlag = z.optional(z.boolean());

export const boundedText = z.string().check(
  z.refine((text) => Buffer.byteLength(text) <= limits.textBytes, {
    error: "the limit is 1 MiB of text per call",
    abort: true,
  }),
  z.refine((text) => text.isWellFormed() && !text.includes("\0"), "it holds a NUL or half of a surrogate pair"),
  z.overwrite(withLineFeeds),
);
export const someText = boundedText.check(z.minLength(1));

export const windowInput = { app: optionalText, window: optionalInt };
export const elementInput = { ...windowInput, element: optionalInt, name: optionalText, role: optionalText };
export const targetInput = {
  ...elementInput,
  snapshot_id: optionalText,
  x: z.optional(z.number()),
  y: z.optional(z.number()),
};

export const actionInput = {
  expect: z.optional(
    z.strictObject({
      value: boundedText,
      element: optionalInt,
      name: optionalText,
      role: optionalText,
      match: z.optional(z.enum(["contains", "equals"])),
    }),
  ),
  screenshot: optionalFlag,
  restore_window: optionalFlag,
};
