import * as z from "zod/mini";
import { complaintOf } from "../complaint.ts";
import { Failure } from "../errors.ts";
import type { Terms } from "../policy/settings.ts";
import type { Action, Aim, Effect } from "../road/action.ts";
import type { Where } from "../road/place.ts";
import type { Reply } from "../road/reply.ts";
import type { Road, Tool } from "../road/road.ts";
import { checkWhere, namesElement, type Target } from "../road/target.ts";

export interface DeclaredTool extends Tool {
  description: string;
  input: z.ZodMiniType;
  /** For a tool that only some settings list. */
  isOffered?: (terms: Terms) => boolean;
}

interface Declaration<Args> {
  name: string;
  description: string;
  input: z.ZodMiniType<Args>;
  /** Refuses arguments that the schema cannot judge, before anything is asked of anyone. */
  check?: (args: Args) => void;
}

/** Some clients send null for every argument that the model left out. */
function withoutNulls(args: unknown, depth = 2): unknown {
  if (typeof args !== "object" || args === null || Array.isArray(args) || depth === 0) return args;
  const given = Object.entries(args).filter(([, value]) => value !== null);
  return Object.fromEntries(given.map(([key, value]) => [key, withoutNulls(value, depth - 1)]));
}

export function defineTool<Args>(
  tool: Declaration<Args> & { kind: Tool["kind"]; run: (args: Args, road: Road) => Promise<Reply> },
): DeclaredTool {
  const { name, description, input, kind, check, run } = tool;
  return {
    name,
    description,
    input,
    kind,
    parse(given) {
      const parsed = input.safeParse(withoutNulls(given ?? {}));
      if (!parsed.success) {
        const causes = parsed.error.issues.slice(0, 3).map((issue) => complaintOf(issue).cause);
        throw new Failure("invalid_argument", causes.join("; "));
      }
      check?.(parsed.data);
      return (road) => run(parsed.data, road);
    },
  };
}

/** A tool that reads one target. */
export function defineRead<Args extends Where>(
  tool: Declaration<Args> & { run: (args: Args, target: Target, road: Road) => Promise<Reply> },
): DeclaredTool {
  return defineTool({
    ...tool,
    kind: "read",
    check(args) {
      checkWhere(args);
      tool.check?.(args);
    },
    run: async (args, road) => tool.run(args, await road.look(args), road),
  });
}

export interface ActionArgs extends Where {
  expect?: Action["expect"];
  screenshot?: boolean;
  restore_window?: boolean;
}

interface ActionDeclaration<Args> extends Declaration<Args> {
  /** What it is aimed at. With `focus` and no element, that is whatever has the focus. */
  aim: "element" | "element or pixel" | "focus" | "content" | "window";
  /** For a tool whose targets are not its own arguments. */
  targets?: (args: Args) => [Where, Where];
  /** The action in plain words, for the person's card. */
  describe: (args: Args, target: Target, destination: Target | undefined) => string;
  run: (args: Args, aim: Aim) => Promise<Effect>;
}

export function defineAction<Args extends ActionArgs>(tool: ActionDeclaration<Args>): DeclaredTool {
  const { aim } = tool;
  return defineTool({
    ...tool,
    kind: "action",
    check(args) {
      for (const where of tool.targets?.(args) ?? [args]) {
        checkWhere(where);
        if (
          aim.startsWith("element") &&
          !namesElement(where) &&
          (aim === "element" || where.snapshot_id === undefined)
        ) {
          const pixel = aim === "element" ? "" : ", or snapshot_id with x and y";
          throw new Failure(
            "invalid_argument",
            `${tool.name} needs a target: element, or app with name or role${pixel}`,
          );
        }
      }
      if (args.expect && namesElement(args.expect)) checkWhere({ app: "", ...args.expect });
      tool.check?.(args);
    },
    async run(args, road) {
      const [where, destination] = tool.targets?.(args) ?? [args];
      const acted = await road.act({
        where,
        destination,
        expect: args.expect,
        foreground: aim === "window" || args.restore_window === true,
        followsFocus: aim === "focus",
        wholeWindow: aim === "window",
        describe: (target, to) => tool.describe(args, target, to),
        run: (aimed) => tool.run(args, aimed),
      });
      return { lines: [], acted, screenshot: args.screenshot };
    },
  });
}
