import type { Provider } from "../../policy/settings.ts";
import type { Status } from "../shapes.ts";

export const providerNames: Record<Provider, string> = {
  claude: "Claude",
  codex: "Codex",
  gemini: "Gemini",
  cursor: "Cursor",
  opencode: "OpenCode",
  omp: "Oh My Pi",
  other: "Other clients",
};

/** An app names itself, and control characters could turn the words around it. */
export const plain = (text: string): string => text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, "\uFFFD");

export function appName({ name, id }: { name: string; id: string }): string {
  const shown = plain(name.trim() || id);
  return shown.length > 60 ? `${shown.slice(0, 59)}…` : shown;
}

export type Tone = "quiet" | "good" | "active" | "warning" | "bad";

/** How things stand, in a few words. */
export function summaryOf({ paused, settings, agents }: Status): [Tone, string] {
  if (!settings.values) return ["bad", "Off: the settings are broken"];
  if (paused) return ["warning", "Paused"];
  if (!settings.values.enabled) return ["quiet", "Off"];
  const holding = agents.flatMap(({ label, control }) =>
    control ? `${label} has control of ${appName(control.app)}` : [],
  );
  const waiting = agents.flatMap(({ label, asking }) =>
    asking.length > 0 ? `${label} is waiting for your answer` : [],
  );
  if (holding.length + waiting.length === 0) return ["good", "Nobody has control"];
  return [waiting.length > 0 ? "warning" : "active", [...holding, ...waiting].join(". ")];
}
