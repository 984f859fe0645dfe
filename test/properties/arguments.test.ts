// Arguments that fit a tool's schema get past the parser, so these go to a real server and a real app.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { errorCodes } from "../../server/errors.ts";
import { limits } from "../../server/limits.ts";
import { Agent, snapshotId, startFixture, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();
const [agent, form] = await Promise.all([Agent.connect(desktop), startFixture(desktop, "gtk3", { rows: 8 })]);
afterAll(() => agent.close());
const state = await agent.ok("get_app_state", { app: form.app, screenshot: true });
const ids = [...state.matchAll(/^ *\[(\d+)\]/gm)].map(([, id]) => Number(id));

const odd = fc.constantFrom(
  "",
  " ",
  "\n",
  "\0",
  "\ud800",
  "👍🏽",
  "-1",
  "1e999",
  "__proto__",
  "(",
  "\\",
  "x".repeat(700),
);
const strings = fc.oneof(
  odd,
  fc.constantFrom("true", "7", "Green", "End", "Row 2", "File", "press", "Shift", "button"),
);
const numbers = fc.constantFrom(0, 1, 2, 3, 50, -1, 0.5, 2 ** 31, -(2 ** 31), 2 ** 53 - 1);
const targets = fc.oneof(
  { weight: 3, arbitrary: fc.record({ element: fc.constantFrom(...ids) }) },
  fc.record({ app: fc.constant(form.app), name: fc.oneof(strings, fc.constantFrom("Notes", "Rows")) }),
  fc.constant({ app: form.app }),
  fc.record({ snapshot_id: fc.constant(snapshotId(state)), x: numbers, y: numbers }),
);
const targeting = ["app", "window", "element", "name", "role", "snapshot_id", "x", "y"];

function fitting(schema, key) {
  if (key === "from" || key === "to") return targets;
  if (key === "timeout_ms") return fc.constantFrom(-1, 0, 1);
  // The form has to stay where it can be worked in.
  if (schema.enum) return fc.constantFrom(...schema.enum.filter((word) => !/close|minimize/.test(word)));
  if (schema.type === "array") return fc.array(fitting(schema.items, key), { maxLength: 2 });
  if (schema.type !== "object") return { string: strings, boolean: fc.boolean() }[schema.type] ?? numbers;
  const { properties = {}, required = [] } = schema;
  const fields = Object.entries(properties).map(([name, inner]) => {
    const value = fitting(inner, name);
    const seldom = key === undefined && [...targeting, "expect", "screenshot"].includes(name);
    return [
      name,
      [...required, "timeout_ms"].includes(name)
        ? value
        : fc.oneof({ weight: seldom ? 20 : 1, arbitrary: fc.constant(undefined) }, value),
    ];
  });
  return fc.record(Object.fromEntries(fields));
}

const { tools } = await agent.client.listTools();
const numRuns = Number(process.env.HALOHAND_RUNS ?? 8);

// `activate_app` would start whichever installed program a word happens to name.
test.each(tools.filter(({ name }) => name !== "activate_app"))(
  "$name answers any arguments with a result or a code",
  async ({ name, inputSchema }) => {
    const calls = fc.sample(fc.tuple(targets, fitting(inputSchema)), { seed: 1, numRuns, unbiased: true });
    for (const [target, rest] of calls) {
      const aimed = Object.keys(target).every((key) => key in inputSchema.properties)
        ? target
        : "app" in inputSchema.properties && { app: form.app };
      const args = { ...aimed, ...JSON.parse(JSON.stringify(rest)) };
      const { text, isError } = await agent.call(name, args);
      const what = `${JSON.stringify(args)} answered ${text.slice(0, 300)}`;
      expect(text.length, what).toBeLessThanOrEqual(limits.resultCharacters);
      expect(text.isWellFormed(), what).toBe(true);
      if (!isError) continue;
      expect(errorCodes, what).toContain(text.split(":")[0]);
      // These are what a slip of our own turns into.
      expect(text, what).not.toMatch(/^(protocol_error|computer_use_unavailable)/);
    }
    await form.sync();
  },
);
