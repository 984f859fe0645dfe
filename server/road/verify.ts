// Reading an effect back.
import { Failure, hasCode } from "../errors.ts";
import type { Detail, Element } from "../helper/shapes.ts";
import { limits } from "../limits.ts";
import { has, isSheetCell, walk } from "../view/outline.ts";
import { quote, withLineFeeds } from "../view/text.ts";
import type { Sight } from "./sight.ts";

export const readBackMs = 1000;
const unannouncedMs = 50;

export interface Expectation {
  value: string;
  match?: "contains" | "equals";
}

/** Asks until the answer is yes, or is no to a question asked once the time was up. A slow answer is an old one. */
export async function eventually(sight: Sight, timeMs: number, holds: () => Promise<boolean>): Promise<boolean> {
  const deadline = performance.now() + timeMs;
  for (;;) {
    const isLast = performance.now() >= deadline;
    if (await holds()) return true;
    if (isLast) return false;
    const left = deadline - performance.now();
    if (left > 0) await sight.change(Math.min(Math.ceil(left), unannouncedMs));
  }
}

export const isSwitch = ({ role }: Element): boolean =>
  /^(checkbox|switch|radio|menuitemcheckbox|menuitemradio)$/.test(role);
export const isOn = (element: Element): boolean => has(element, "checked") || has(element, "pressed");
const holdsValue = (element: Element): boolean =>
  element.value !== undefined || /^(textbox|combobox|spinbutton)$/.test(element.role) || isSheetCell(element);

/** What an element holds, in full: its value, `true` or `false`, or the text that it shows. Nothing for a password. */
export async function contentOf(sight: Sight, handle: string): Promise<string | undefined> {
  const element: Detail = await sight.inspect(handle, limits.documentCharacters);
  if (has(element, "password")) return undefined;
  if (isSwitch(element)) return has(element, "mixed") ? "mixed" : String(isOn(element));
  if (holdsValue(element)) return element.value ?? "";
  if (element.role === "document") return (await sight.text(element)).blocks.map(({ text }) => text).join("\n");
  if (element.name && !/^(window|dialog|alert|status|group|row)$/.test(element.role)) return element.name;
  const { roots } = await sight.tree({ root: handle });
  return [...walk(roots)].flatMap(({ name, value }) => [name, value].filter(Boolean)).join("\n");
}

export function meets(actual: string, { value, match = "contains" }: Expectation): boolean {
  const [got, wanted] = [withLineFeeds(actual).normalize(), withLineFeeds(value).normalize()];
  // Everything contains the empty text, so to expect that is to expect emptiness.
  return match === "equals" || wanted === "" ? got === wanted : got.includes(wanted);
}

function mismatch(wanted: string, actual: string): Failure {
  // Long texts are shown from just before where they part.
  let same = 0;
  while (same < wanted.length && wanted[same] === actual[same]) same++;
  const shown = (text: string): string => quote(same > 200 ? `…${text.slice(same - 40)}` : text, 300);
  return new Failure("expectation_not_met", `Expected ${shown(wanted)}, but it holds ${shown(actual)}`);
}

/** Throws unless what `read` gives comes to meet the expectation within a second. */
export async function demand(
  sight: Sight,
  read: () => Promise<string | undefined>,
  expectation: Expectation,
  equivalent: (actual: string) => boolean = () => false,
): Promise<void> {
  const last: { actual?: string; why?: string } = {};
  const met = await eventually(sight, readBackMs, async () => {
    last.actual = await read().catch((thrown: unknown) => {
      if (!hasCode(thrown, "element_not_found", "element_ambiguous", "window_not_found", "accessibility_error"))
        throw thrown;
      last.why = Failure.from(thrown).message;
      return undefined;
    });
    return last.actual !== undefined && (meets(last.actual, expectation) || equivalent(last.actual));
  });
  if (met) return;
  if (last.actual !== undefined) throw mismatch(expectation.value, last.actual);
  throw new Failure(
    "expectation_unreadable",
    `The value cannot be read back. ${last.why ?? "It is withheld, or no element has the focus"}`,
  );
}
