// The desktop of a soak, all who are on it, and what can be measured of them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bin } from "../../scripts/desktop/agent.ts";
import type { Desktop } from "../../scripts/desktop/desktop.ts";
import { until } from "../../scripts/desktop/until.ts";
import { tolerate } from "../../server/errors.ts";
import { runtimeFolder } from "../../server/files.ts";
import { HelperClient } from "../../server/helper/client.ts";
import { encodeMessage } from "../../server/helper/relay.ts";
import { Person } from "../rig/person.ts";
import { ChurningApp } from "./app.ts";
import { clients, toolkits } from "./plan.ts";
import { emptyRecord, personsText, type Sample } from "./record.ts";
import { Seat } from "./seat.ts";

export const screen = "1500x760";

/** The last answer of `read`, once it is the wanted one or plainly will not be. */
async function settled<Value>(read: () => Value | Promise<Value>, wanted: (value: Value) => boolean, ms = 20_000) {
  const deadline = performance.now() + ms;
  let value!: Value;
  await until("an answer", async () => wanted((value = await read())) || performance.now() > deadline, Infinity);
  return value;
}

export class Stage {
  readonly record = emptyRecord();
  readonly person: Person;
  readonly desk: ChurningApp;
  readonly apps: ChurningApp[];
  readonly seats: Seat[];
  #copies = 0;
  #copied = "";
  #keymap = "";
  #personsWork: Promise<unknown> = Promise.resolve();

  constructor(readonly desktop: Desktop) {
    this.person = new Person(desktop);
    this.desk = new ChurningApp(desktop, "desk", { x: 0, y: 0 }, this.record);
    this.apps = toolkits.map((name, index) => new ChurningApp(desktop, name, { x: index * 500, y: 400 }, this.record));
    this.seats = clients.map((client) => new Seat(desktop, client, this.record));
  }

  async start(): Promise<void> {
    await Promise.all(this.seats.map((seat) => seat.connect()));
    // The helper turns accessibility on, and Qt looks at that switch when it starts.
    await this.seats[0]!.agent.ok("list_apps");
    await Promise.all([this.desk, ...this.apps].map((app) => app.start()));
    await Promise.all(this.apps.map((app) => this.awaitReadable(app)));
    await this.backToDesk();
    await this.person.press("F9");
    await this.personCopies();
    this.#keymap = await this.#readKeymap();
  }

