// The entries that go in JSON files: a server, and a hook in a list of hooks.
import { isDeepStrictEqual } from "node:util";
import { jsonTree, placeOf, repeatedKey, valueAt, withValue, type JsonPath } from "../json-text.ts";
import type { Entry } from "./entry.ts";
import { isOurHook } from "./launch-line.ts";

function checked(text: string): string {
  const tree = jsonTree(text);
  const repeated = tree && repeatedKey(tree);
  if (!repeated) return text;
  throw new SyntaxError(`${placeOf(text, repeated.offset)}: the key ${JSON.stringify(repeated.value)} stands twice`);
}

function pruned(text: string, path: JsonPath): string {
  const rest = withValue(text, path, undefined);
  const above = path.slice(0, -1);
  if (rest === text || above.length === 0) return rest;
  const isEmpty = [{}, []].some((empty) => isDeepStrictEqual(valueAt(rest, above), empty));
  const pruning = isEmpty ? pruned(rest, above) : rest;
  // An object that holds only a comment is not empty.
  return commentsIn(pruning) === commentsIn(rest) ? pruning : rest;
}

const commentsIn = (text: string): number => text.replace(/"(?:[^"\\]|\\.)*"/g, "").split("/").length;

/** Sets each value by itself, so that keys which the person has added to the entry stay. */
function merged(text: string, path: JsonPath, value: unknown): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return withValue(text, path, value);
  return Object.entries(value).reduce((sum, [key, inner]) => merged(sum, [...path, key], inner), text);
}

/** `defaults` are for a new entry only, and the person's to change. */
export function jsonServer(path: string, servers: string, server: object, defaults: object = {}): Entry {
  const place = [servers, "halohand"];
  return {
    path,
    add: (text) => merged(checked(text), place, valueAt(text, place) ? server : { ...server, ...defaults }),
    remove: (text) => pruned(checked(text), place),
  };
}

/** Where our hooks are under that event: in its list, or in the list of one of its groups. */
function ourHooks(text: string, list: JsonPath): JsonPath[] {
  const hooks = valueAt(text, list);
  return (Array.isArray(hooks) ? hooks : []).flatMap((hook: unknown, index) => {
    if (!isOurHook(hook)) return [];
    const group = valueAt(text, [...list, index, "hooks"]);
    return Array.isArray(group) ? ourHooks(text, [...list, index, "hooks"]) : [[...list, index]];
  });
}

interface HookFile {
  /** The event's list holds groups of hooks, as in Claude Code. */
  grouped: boolean;
  /** What a new file has to start with. */
  preamble?: string;
}

export function jsonHook(path: string, event: string, hook: object, file: HookFile): Entry {
  const list = ["hooks", event];
  const remove = (text: string): string => {
    const [place] = ourHooks(checked(text), list);
    if (!place) return text;
    const rest = remove(pruned(text, place));
    return rest === file.preamble ? "" : rest;
  };
  return {
    path,
    remove,
    add(text) {
      const [place] = ourHooks(checked(text), list);
      if (place) return merged(text, place, hook);
      const begun = text.trim() === "" ? (file.preamble ?? text) : text;
      return withValue(begun, [...list, -1], file.grouped ? { hooks: [hook] } : hook);
    },
  };
}
