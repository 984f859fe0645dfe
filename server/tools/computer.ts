import { Failure } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Acted } from "../road/action.ts";
import { verdictOf, type Reply } from "../road/reply.ts";
import type { Road } from "../road/road.ts";
import type { Screen } from "../road/screen/screen.ts";
import { counted } from "../view/text.ts";
import { computerActions } from "./computer-actions.ts";
import { computerInput, plainArguments, type ActionArgs } from "./computer-input.ts";
import { defineTool, type DeclaredTool } from "./define.ts";
import { notExecuted, verdictOfAll } from "./run-steps.ts";

const mostActions = 8;

/** A slip in a late action must not leave the early ones half done. */
function stepsOf(actions: ActionArgs[]) {
  if (actions.length > mostActions)
    throw new Failure("batch_too_large", `The limit is ${counted(mostActions, "action")}`);
  if (actions.reduce((sum, { text = "" }) => sum + Buffer.byteLength(text), 0) > limits.textBytes)
    throw new Failure("invalid_argument", "The limit is 1 MiB of text per call");
  const titled = actions.map((args, index) => ({ args, title: `${index + 1}. ${args.action}` }));
  return titled.map(({ args, title }) => {
    const action = computerActions[args.action];
    try {
      const [extra] = Object.keys(args).filter((key) => !["action", ...action.takes].includes(key));
      if (extra) throw new Failure("invalid_argument", `It takes no ${extra}`);
      return { name: args.action, title, kind: action.kind, run: action.plan(args) };
    } catch (thrown) {
      const { code, message, particulars } = Failure.from(thrown);
      throw new Failure(code, `Action ${title}: ${message}`, { ...particulars, lines: notExecuted(titled) });
    }
  });
}

async function runAll(steps: ReturnType<typeof stepsOf>, screen: Screen, road: Road): Promise<Reply> {
  const all: Required<Pick<Reply, "lines" | "pictures">> = { lines: [], pictures: [] };
  const add = ({ lines, pictures = [] }: Reply): void => {
    all.lines.push(...lines);
    all.pictures.push(...pictures);
  };
  const actions: Acted[] = [];
  const verdicts: string[] = [];
  /** What was done must be told even if the screen cannot be shown, and a closed gate may forbid that too. */
  const show = (): Promise<Reply> =>
    screen.screenshot(true).catch((thrown: unknown) => ({ lines: [`No screenshot: ${Failure.from(thrown).message}`] }));

  for (const [index, { name, title, kind, run }] of steps.entries()) {
    const closes = name === "screenshot" && index === steps.length - 1;
    try {
      if (closes) screen.refuseIfNoImages();
      const reply = await (kind === "acts"
        ? road.step({ name: `computer:${name}`, kind: "action", parse: () => () => run(screen, road) }, {})
        : closes
          ? screen.screenshot(true)
          : run(screen, road));
      const verdict = `${title}: ${reply.acted ? verdictOf(reply.acted) : "ok"}`;
      verdicts.push(verdict);
      add({ ...reply, lines: [verdict, ...reply.lines] });
      if (reply.acted) actions.push(reply.acted);
      if (!closes && index === steps.length - 1 && steps.some((step) => step.kind !== "asks")) add(await show());
    } catch (thrown) {
      const failed = Failure.from(thrown);
      const own = `${title}: ${failed.code}${kind === "acts" ? `, delivery ${road.delivery}` : ""}`;
      const rest = [own, ...(failed.particulars.lines ?? []), ...notExecuted(steps.slice(index + 1))];
      add({ lines: rest });
      if (!closes && name !== "pointing_test") add(await show());
      // A gate that has closed hides what earlier actions saw.
      throw failed.with(screen.isOpen ? all : { lines: [...verdicts, ...rest] });
    }
  }
  return { ...all, acted: verdictOfAll(actions.map((acted) => ({ acted, expected: false }))), screenshot: false };
}

const tool = defineTool({
  name: "computer",
  kind: "batch",
  description:
    "Work on the whole screen by pixels, when the other tools cannot. It takes the person's focus, and any input of theirs holds it off. " +
    'Runs up to 8 actions, such as {"action": "left_click", "coordinate": [x, y]}, stops at the first failure, and ends with a screenshot whose text gives the units. ' +
    "Apps without access are masked. text: what to type, a key such as ctrl+s, or modifiers to hold. scroll_amount: notches. duration: seconds. region: [left, top, right, bottom]. monitor counts from 1, and stays chosen.",
  input: computerInput,
  check: ({ actions }) => void stepsOf(actions),
  run({ actions, monitor }, road) {
    const screen = road.screen(monitor);
    if (actions.length > 1 && !screen.mayBatch) {
      throw new Failure("batch_too_large", "The limit is one action per call until you pass the pointing test", {
        next: 'Send one action, or start the test with {"action": "pointing_test"}.',
      });
    }
    return runAll(stepsOf(actions), screen, road);
  },
});

export const computer: DeclaredTool = {
  ...tool,
  parse: (given) => tool.parse(plainArguments(given)),
  isOffered: ({ screenTool }) => screenTool,
};