  /** The person has two hands and does one thing at a time. */
  asPerson<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#personsWork.then(work);
    this.#personsWork = Promise.allSettled([done]);
    return done;
  }

  async backToDesk(): Promise<void> {
    await this.person.activate(this.desk.window);
    await this.person.move({ x: 240, y: 30 });
  }

  async awaitReadable(app: ChurningApp): Promise<void> {
    await until(`${app.title} to be readable`, () => this.seats[0]!.look(app), 60_000);
  }

  async personCopies(): Promise<void> {
    const text = `${personsText} copy ${++this.#copies} ✓`;
    const copier = this.desktop.spawn("xclip", ["-quiet", "-selection", "clipboard"]);
    copier.stdout.resume();
    copier.stderr.removeAllListeners("data").resume();
    copier.stdin.end(text);
    await until("the person's copy", async () => (await this.#paste()) === text, 60_000);
    this.#copied = text;
  }

  #paste(): Promise<string> {
    return this.desktop.run("timeout", ["10", "xclip", "-o", "-selection", "clipboard"]).catch(() => "");
  }

  /** Runs a `halohand` command. */
  async command(...words: string[]): Promise<void> {
    await this.desktop.run(process.execPath, [bin, ...words]);
  }

  async withHelper<Value>(work: (helper: HelperClient) => Promise<Value>): Promise<Value | undefined> {
    const folder = runtimeFolder(this.desktop.env);
    const socket = readdirSync(folder).find((name) => name.endsWith(".sock"));
    const helper = socket === undefined ? undefined : await HelperClient.open(join(folder, socket));
    return helper && work(helper).finally(() => helper.close());
  }

  async helperPid(): Promise<number> {
    await this.seats[0]!.call("list_apps", {});
    return (await this.withHelper((helper) => helper.request("hello", {}, { timeoutMs: 60_000 })))!.pid;
  }

  /** Says what `halohand hook turn-end` says, without the start of a process for each of many turns. */
  async endTurn(): Promise<void> {
    const message = encodeMessage({ say: "turn-end", ancestors: [process.pid] });
    const free = async (helper: HelperClient) => {
      await helper.request("relay", { message }, { timeoutMs: 60_000 });
      return (await helper.request("status", {}, { timeoutMs: 60_000 })).controller === undefined;
    };
    await this.withHelper((helper) => until("control to be given up", () => free(helper), 90_000));
  }

  /** With no action running, nothing is held down and the clipboard is the person's. */
  async checkpoint(after: string, keysToo: boolean): Promise<void> {
    const each = 'for id in $(xinput list --id-only); do xinput query-state "$id" 2>/dev/null; done; true';
    const down = async () => {
      const states = await this.desktop.run("sh", ["-c", each]);
      if (!states.includes("=up")) throw new Error("xinput tells of no key");
      return states.match(/\S+=down/g) ?? [];
    };
    const held = keysToo ? await settled(down, ({ length }) => length === 0) : [];
    const copied = this.#copied;
    const pasted = await settled(this.#paste.bind(this), (text) => text === copied);
    this.record.checkpoints.push({ after, held, clipboard: { copied, pasted } });
    if (pasted !== copied) await this.personCopies();
  }

  async sampleMemory(): Promise<void> {
    const { agent } = this.seats[0]!;
    const note = (process: Sample["process"], pid: number, bytes: number) =>
      this.record.samples.push({
        process,
        pid,
        megabytes: bytes / 2 ** 20,
        files: readdirSync(`/proc/${pid}/fd`).length,
      });
    const helper = await this.helperPid();
    note("helper", helper, 1024 * Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${helper}/status`, "utf8"))![1]));
    const from = agent.stderr.length;
    process.kill(agent.pid, "SIGUSR2");
    const [, bytes] = await until("the heap's size", () => /holds (\d+) bytes/.exec(agent.stderr.slice(from)), 60_000);
    note("server", agent.pid, Number(bytes));
  }

  /** The agents leave, and so must all that came with them. */
  async finish(): Promise<void> {
    await Promise.all([this.desk, ...this.apps].map((app) => app.tell({ do: "sync" })));
    await Promise.all(this.seats.map(({ agent }) => agent.close()));
    await this.checkpoint("the agents' leaving", true);
    // Whoever serves the person's clipboard has to stay until something else is copied.
    await this.personCopies();
    const processes = await settled(this.#products.bind(this), ({ length }) => length === 0, 60_000);
    const devices = (await this.desktop.run("xinput", ["list", "--name-only"])).match(/.*halohand.*/g) ?? [];
    const keymap = (await this.#readKeymap()) === this.#keymap ? [] : ["a change to the keymap"];
    this.record.leftovers.push(...processes, ...devices, ...keymap);
  }

  #readKeymap(): Promise<string> {
    return this.desktop.run("xkbcomp", ["-xkb", this.desktop.env.DISPLAY!, "-"]);
  }

  /** Only a server is given settings, and whatever it starts inherits them. */
  #products(): string[] {
    return readdirSync("/proc").flatMap((pid) => {
      try {
        if (!/^\d+$/.test(pid)) return [];
        const ours = readFileSync(`/proc/${pid}/environ`, "utf8").includes(`HALOHAND_SETTINGS=${this.desktop.folder}/`);
        return ours ? `process ${pid}: ${readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ")}` : [];
      } catch (error) {
        tolerate("ENOENT", "ESRCH", "EACCES", "EPERM")(error);
        return [];
      }
    });
  }
}
