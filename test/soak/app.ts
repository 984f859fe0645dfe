// One of the churning apps, across its starts.
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { python, type Child, type Desktop } from "../../scripts/desktop/desktop.ts";
import { until } from "../../scripts/desktop/until.ts";
import { tolerate } from "../../server/errors.ts";
import type { Point } from "../../server/helper/shapes.ts";
import { Person } from "../rig/person.ts";
import type { Line, Record } from "./record.ts";

export class ChurningApp {
  /** Of this start. It begins each of its keys. */
  title = "";
  window = 0;
  log: Line[] = [];
  /** A fault has it, so ordinary work goes elsewhere. */
  away = false;
  /** The fault that strikes can make its toolkit abort. */
  mayAbort = false;
  child!: Child;
  #starts = 0;
  #commands = 0;
  #killed: Child | undefined;
  #ended!: Promise<unknown>;
  readonly #waiting = new Map<number, () => void>();

  constructor(
    readonly desktop: Desktop,
    readonly script: string,
    readonly at: Point,
    readonly record: Record,
  ) {}

  get pid(): number {
    return this.child.pid!;
  }

  async start(): Promise<void> {
    const title = `${this.script}s${++this.#starts}`;
    const log: Line[] = (this.record.logs[title] = []);
    const child = this.desktop.spawn(python, ["-B", join(import.meta.dirname, "churn", `${this.script}.py`), title]);
    this.mayAbort = false;
    child.stdin.on("error", tolerate("EPIPE"));
    this.#ended = once(child, "close").then(([, signal]) => {
      if (this.#killed !== child && !(this.mayAbort && signal === "SIGABRT")) this.record.crashes.push(title);
    });
    createInterface({ input: child.stdout }).on("line", (text) => {
      const line = JSON.parse(text);
      if (line.event === "done") this.#waiting.get(line.id)?.();
      else log.push(line);
    });
    const { id } = await this.desktop.window(title);
    await until(`${title} to be ready`, () => log.length > 0, 60_000);
    await new Person(this.desktop).place(id, this.at);
    Object.assign(this, { title, log, child, window: id });
  }

  async kill(): Promise<void> {
    this.#killed = this.child;
    this.child.kill("SIGKILL");
    await this.#ended;
  }

  /** Returns once the app has done it, or has ended. */
  async tell(command: object): Promise<void> {
    const id = ++this.#commands;
    const done = new Promise<void>((resolve) => this.#waiting.set(id, resolve));
    this.child.stdin.write(`${JSON.stringify({ ...command, id })}\n`);
    await Promise.race([done, this.#ended]);
    this.#waiting.delete(id);
  }
}
