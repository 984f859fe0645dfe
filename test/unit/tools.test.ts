import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { generated } from "../../scripts/generated.ts";
import { errorCodes } from "../../server/errors.ts";
import { instructions } from "../../server/mcp/instructions.ts";
import { listingOf } from "../../server/mcp/listing.ts";
import { profileOf } from "../../server/mcp/providers.ts";
import { tools } from "../../server/tools/registry.ts";

const listed = tools.map(listingOf);

test("the tool list and the instructions are short, and the schemas plain", () => {
  expect(JSON.stringify({ tools: listed }).length).toBeLessThanOrEqual(20_000);
  for (const tool of listed) expect(JSON.stringify(tool).length, tool.name).toBeLessThanOrEqual(3000);
  expect(JSON.stringify(listed)).not.toMatch(/anyOf|oneOf|allOf|prefixItems|\$ref/);
  expect(instructions.length).toBeLessThanOrEqual(4096);
});

test("only the tools that read are marked read-only", () => {
  const marked = listed.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name);
  expect(marked).toEqual([
    "status",
    "list_apps",
    "list_windows",
    "get_app_state",
    "find",
    "read_text",
    "screenshot",
    "wait_for",
  ]);
});

test("any arguments either parse or fail with a code", () => {
  const keys = listed.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties));
  const args = fc.oneof(
    fc.jsonValue(),
    fc.dictionary(fc.constantFrom(...keys), fc.oneof(fc.string(), fc.jsonValue()), { maxKeys: 3 }),
  );
  const property = fc.property(fc.constantFrom(...tools), args, (tool, given) => {
    let outcome;
    try {
      outcome = tool.parse(given);
    } catch (thrown) {
      outcome = thrown.code;
    }
    expect(typeof outcome === "function" || errorCodes.includes(outcome)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each([
  ["claude-code", "claude"],
  ["claude-ai", "claude"],
  ["local-agent-mode-halohand", "claude"],
  ["codex-mcp-client", "codex"],
  ["gemini-cli-mcp-client", "gemini"],
  ["cursor-vscode", "cursor"],
  ["opencode", "opencode"],
  ["omp-coding-agent", "omp"],
  ["compiler", "other"],
])("the client %s is the provider %s", (name, provider) => {
  expect(profileOf(name).provider).toBe(provider);
});

test.each(Object.entries(generated()))("%s is current; else run `npm run generate`", (path, text) => {
  expect(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8")).toBe(text);
});
