// Reads and edits the text of a settings file.
import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { complaintOf } from "../complaint.ts";
import { Failure } from "../errors.ts";
import { settingsSchema, type Provider, type Settings } from "./settings.ts";

export function parseSettings(text: string, file: string): Settings {
  const invalid = (offset: number, cause: string): Failure => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    const column = (lines.at(-1)?.length ?? 0) + 1;
    return new Failure("settings_invalid", `${file}:${String(lines.length)}:${String(column)}: ${cause}`);
  };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    throw invalid(errors[0].offset, `not valid JSON (${words.toLowerCase()})`);
  }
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

/** JSON would let the last one win, and the person may be looking at the first. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const deeper = repeatedKey(child);
    if (deeper) return deeper;
  }
  return undefined;
}

/** Adds to the `allowedApps` that holds for this provider, keeping comments and all else. */
export function withAllowedApp(text: string, settings: Settings, provider: Provider, identity: string): string {
  const own = settings.providers?.[provider];
  const overridden = typeof own === "object" && own.allowedApps;
  const listed = overridden || settings.allowedApps;
  if (listed?.includes(identity)) return text;
  const path = overridden ? ["providers", provider, "allowedApps"] : ["allowedApps"];
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const edits = listed
    ? modify(text, [...path, -1], identity, { formattingOptions })
    : modify(text, path, [identity], { formattingOptions });
  return applyEdits(text, edits);
}
