// What a chord does beyond the app: leave it, or use the clipboard.
import { Failure } from "../errors.ts";
import type { Modifier } from "../helper/primitives.ts";
import { primaryModifier, spell, type Chord } from "./chords.ts";

// Each is matched against `spell`, whose modifiers come in the order ctrl, alt, shift, meta.
const linux = [
  /meta\+/,
  /^ctrl\+alt\+/,
  /^ctrl\+(shift\+)?Escape$/,
  /Print$/,
  /^alt\+(shift\+)?(Tab|Escape|Space|F(?!4$)\d+)$/,
];

const windows = [
  /meta\+/,
  /^(ctrl|alt)\+.*Escape$/,
  /alt\+(shift\+)?Tab$/,
  /^ctrl\+alt\+(shift\+)?Delete$/,
  /^ctrl\+alt\+(shift\+[.>:]|>)$/,
  /Print$/,
];

const macos = [
  /meta\+Tab$/, // The app switcher.
  /(ctrl|meta)\+.*Space$/, // Spotlight and input sources.
  /(ctrl|shift)\+.*meta\+q$/, // Lock and log out.
  /alt\+.*meta\+Escape$/, // Force Quit.
  /shift\+meta\+[3-6]$|meta\+[#$%^]$/, // Screenshots.
  /^ctrl\+(shift\+)?(Up|Down|Left|Right|\d)$|^(meta\+)?F11$|^meta\+F3$/, // Mission Control and Spaces.
  /^alt\+meta\+[dh]$/, // The Dock, and hiding the other apps.
  /meta\+F5$/, // VoiceOver.
  /alt\+meta\+[8=+\\-]$/, // Zoom and Invert Colors.
  /^ctrl\+(shift\+)?F[1-478]$/, // Moving the focus to the system's own controls.
  /^ctrl\+alt\+(shift\+)?meta\+[.,>]$/, // The stop key, and contrast.
];

const refusal = (): Failure => new Failure("shortcut_refused", "That shortcut acts outside the app");

export function refuseIfLeaving(chord: Chord, system: NodeJS.Platform): void {
  const patterns = system === "darwin" ? macos : system === "win32" ? windows : linux;
  if (patterns.some((pattern) => pattern.test(spell(chord)))) throw refusal();
}

/** macOS hides the other apps on a Command-Option click, and elsewhere the window manager owns a Super click. */
export function refuseIfLeavingClick(held: Modifier[], system: NodeJS.Platform): void {
  if (held.includes("meta") && (system !== "darwin" || held.includes("alt"))) throw refusal();
}

export type ClipboardUse = "copy" | "paste";

export function clipboardUseOfChord({ key, modifiers }: Chord, system: NodeJS.Platform): ClipboardUse | undefined {
  const primary = modifiers.includes(primaryModifier(system));
  const shift = modifiers.includes("shift");
  if ((primary && key === "v") || (shift && key === "Insert") || key === "F18") return "paste";
  const copies = (primary && ["c", "x", "Insert"].includes(key)) || (shift && key === "Delete");
  return copies || key === "F16" || key === "F20" ? "copy" : undefined;
}

const pasteWords =
  /(?<!\p{L})(paste|einfügen|coller|pegar|incolla|colar|plakken|wklej|вставить)(?!\p{L})|貼り付け|ペースト|粘贴|貼上|붙여넣기/iu;
const copyWords =
  /(?<!\p{L})(copy|cut|kopieren|ausschneiden|copier|couper|copiar|cortar|recortar|copia|taglia|kopiëren|knippen|kopiuj|wytnij|копировать|вырезать)(?!\p{L})|コピー|切り取り|复制|剪切|複製|剪下|복사|잘라내기/iu;

/** Of a menu item, button or action with this name. */
export function clipboardUseOfName(name: string): ClipboardUse | undefined {
  if (pasteWords.test(name)) return "paste";
  return copyWords.test(name) ? "copy" : undefined;
}
