import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Acted } from "../road/action.ts";
import { verdictOf, type Reply } from "../road/reply.ts";
import { counted, fitLines, quote } from "../view/text.ts";
import { defineTool, type DeclaredTool } from "./define.ts";
import { optionalFlag, windowInput } from "./inputs.ts";

const input = z.strictObject({
  ...windowInput,
  steps: z
    .array(z.strictObject({ tool: z.string(), args: z.optional(z.record(z.string(), z.unknown())) }))
    .check(z.minLength(1)),
  screenshot: optionalFlag,
});

const readingRoom = 12_000;

interface Step {
  tool: DeclaredTool;
  args: Record<string, unknown>;
  title: string;
}

function stepsOf({ app, window, steps }: z.infer<typeof input>, tools: DeclaredTool[]): Step[] {
  if (steps.length > limits.steps)
    throw new Failure("batch_too_large", `The limit is ${counted(limits.steps, "step")}`);
  if (textBytes(steps) > limits.textBytes) {
    throw new Failure("invalid_argument", "The limit is 1 MiB of text per call");
  }
  return steps.map(({ tool: name, args = {} }, index) => {
    const tool = tools.find((each) => each.name === name);
    if (!tool)
      throw new Failure(
        "invalid_argument",
        `Step ${String(index + 1)}: ${quote(name, 100)} is not a tool that a batch can hold`,
      );
    const placed =
      /^(status|list_apps)$/.test(name) || (args.app ?? args.window ?? args.element ?? args.snapshot_id) !== undefined;
    return { tool, args: placed ? args : { ...args, app, window }, title: `${String(index + 1)}. ${name}` };
  });
}

const textBytes = (steps: z.infer<typeof input>["steps"]): number =>
  steps
    .flatMap(({ args }) => [args?.text, args?.value])
    .reduce<number>((sum, text) => sum + (typeof text === "string" ? Buffer.byteLength(text) : 0), 0);

export const notExecuted = (steps: { title: string }[]): string[] => steps.map(({ title }) => `${title}: not_executed`);

/** A slip in a late step must not leave the early ones half done. */
function checkSteps(steps: Step[]): void {
  for (const { tool, args, title } of steps) {
    try {
      tool.parse(args);
    } catch (thrown) {
      const failed = Failure.from(thrown);
      if (failed.code !== "invalid_argument") continue;
      throw new Failure(failed.code, `Step ${title}: ${failed.message}`, {
        ...failed.particulars,
        lines: notExecuted(steps),
      });
    }
  }
}

/** It is verified if every action was, or if the last one's `expect` vouches for the whole. */
export function verdictOfAll(actions: { acted: Acted; expected: boolean }[]): Acted | undefined {
  const routes = actions.map(({ acted }) => acted.route);
  const route = (["clipboard", "input", "accessibility"] as const).find((each) => routes.includes(each));
  return route && { route, verified: actions.at(-1)?.expected || actions.every(({ acted }) => acted.verified) };
}

export function runSteps(tools: DeclaredTool[]): DeclaredTool {
  return defineTool({
    name: "run_steps",
    kind: "batch",
    description:
      "Run up to 20 tool calls in order, in one call, with one diff at the end. Stops at the first failure. Targets by name are looked up as each step runs, " +
      'so steps can reach into a dialog that an earlier one opens. app here is the default for every step. A step: {"tool": "click", "args": {"name": "OK"}}.',
    input,
    check(args) {
      checkSteps(stepsOf(args, tools));
    },
    async run(args, road) {
      const steps = stepsOf(args, tools);
      const all: Required<Pick<Reply, "lines" | "pictures">> = { lines: [], pictures: [] };
      const actions: { acted: Acted; expected: boolean }[] = [];
      let { screenshot } = args;
      // What the steps read must leave room for every verdict, and for the diff.
      const reading = steps.filter(({ tool }) => /^(get_app_state|read_text|find)$/.test(tool.name)).length;
      road.room = Math.floor(readingRoom / Math.max(reading, 1));
      for (const [index, { tool, args: given, title }] of steps.entries()) {
        const reply = await road.step(tool, given).catch((thrown: unknown) => {
          const failed = Failure.from(thrown);
          const own = `${title}: ${failed.code}${tool.kind === "action" ? `, delivery ${road.delivery}` : ""}`;
          throw failed.with({
            lines: [...all.lines, own, ...(failed.particulars.lines ?? []), ...notExecuted(steps.slice(index + 1))],
          });
        });
        all.lines.push(
          `${title}: ${reply.acted ? verdictOf(reply.acted) : "ok"}`,
          ...fitLines(reply.lines, road.room + 300, "call this tool on its own"),
        );
        all.pictures.push(...(reply.pictures ?? []));
        if (reply.acted) actions.push({ acted: reply.acted, expected: Boolean(given.expect) });
        screenshot ??= reply.screenshot;
      }
      return { ...all, acted: verdictOfAll(actions), screenshot };
    },
  });
}
