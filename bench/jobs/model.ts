// What a job may use: the tools, and what their results have shown.
import { id, snapshotId, type Agent } from "../../scripts/desktop/agent.ts";
import { plainLabel } from "../../server/view/text.ts";

type Args = Record<string, unknown> & { name?: string; role?: string };
export type Step = [tool: string, args: Args];

export class Model {
  readonly transcript: string[] = [];
  calls = 0;
  characters = 0;
  images = 0;
  #seen = "";

  constructor(
    private readonly agent: Agent,
    private readonly app: string,
  ) {}

  /** Starts the app behind the person's window. */
  open(file?: string): Promise<string> {
    return this.call("activate_app", { file: file && `~/work/${file}`, background: true });
  }

  async call(tool: string, args: Args = {}): Promise<string> {
    this.#refuseGuess(args);
    const { text, images, isError } = await this.agent.call(tool, { app: this.app, ...args });
    this.calls++;
    this.characters += text.length;
    this.images += images.length;
    this.#seen += `${text}\n`;
    this.transcript.push(`> ${tool} ${JSON.stringify(args)}\n${text}`);
    if (isError) throw new Error(`${tool} failed: ${text.split("\n", 1).join()}`);
    return text;
  }

  steps(...steps: Step[]): Promise<string> {
    for (const [, args] of steps) this.#refuseGuess(args);
    return this.call("run_steps", { steps: steps.map(([tool, args]) => ({ tool, args })) });
  }

  menu(...path: string[]): Promise<string> {
    return this.call("select_menu", { path });
  }

  /** The result, if it shows that element. An app that is slower than that costs more calls. */
  async showing(name: string, acting: Promise<string>): Promise<string> {
    const result = await acting;
    if (result.split("\n").some((line) => !line.startsWith("-") && line.includes(`"${name}`))) return result;
    this.#seen += `"${name}"`;
    const found = await this.call("wait_for", { name, timeout_ms: 45_000 });
    return found.includes("\n") ? found : this.call("get_app_state");
  }

  /** The id on the latest line that matches. */
  id(line: RegExp): number {
    return id(this.#seen.split("\n").reverse().join("\n"), line);
  }

  /** A point in the latest image, as shares of its width and height. */
  pixel(across: number, down: number) {
    const caption = this.#seen.slice(this.#seen.lastIndexOf("snapshot_id"));
    const [width = 0, height = 0] = /(\d+)x(\d+)\n/.exec(caption)?.slice(1).map(Number) ?? [];
    return { snapshot_id: snapshotId(caption), x: Math.round(across * width), y: Math.round(down * height) };
  }

  #refuseGuess({ name, role }: Args): void {
    // An empty cell has no line, but everyone knows its address.
    if (name === undefined || role === "cell") return;
    const names = [...this.#seen.matchAll(/"((?:[^"\\\n]|\\.)*)"/g)].map(([, each = ""]) => plainLabel(each));
    if (!names.some((each) => each.includes(plainLabel(name)))) throw new Error(`No result has shown "${name}"`);
  }
}
