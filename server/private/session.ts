// A folder, and programs that end with it however their owner goes. A supervisor process sees to that.
import { execFile, spawn, type ChildProcessByStdio } from "node:child_process";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { promisify } from "node:util";

export type Variables = Record<string, string>;
export type Child = ChildProcessByStdio<Writable, Readable, Readable>;

const keptLog = 1 << 18;

export class Session {
  /** Of every program that is started here. */
  readonly env: Variables = {};
  /** Settles when every process has ended and the folder is gone. */
  readonly removed: Promise<void>;
  readonly #orders = new Set<string>();
  #supervisor: Writable | undefined;
  #log = "";
  #stopped = false;

  /** Any process whose environment holds the text `mark` counts as the session's, as does all that it starts. */
  constructor(
    readonly folder: string,
    mark: string,
    /** Where its programs start. */
    readonly home: string,
  ) {
    this.removed = this.#supervise(mark);
  }

  /** Starts a program that ends with the session at the latest. Its stderr goes to `log()`. */
  spawn(command: string, args: string[] = [], env: Variables = {}): Child {
    if (this.#stopped) throw new Error(`The session ended before ${command} could start`);
    const child = spawn(command, args, { env: { ...this.env, ...env }, cwd: this.home, detached: true });
    const note = this.#note.bind(this);
    const pid = String(child.pid);
    this.#order(`+${pid}`);
    child.on("error", note).on("exit", () => {
      this.#orders.delete(`+${pid}`);
      this.#tell(`-${pid}`);
    });
    child.stderr.on("data", note);
    child.stdin.on("error", note);
    return child;
  }

  /** Runs a program to its end, and gives its stdout. */
  async run(command: string, args: string[] = [], env: Variables = {}): Promise<string> {
    const options = { env: { ...this.env, ...env }, cwd: this.home, maxBuffer: 64 << 20 };
    return (await promisify(execFile)(command, args, options)).stdout;
  }

  /** Has this file removed at the end too, with any whose name adds an ending to it. */
  alsoRemove(path: string): void {
    this.#order(`=${path}`);
  }

  /** The end of what its programs have written to stderr. */
  log(): string {
    return this.#log;
  }

  /** Ends every process of the session, and removes its folder. */
  stop(): Promise<void> {
    this.#stopped = true;
    this.#supervisor?.end();
    return this.removed;
  }

  /** A supervisor that is killed is replaced, and the programs go on. */
  async #supervise(mark: string): Promise<void> {
    const args = [join(import.meta.dirname, "supervisor.js"), this.folder, mark];
    for (let killed = true, lives = 0; killed && lives < 20; lives++) {
      // With none of the owner's stdio, so that it holds no ssh connection open.
      const supervisor = spawn(process.execPath, args, {
        env: { PATH: process.env.PATH },
        cwd: "/",
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
      });
      this.#supervisor = supervisor.stdin.on("error", this.#note.bind(this));
      for (const order of this.#orders) this.#tell(order);
      if (this.#stopped) supervisor.stdin.end();
      killed = await new Promise((resolve) => {
        supervisor.on("error", this.#note.bind(this)).on("close", (_, signal) => {
          resolve(signal !== null);
        });
      });
    }
    this.#stopped = true;
  }

  #order(order: string): void {
    this.#orders.add(order);
    this.#tell(order);
  }

  #tell(order: string): void {
    if (this.#supervisor?.writable) this.#supervisor.write(`${order}\n`);
  }

  #note(text: unknown): void {
    this.#log = (this.#log + String(text)).slice(-keptLog);
  }
}
