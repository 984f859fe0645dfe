// A running fixture app as a witness. Its controls, log and commands are in test/fixtures/README.md.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { runningApp, type App } from "../../scripts/desktop/apps.ts";
import { checkout, python, type Child, type Desktop, type Environment } from "../../scripts/desktop/desktop.ts";
import { until } from "../../scripts/desktop/until.ts";
import { rect, type Point, type Rect } from "../../server/helper/shapes.ts";

export const toolkits = ["gtk3", "gtk4", "qt5", "web"] as const;
export type Toolkit = (typeof toolkits)[number];

const logLine = z.looseObject({ event: z.string(), time: z.number() });
export type LogLine = z.infer<typeof logLine>;
const state = z.object({ values: z.record(z.string(), z.unknown()), bounds: z.record(z.string(), rect) });

type Facts = Record<string, unknown>;
const matching = (facts: Facts) => (line: LogLine) =>
  Object.entries(facts).every(([key, value]) => isDeepStrictEqual(line[key], value));

export const fixtureScript = (toolkit: Toolkit) => join(checkout, "test/fixtures", `${toolkit}.py`);

export class Witness {
  /** Everything since the start, or since `forget`. */
  log: LogLine[] = [];
  readonly #answers = new Map<unknown, LogLine>();

  constructor(readonly child: Child) {
    createInterface({ input: child.stdout }).on("line", (text) => {
      const line = logLine.parse(JSON.parse(text));
      if (line.event === "done") this.#answers.set(line.id, line);
      else this.log.push(line);
    });
  }

  /** The lines so far that have these keys and values. To prove that there is none, `sync` first. */
  events(facts: Facts): LogLine[] {
    return this.log.filter(matching(facts));
  }

  /** Waits for such a line. */
  saw(facts: Facts, timeoutMs?: number): Promise<LogLine> {
    const what = () =>
      `${JSON.stringify(facts)} after:\n${this.log
        .slice(-12)
        .map((line) => JSON.stringify(line))
        .join("\n")}`;
    return until(what, () => this.log.find(matching(facts)), timeoutMs);
  }

  /** Runs a command, and waits until the app has done it. */
  async tell(command: { do: string } & Facts): Promise<LogLine> {
    const id = randomUUID();
    this.child.stdin.write(`${JSON.stringify({ ...command, id })}\n`);
    return until(`the fixture to ${command.do}`, () => this.#answers.get(id));
  }

  async set(name: string, value: unknown): Promise<void> {
    await this.tell({ do: "set", name, value });
  }

  /** Once this returns, the log holds all that the app had handled before. */
  async sync(): Promise<void> {
    await this.tell({ do: "state" });
  }

  async forget(): Promise<void> {
    await this.sync();
    this.log = [];
  }

  async values(): Promise<Facts> {
    return state.parse(await this.tell({ do: "state" })).values;
  }

  async value(name: string): Promise<unknown> {
    return (await this.values())[name];
  }

  /** Waits until a control holds this value. */
  async holds(name: string, value: unknown, timeoutMs?: number): Promise<void> {
    let last: unknown;
    const what = () => `${name} to hold ${JSON.stringify(value)}, not ${JSON.stringify(last)}`;
    await until(what, async () => (last = await this.value(name)) === value, timeoutMs);
  }

  /** In the window, in the toolkit's own pixels. */
  async bounds(name: string): Promise<Rect> {
    const found = state.parse(await this.tell({ do: "state" })).bounds[name];
    if (!found) throw new Error(`The fixture has no control ${name}`);
    return found;
  }

  /** A control's middle, or for `Mark` that of the mark on the canvas. */
  async middle(name: string): Promise<Point> {
    const { x, y, width, height } = await this.bounds(name === "Mark" ? "Canvas" : name);
    return name === "Mark" ? { x: x + 175, y: y + 45 } : { x: x + (width >> 1), y: y + (height >> 1) };
  }
}

export type Fixture = Witness & App;

export interface FixtureOptions {
  title?: string;
  rows?: number;
  env?: Environment;
}

export async function startFixture(desktop: Desktop, toolkit: Toolkit, options: FixtureOptions = {}): Promise<Fixture> {
  const { title = `${toolkit} form`, rows = 200, env } = options;
  const before = await desktop.windows();
  const witness = new Witness(
    desktop.spawn(python, ["-B", fixtureScript(toolkit), "--title", title, "--rows", String(rows)], env),
  );
  const window = await desktop.window(title, before);
  await witness.saw({ event: "ready" });
  return Object.assign(witness, runningApp(desktop, witness.child, window));
}
