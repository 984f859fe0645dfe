// Reads and edits the text of a settings file.
import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import { complaintOf } from "../complaint.ts";
import { Failure, messageOf } from "../errors.ts";
import { jsonTree, placeOf, repeatedKey, withValue, type JsonPath } from "../json-text.ts";
import { settingsSchema, type Provider, type Settings } from "./settings.ts";

/** A value for that place. `undefined` removes it, and the index -1 appends to a list. */
export type Change = [path: JsonPath, value: unknown];

function treeOf(text: string, file: string): Node | undefined {
  try {
    return jsonTree(text);
  } catch (thrown) {
    throw new Failure("settings_invalid", `${file}:${messageOf(thrown)}`);
  }
}

export function parseSettings(text: string, file: string): Settings {
  const invalid = (offset: number, cause: string): Failure =>
    new Failure("settings_invalid", `${file}:${placeOf(text, offset)}: ${cause}`);
  const tree = treeOf(text, file);
  if (!tree) return {};
  const repeated = repeatedKey(tree);
  if (repeated) throw invalid(repeated.offset, `the key ${JSON.stringify(repeated.value)} stands twice`);

  const parsed = settingsSchema.safeParse(getNodeValue(tree));
  if (parsed.success) return parsed.data;
  const [complaint] = parsed.error.issues.map(complaintOf);
  const place = findNodeAtLocation(tree, complaint?.path.filter((part) => typeof part !== "symbol") ?? []);
  const shown = place?.parent?.type === "property" ? place.parent : place;
  throw invalid(shown?.offset ?? 0, complaint?.cause ?? "not valid");
}

/** Keeps comments and all else. */
export const withChanges = (text: string, changes: Change[]): string =>
  changes.reduce((changed, [path, value]) => withValue(changed, path, value), text);

/** Turns a provider on or off, and keeps its overrides. */
export function turn(settings: Settings, provider: Provider, on: boolean): Change {
  return typeof settings.providers?.[provider] === "object"
    ? [["providers", provider, "enabled"], on ? undefined : false]
    : [["providers", provider], on];
}

/** Adds to the `allowedApps` that holds for this provider. */
export function allowing(settings: Settings, provider: Provider, identity: string): Change[] {
  const own = settings.providers?.[provider];
  const overridden = typeof own === "object" && own.allowedApps;
  if ((overridden || settings.allowedApps)?.includes(identity)) return [];
  return [[[...(overridden ? ["providers", provider] : []), "allowedApps", -1], identity]];
}
