// Turns the many spellings of a key chord into one.
import { Failure } from "../errors.ts";
import { modifiers, namedKeys, type Modifier } from "../helper/primitives.ts";
import { quote } from "../view/text.ts";

export interface Chord {
  /** Empty for a chord of modifiers alone. */
  key: string;
  modifiers: Modifier[];
}

const modifierNames: Record<Modifier, string> = {
  ctrl: "ctrl control ctl strg ⌃",
  alt: "alt option opt ⌥",
  shift: "shift ⇧",
  meta: "meta cmd command super win windows os logo hyper ⌘",
};

const keyNames: Record<string, string> = {
  Enter: "return ret cr ↩ ⏎",
  Tab: "⇥",
  Escape: "esc ⎋",
  Backspace: "back bksp ⌫",
  Delete: "del forwarddelete ⌦",
  Insert: "ins",
  PageUp: "pgup prior",
  PageDown: "pgdn pgdown next",
  Up: "arrowup uparrow ↑",
  Down: "arrowdown downarrow ↓",
  Left: "arrowleft leftarrow ←",
  Right: "arrowright rightarrow →",
  Space: "spacebar",
  Menu: "contextmenu apps",
  Print: "printscreen prtsc prtscr prtscn sysrq",
  "+": "plus add",
  "-": "minus hyphen dash subtract",
  "=": "equal equals",
  "*": "asterisk multiply",
  "/": "slash divide",
  "\\": "backslash",
  ".": "period dot decimal",
  ",": "comma",
  ";": "semicolon",
  "'": "apostrophe quote",
  "`": "grave backquote backtick",
  "[": "bracketleft",
  "]": "bracketright",
  "<": "less",
  ">": "greater",
  "!": "exclam",
  "?": "question",
  ":": "colon",
  _: "underscore",
  "@": "at",
  "#": "numbersign",
  $: "dollar",
  "%": "percent",
  "^": "asciicircum",
  "&": "ampersand",
  "(": "parenleft",
  ")": "parenright",
  "{": "braceleft",
  "}": "braceright",
  "|": "bar",
  "~": "asciitilde",
  '"': "quotedbl",
};

const keys = new Map([
  ...namedKeys.map((key) => [key.toLowerCase(), key] as const),
  ...Object.entries(keyNames).flatMap(([key, names]) => names.split(" ").map((name) => [name, key] as const)),
]);

const squeezed = (name: string): string => name.toLowerCase().replace(/(?<=\w)[\s_]+(?=\w)/g, "");

/** The modifier of the system's own shortcuts, such as Copy. */
export const primaryModifier = (system: NodeJS.Platform): Modifier => (system === "darwin" ? "meta" : "ctrl");

function modifierNamed(spelling: string, system: NodeJS.Platform): Modifier | undefined {
  const name = squeezed(spelling);
  if (/^((cmd|command)or(ctrl|control)|(ctrl|control)or(cmd|meta)|mod|primary)$/.test(name))
    return primaryModifier(system);
  const forms = [name, name.replace(/^(left|right|l|r)/, ""), name.replace(/(left|right|l|r)$/, "")];
  return modifiers.find((modifier) => modifierNames[modifier].split(" ").some((known) => forms.includes(known)));
}

export function parseModifiers(spellings: string[], system: NodeJS.Platform): Modifier[] {
  const found = spellings.map((spelling) => {
    const modifier = modifierNamed(spelling.trim(), system);
    if (modifier) return modifier;
    throw new Failure("invalid_argument", `${quote(spelling)} is not a modifier`, {
      next: "Use Ctrl, Alt, Shift, Cmd or CmdOrCtrl, with one other key.",
    });
  });
  return modifiers.filter((modifier) => found.includes(modifier));
}

export function parseChord(spelling: string, system: NodeJS.Platform): Chord {
  if (spelling === " ") return { key: "Space", modifiers: [] };
  // A separator that ends the chord is the key itself, as in Ctrl++.
  const parts = spelling
    .trim()
    .replace(/([⌃⌥⇧⌘])(?![+-].|$)/g, "$1+")
    .split(/(?<=[^\s+-])\s*[+-]\s*(?=\S)/);
  const last = parts.at(-1) ?? "";
  if (modifierNamed(last, system)) return { key: "", modifiers: parseModifiers(parts, system) };
  const held = parts.slice(0, -1);
  const name = squeezed(last).replace(/^(key|digit)(?=.$)|^(kp|numpad)(?=.)/, "");
  const key = keys.get(name) ?? (/^[^\p{C}\s]$/u.test(name) ? name : undefined);
  if (key === undefined) {
    throw new Failure("invalid_argument", `${quote(last)} is not a key`, {
      next: "Name one key or chord, such as Return, F5 or CmdOrCtrl+Shift+P. Use type_text for text.",
    });
  }
  // Ctrl+S means Ctrl+s, but a capital on its own means that capital.
  if (held.length === 0 && key.toUpperCase() === last && key !== last) held.push("shift");
  return { key, modifiers: parseModifiers(held, system) };
}

/** As in `ctrl+shift+Tab`, with the modifiers in a fixed order. */
export const spell = (chord: Chord): string => [...chord.modifiers, chord.key].join("+");
