// The plain data that every helper speaks of: windows, processes and elements.
//
// Points and rectangles are in the units of `Window.bounds` (pixels, or points on macOS), from the top left
// of their window's `bounds`, so they survive a move. Only `Window.bounds` and what `screen` tells are
// in screen coordinates.
// Text offsets and lengths count Unicode code points, whatever the toolkit counts.
// An optional key is left out, never nil.
import * as z from "zod/mini";

const int = z.int();
const text = z.string();
const flag = z.boolean();

export const point = z.object({ x: int, y: int });
export type Point = z.infer<typeof point>;

export const rect = z.object({ x: int, y: int, width: int, height: int });
export type Rect = z.infer<typeof rect>;

/** What a program is, whether it runs or is only installed. The server derives identity and blocking from it. */
const program = {
  /** For people: the desktop entry's or bundle's name, else the window class or the executable's file name. */
  name: text,
  /** The resolved path. */
  executable: z.optional(text),
  /** The command line, from which the server finds the script that an interpreter runs. */
  argv: z.array(text),
  /** A bundle id, Flatpak or Snap id, or Windows package family name. Only the system's word counts, not the app's. */
  packageId: z.optional(text),
  /** Every other name that it goes by: window classes, application ids, desktop entry ids. */
  aliases: z.array(text),
  /** The desktop entry's categories, such as `TerminalEmulator` and `WebBrowser`. */
  categories: z.array(text),
};

export const installedApp = z.object({ ...program, entry: text });
export type InstalledApp = z.infer<typeof installedApp>;

export const process = z.object({
  ...program,
  /** Negative, and steady for that client, when the windows' owner is not a process of this machine. */
  pid: int,
  /** Differs when the pid is reused. */
  start: text,
  /** The working directory, against which a relative script path is resolved. */
  directory: z.optional(text),
  /** The helper itself, or a process that draws for it. */
  own: z.optional(flag),
  /** When the person last pressed a key in it, clicked it or scrolled it, on the helper's clock. */
  touchedAt: z.optional(z.number()),
});
export type Process = z.infer<typeof process>;

export const window = z.object({
  id: int,
  pid: int,
  title: text,
  /** The content area, without the window manager's frame. */
  bounds: rect,
  /** `shell` is a desktop, dock, panel or notification. Menus and tooltips are not listed: they are part of a window. */
  kind: z.enum(["normal", "dialog", "shell"]),
  state: z.enum(["normal", "minimized", "maximized", "fullscreen"]),
  workspace: z.optional(int),
  onOtherWorkspace: z.optional(flag),
  /** It has the person's keyboard focus. */
  focused: z.optional(flag),
  modal: z.optional(flag),
  /** Of a modal dialog, where the system tells: it is greater for one that opened later. */
  opened: z.optional(int),
  /** The window that it is a dialog of, which can belong to another process. */
  owner: z.optional(int),
  /** Other processes whose windows are embedded in this one. */
  embeds: z.optional(z.array(int)),
});
export type Window = z.infer<typeof window>;

/** Something that shows on the screen, in screen coordinates. */
export const layer = z.object({
  /** For a window, with its frame. */
  bounds: rect,
  /** The listed window that it is, or whose `capture` holds it as a popup. Absent for a stranger's popup or overlay. */
  window: z.optional(int),
  popup: z.optional(flag),
});
export type Layer = z.infer<typeof layer>;

/** ARIA's names where it has one. `generic` is a container that says nothing of itself. */
// prettier-ignore
export const roles = [
  "window", "dialog", "alert", "generic", "group", "form", "region", "document", "scrollarea", "terminal", "canvas",
  "menubar", "menu", "menuitem", "menuitemcheckbox", "menuitemradio", "toolbar", "status", "tooltip", "separator",
  "button", "checkbox", "switch", "radio", "radiogroup", "combobox", "textbox", "slider", "spinbutton", "link",
  "progressbar", "scrollbar", "tablist", "tab", "tabpanel", "list", "listitem", "listbox", "option", "tree", "treeitem",
  "table", "row", "cell", "columnheader", "rowheader", "heading", "paragraph", "text", "img",
] as const;
export type Role = (typeof roles)[number];

export const states = [
  "focused",
  "disabled",
  "checked",
  "mixed",
  "pressed",
  "selected",
  "expanded",
  "collapsed",
  "editable",
  "multiline",
  "modal",
  "invalid",
  /** Its `value`, `length`, `caret`, `selection` and children are withheld, in every operation. */
  "password",
  /** It would show if it were scrolled to. */
  "offscreen",
  /** It sits in a closed menu, a closed drop-down or a page that is not in front. */
  "hidden",
] as const;
export type State = (typeof states)[number];

/** The accessibility primitives that really work on an element in its toolkit, without taking the person's focus. */
export const abilities = ["focus", "setText", "insertText", "selectText", "setNumber", "select", "reveal"] as const;

export const element = z.object({
  /** Steady while the element lives, and never reused, also across runs of the helper and of the app. */
  handle: text,
  /** The index of its parent in the same list, which is in document order. A root has none. */
  parent: z.optional(int),
  role: z.enum(roles),
  /** Its own name, else its label's, else its placeholder or tooltip. A label's or paragraph's text is its name. */
  name: z.optional(text),
  /** A field's text, a range's number, a combo box's choice or a cell's content. */
  value: z.optional(text),
  /** Set when `value` is only a part of the text: the offset of that part, and the length of the whole. */
  excerpt: z.optional(z.object({ start: int, length: int })),
  states: z.optional(z.array(z.enum(states))),
  /** Given for a focused text element, and always by `inspect`. */
  caret: z.optional(int),
  /** Given like `caret`, when it is not empty. */
  selection: z.optional(z.object({ start: int, end: int })),
  /** A table, tree or sheet whose rows `rows` can read. A sheet's cells are named by their addresses, as in `B7`. */
  table: z.optional(z.object({ rows: int, columns: int, sheet: z.optional(flag) })),
  /** A cell's place in the nearest ancestor that has `table`, from 0. */
  cell: z.optional(z.object({ row: int, column: int })),
  /** Some of its content is scrolled out of view, and was left out. */
  partial: z.optional(flag),
});
export type Element = z.infer<typeof element>;

/** One element in full, as it is right now. */
export const detail = z.extend(element, {
  /** The part of it that is in view. Absent when none is. */
  bounds: z.optional(rect),
  /**
   * In lower case. `press` is what a click does, and is listed only where that really works. `toggle`, `expand`,
   * `collapse`, `showmenu` and `confirm` (Enter in a field) are common to all systems; others keep the app's name.
   */
  actions: z.array(text),
  abilities: z.array(z.enum(abilities)),
  /** How long the toolkit animates a `press` or `toggle` before it counts, which makes the pointer quicker. */
  pressMs: z.optional(int),
  /** For an element that is scrolled away: how far to turn the wheel, and where, to bring it into view. */
  beyond: z.optional(z.object({ at: point, dx: int, dy: int })),
  range: z.optional(z.object({ min: z.number(), max: z.number() })),
  /** Of the selection, such as `bold`, `italic`, `underline`, `12pt` and the font's name. */
  formatting: z.optional(z.array(text)),
});
export type Detail = z.infer<typeof detail>;
