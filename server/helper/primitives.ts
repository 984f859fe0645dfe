// The steps that an action is made of. A helper runs them in order and decides nothing about the route.
import * as z from "zod/mini";
import { point, rect } from "./shapes.ts";

export const modifiers = ["ctrl", "alt", "shift", "meta"] as const;
export type Modifier = (typeof modifiers)[number];

/** The keys that are not one character. */
// prettier-ignore
export const namedKeys = [
  "Enter", "Tab", "Escape", "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown",
  "Up", "Down", "Left", "Right", "Space", "Menu", "Print",
  ...Array.from({ length: 24 }, (_, index) => `F${String(index + 1)}`),
];

export const buttons = ["left", "middle", "right"] as const;
export const windowActions = ["focus", "move", "resize", "minimize", "maximize", "restore", "close"] as const;

const handle = z.string();
const held = z.array(z.enum(modifiers));

export const primitive = z.discriminatedUnion("do", [
  // Through accessibility.
  /** Returns once the app has taken it, even if it opens a modal dialog, and leaves the app readable. */
  z.object({ do: z.literal("action"), handle, action: z.string() }),
  /** Makes it the element that gets the agent's keys. */
  z.object({ do: z.literal("focus"), handle }),
  z.object({ do: z.literal("setText"), handle, text: z.string() }),
  /** Replaces the selection, or inserts at the caret, and leaves the caret after the text. */
  z.object({ do: z.literal("insertText"), handle, text: z.string() }),
  /** An empty range places the caret. */
  z.object({ do: z.literal("selectText"), handle, start: z.int(), end: z.int() }),
  z.object({ do: z.literal("setNumber"), handle, value: z.number() }),
  /** Makes it the one selected row, cell, tab or option; a combo box's option is chosen while the box stays shut. */
  z.object({ do: z.literal("select"), handle }),
  /** Scrolls it into view. */
  z.object({ do: z.literal("reveal"), handle }),

  // Through the agent's own keyboard and pointer. Each reaches the action's window, or one of its popups, or nothing.
  /** Points the agent's keyboard at the window, so that the app tells which element has its focus. Keys imply it. */
  z.object({ do: z.literal("attend") }),
  z.object({ do: z.literal("move"), to: point }),
  z.object({ do: z.literal("click"), at: point, button: z.enum(buttons), count: z.int(), modifiers: held }),
  /** `to` is in the coordinates of `toWindow`, which the server has passed through the same gates. */
  z.object({ do: z.literal("drag"), from: point, to: point, toWindow: z.int() }),
  /** Positive is right and down. The helper turns pixels into what the wheel counts, at least one notch. */
  z.object({ do: z.literal("wheel"), at: point, dx: z.int(), dy: z.int(), modifiers: z.optional(held) }),
  /** `key` is one of `namedKeys`, or one character with a letter in lower case. */
  z.object({ do: z.literal("key"), key: z.string(), modifiers: held }),
  /** Exactly this text on any layout. A line feed is Enter, and a tab is Tab. */
  z.object({ do: z.literal("type"), text: z.string() }),
  /** Offers the text on the clipboard, presses the paste chord, waits until the app has fetched it, and restores. */
  z.object({ do: z.literal("paste"), text: z.string(), key: z.string(), modifiers: held }),

  // Through the window manager. Returns when the change shows, or when the window manager has plainly ignored it.
  z.object({ do: z.literal("window"), action: z.enum(windowActions), bounds: z.optional(z.partial(rect)) }),
]);
export type Primitive = z.infer<typeof primitive>;
