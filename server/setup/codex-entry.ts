// Codex's config.toml. `codex mcp add` has no options for the keys that halohand needs, so the text is edited here.
import { isDeepStrictEqual } from "node:util";
import { getStaticTOMLValue, ParseError, parseTOML, type AST } from "toml-eslint-parser";
import * as z from "zod/mini";
import { appVariables, folderVariables, reachVariables } from "../helper/linux-desktop.ts";
import { newline, splice } from "../json-text.ts";
import type { Entry } from "./entry.ts";
import { hookWords, isOurHook, type LaunchLine } from "./launch-line.ts";

const table = z.record(z.string(), z.unknown());
const server = z.looseObject({ env: z.optional(table), env_vars: z.optional(z.array(z.unknown())) });
const config = z.looseObject({
  notify: z.optional(z.unknown()),
  mcp_servers: z.optional(z.looseObject({ halohand: z.optional(server) })),
});

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (thrown) {
    if (!(thrown instanceof ParseError)) throw thrown;
    const place = `${thrown.lineNumber}:${thrown.column + 1}`;
    throw new SyntaxError(`${place}: not valid TOML (${thrown.message})`, { cause: thrown });
  }
}

function valuesOf(text: string) {
  const parsed = config.safeParse(structuredClone(getStaticTOMLValue(parse(text))));
  if (!parsed.success) throw new Error("its mcp_servers is not as Codex expects it");
  const { notify, mcp_servers: { halohand, ...servers } = {}, ...others } = parsed.data;
  const theirNotify = isOurHook(notify) ? undefined : notify;
  return { halohand, notify, theirs: { servers, others, notify: theirNotify } };
}

/** Codex has room for one such program. */
export const hasOtherNotify = (text: string): boolean => valuesOf(text).theirs.notify !== undefined;

const tomlKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));
const tomlPairs = (values: object): string[] =>
  Object.entries(values).map(([key, value]) => `${tomlKey(key)} = ${tomlValue(value)}`);

function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(", ")}]`;
  return typeof value === "object" && value !== null ? `{ ${tomlPairs(value).join(", ")} }` : JSON.stringify(value);
}

/** Each header and key with its whole path, in the order of the text. */
function statements(text: string): { path: (string | number)[]; range: [number, number]; top?: boolean }[] {
  const pair = ({ key, range }: AST.TOMLKeyValue, above: (string | number)[]) => ({
    path: [...above, ...getStaticTOMLValue(key)],
    range,
    top: above.length === 0,
  });
  return parse(text).body[0].body.flatMap((node) => {
    if (node.type === "TOMLKeyValue") return [pair(node, [])];
    const headerEnd = text.indexOf("]", node.key.range[1]) + (node.kind === "array" ? 2 : 1);
    const header: [number, number] = [node.range[0], headerEnd];
    return [{ path: node.resolvedKey, range: header }, ...node.body.map((each) => pair(each, node.resolvedKey))];
  });
}

/** Takes out whole lines, and the blank one above a header. Comments stay. */
function without(text: string, ...prefix: string[]): string {
  const ours = statements(text).filter(({ path }) => prefix.every((key, index) => path[index] === key));
  return ours.reduceRight((rest, { range: [start, end] }) => {
    const lineEnd = /^[ \t]*(\r?\n|$)/.exec(rest.slice(end))?.[0];
    if (lineEnd === undefined) return splice(rest, start, end);
    const above = (rest[start] === "[" ? /(?<=\n)(\r?\n)?[ \t]*$/ : /[ \t]*$/).exec(rest.slice(0, start))?.[0] ?? "";
    return splice(rest, start - above.length, end + lineEnd.length);
  }, text);
}

const ended = (text: string): string => (/[^\n]$/.test(text) ? text + newline(text) : text);

function withNotify(text: string, words: string[]): string {
  const last = statements(text).findLast(({ top }) => top);
  // A key after the first header would belong to that table, and an editor looks for its schema on the first line.
  const at = last || text.startsWith("#:schema") ? text.indexOf("\n", last?.range[1]) + 1 : 0;
  return splice(text, at, at, `notify = ${tomlValue(words)}${newline(text)}`);
}

function withServer(text: string, values: object): string {
  return text + [...(text ? [""] : []), "[mcp_servers.halohand]", ...tomlPairs(values), ""].join(newline(text));
}

/** No edit counts unless the parser finds all that is the person's as it was. */
function sparing(edit: (text: string) => string): (text: string) => string {
  return (text) => {
    const { theirs } = valuesOf(text);
    const edited = edit(text);
    if (isDeepStrictEqual(valuesOf(edited).theirs, theirs)) return edited;
    throw new Error("the edit would have changed other settings");
  };
}

export function codexEntry(path: string, line: LaunchLine): Entry {
  const passed = process.platform === "linux" ? [...reachVariables, ...appVariables, ...folderVariables] : [];
  const serverless = (text: string): string => {
    if (statements(text).some(({ path, top }) => top && path.join() === "mcp_servers")) {
      throw new Error("its mcp_servers is an inline table, which cannot be added to; make it [mcp_servers]");
    }
    return without(text, "mcp_servers", "halohand");
  };
  return {
    path,
    add: sparing((text) => {
      const { halohand, notify } = valuesOf(text);
      const env = Object.entries({ ...halohand?.env, ...line.env }).filter(([, value]) => value !== undefined);
      const wanted = {
        // Codex would start a turn without the tools, and hide them behind its code mode.
        required: true,
        omit_tools_from: ["code_mode", "deferred"],
        ...halohand,
        command: line.command,
        args: line.args,
        ...((env.length > 0 || halohand?.env) && { env: Object.fromEntries(env) }),
        env_vars: [...new Set([...(halohand?.env_vars ?? []), ...passed, "HALOHAND_SETTINGS"])],
      };
      const isSettled = hasOtherNotify(text) || isDeepStrictEqual(notify, hookWords(line));
      const notifying = isSettled ? text : withNotify(ended(without(text, "notify")), hookWords(line));
      return isDeepStrictEqual(halohand, wanted) ? notifying : withServer(ended(serverless(notifying)), wanted);
    }),
    remove: sparing((text) => {
      const { halohand, notify } = valuesOf(text);
      const rest = halohand ? serverless(text) : text;
      return isOurHook(notify) ? without(rest, "notify") : rest;
    }),
  };
}
