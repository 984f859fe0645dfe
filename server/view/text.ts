// Keeps text from the screen from ever being more than text.
import { limits } from "../limits.ts";

// What JSON leaves bare, though it breaks a line, steers a terminal, reorders text or hides in it.
const unseen = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

const escaped = (character: string): string =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** A JSON string on one line, cut with an ellipsis if it is longer than `limit`. */
export function quote(text: string, limit = limits.lineCharacters): string {
  const cut = text.length > limit && lengthOf(text) > limit;
  const shown = cut ? `${wholeCharacters(text, limit)}…` : text;
  return JSON.stringify(shown.toWellFormed()).replace(unseen, escaped);
}

const graphemes = new Intl.Segmenter();

/** How many presses of an arrow key it takes to cross the text. */
export function caretStops(text: string): number {
  // In pieces, since segmenting takes time that grows with the square of the length.
  const pieces = text.match(/[^]{1,500}?(?=[ \n][ -~]|$)|[^]+/g) ?? [];
  return pieces.reduce((sum, piece) => sum + Array.from(graphemes.segment(piece)).length, 0);
}

/** At most `limit` code points from the start, without splitting an emoji or a letter from its accent. */
function wholeCharacters(text: string, limit: number): string {
  const end = unitOffset(text, limit);
  return text.slice(0, graphemes.segment(text.slice(0, end + 2)).containing(end)?.index || end);
}

const pairs = /[\ud800-\udbff][\udc00-\udfff]/g;

/** In code points, which is how the protocol counts. */
export const lengthOf = (text: string): number => text.length - (text.match(pairs)?.length ?? 0);

function unitOffset(text: string, codePoints: number): number {
  let offset = codePoints;
  for (const { index } of text.matchAll(pairs)) {
    if (index >= offset) break;
    offset++;
  }
  return offset;
}

/** `slice`, in code points. */
export const sliceOf = (text: string, start: number, end = Infinity): string =>
  text.slice(unitOffset(text, Math.max(0, start)), unitOffset(text, end));

export const withLineFeeds = (text: string): string => text.replace(/\r\n?|\u2029/g, "\n");

export const caseless = (text: string): string => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();

/** For comparing names: without case, padding, a mnemonic's mark, or a trailing ellipsis or colon. */
export function plainLabel(label: string): string {
  return caseless(label)
    .replace(/(?<=\S) ?(…|\.\.\.|:) ?$/, "")
    .replace(/(?<=.)\([_&]?[a-z]\)$|[_&~](?=[\p{L}\p{N}])/gu, "")
    .trim();
}

/** Matches the text wherever it stands, whatever its spaces, and unless `exactCase`, in any case. */
export const searchFor = (text: string, exactCase = false): RegExp =>
  new RegExp(
    text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/[ \u00a0]/g, "[ \\u00a0]"),
    exactCase ? "gu" : "giu",
  );

/** For a card, on which the person must not take a part for the whole. */
export const quoteWithLength = (text: string): string =>
  lengthOf(text) > 300 ? `${quote(text, 300)} (${counted(lengthOf(text), "character")} in all)` : quote(text);

export const counted = (count: number, noun: string): string => `${String(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The first lines that fit, and one that says how many did not and how to reach them. */
export function fitLines(lines: string[], budget: number, howToReach: string): string[] {
  let used = 0;
  const over = lines.findIndex((line) => (used += line.length + 1) > budget - 200);
  if (over < 0) return lines;
  return [...lines.slice(0, over), `… ${counted(lines.length - over, "more line")}; ${howToReach}`];
}
