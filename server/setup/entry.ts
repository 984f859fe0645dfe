// Our entry in one of a client's files, and how it is put there and taken out again.
import { accessSync, constants, existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFileSync } from "atomically";
import * as z from "zod/mini";
import { readIfThere, shortHash, stateFolder } from "../files.ts";
import { splice } from "../json-text.ts";

/** Both functions throw on a text that they do not understand. A missing file is the empty text. */
export interface Entry {
  path: string;
  /** The same text, if the entry is there and current. */
  add(text: string): string;
  /** Also takes out what is then empty. The same text, if the entry is not there. */
  remove(text: string): string;
  /** The client's own command for either, if it is at hand. False leaves the edit to us. */
  byClient?(wanted: boolean, present: boolean): Promise<boolean>;
}

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function read(path: string): { mark: string; text: string } {
  const [, mark = "", text = ""] = /^(\ufeff?)(.*)$/s.exec(utf8.decode(readIfThere(path))) ?? [];
  return { mark, text };
}

export function stateOf(entry: Entry): "current" | "outdated" | "absent" {
  const { text } = read(entry.path);
  if (entry.add(text) === text) return "current";
  return entry.remove(text) === text ? "absent" : "outdated";
}

/** What `remove` cannot know: which folders we made, and which empty things were the person's own. */
const receiptSchema = z.object({
  madeFolder: z.optional(z.string()),
  existed: z.boolean(),
  /** The hash of what `remove` leaves, and the edit that turns that into the text as we found it. */
  bare: z.string(),
  edit: z.tuple([z.int(), z.int(), z.string()]),
});
type Receipt = z.infer<typeof receiptSchema>;

const receiptPath = (path: string): string => join(stateFolder, `setup-${shortHash(path)}.json`);

function editBetween(from: string, to: string): Receipt["edit"] {
  let [start, end] = [0, 0];
  const shorter = Math.min(from.length, to.length);
  while (start < shorter && from[start] === to[start]) start++;
  while (start + end < shorter && from.at(-1 - end) === to.at(-1 - end)) end++;
  return [start, from.length - end, to.slice(start, to.length - end)];
}

const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** Keeps the file's mode and owner, and writes through a link. */
function write(path: string, content: string): void {
  if (existsSync(path)) {
    // Replacing a file needs no right to write to it.
    accessSync(path, constants.W_OK);
    writeFileSync(path, content);
  } else if (isLink(path)) throw new Error("it is a link that leads nowhere");
  else writeFileSync(path, content, { mode: 0o600 });
}

/** Whether anything had to change. */
export async function addEntry(entry: Entry): Promise<boolean> {
  const { path } = entry;
  const { mark, text } = read(path);
  const added = entry.add(text);
  if (added === text) return false;
  const present = entry.remove(text) !== text;
  if (await entry.byClient?.(true, present)) return true;
  const existed = existsSync(path);
  const madeFolder = mkdirSync(dirname(path), { recursive: true });
  write(path, mark + added);
  if (!present) {
    const bare = entry.remove(added);
    const receipt: Receipt = { madeFolder, existed, bare: shortHash(bare), edit: editBetween(bare, text) };
    write(receiptPath(path), JSON.stringify(receipt));
  }
  return true;
}

/** Whether anything had to change. */
export async function removeEntry(entry: Entry): Promise<boolean> {
  const { path } = entry;
  const { mark, text } = read(path);
  const bare = entry.remove(text);
  if (bare === text) return false;
  if (await entry.byClient?.(false, true)) return true;
  const kept = readIfThere(receiptPath(path));
  const receipt = kept && receiptSchema.parse(JSON.parse(kept.toString()));
  const asFound = receipt?.bare === shortHash(bare) ? receipt : undefined;
  if (asFound?.existed) write(path, mark + splice(bare, ...asFound.edit));
  else if (/^\s*(\{\}\s*)?$/.test(bare) && !isLink(path)) rmSync(path);
  else write(path, mark + bare);
  const made = receipt?.madeFolder;
  for (let folder = dirname(path); made && folder.startsWith(made); folder = dirname(folder)) {
    if (readdirSync(folder).length === 0) rmdirSync(folder);
  }
  rmSync(receiptPath(path), { force: true });
  return true;
}
