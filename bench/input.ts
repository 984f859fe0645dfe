// How fast input goes, and how fast it stops.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { Agent } from "../scripts/desktop/agent.ts";
import { launch, type App } from "../scripts/desktop/apps.ts";
import { python } from "../scripts/desktop/desktop.ts";
import { until } from "../scripts/desktop/until.ts";
import { startFixture } from "../test/rig/fixture.ts";
import { Person } from "../test/rig/person.ts";
import { comes, type Arena } from "./arena.ts";
import { allRight, appTime, durations, median, rightness, spread, table, verdict, type Sample } from "./figures.ts";
import { withAppTime } from "./usage.ts";

const words = (length: number) => "The quick brown fox jumps over the lazy dog.\n".repeat(length / 40).slice(0, length);

const row = (what: string, samples: Sample[], limit: number, worst: boolean) => ({
  What: what,
  ms: spread(durations(samples)),
  Right: rightness(samples),
  Target: `under ${limit} ms: ${verdict((worst ? Math.max(...durations(samples)) : median(durations(samples))) < limit && allRight(samples))}`,
});

export const typing = (arena: Arena) => arena.withoutPeer(() => enterTexts(arena));

async function enterTexts(arena: Arena) {
  const rows = [];
  for (const [what, tool, args, limit] of [
    ["1,000 keystrokes", "type_text", { text: words(1000), keystrokes: true }, 500],
    ["A megabyte, pasted", "paste_text", { text: words(1_000_000) }, 2000],
  ] as const) {
    const samples = [];
    for (let round = 0; round < arena.options.starts; round++) {
      const form = await arena.form("gtk3");
      await arena.agent.ok("get_app_state", { app: form.app });
      const began = Date.now();
      const reply = await withAppTime(form.pid, () =>
        arena.call(tool, { app: form.app, role: "textbox", name: "Notes", ...args }),
      );
      const right = !reply.isError && (await comes(form.holds("Notes", args.text, 5000)));
      const arrived = (form.events({ name: "Notes", value: args.text })[0]?.time ?? began) - began;
      samples.push({ ms: Math.max(reply.ms, arrived), characters: reply.text.length, right, appMs: reply.appMs });
      await form.close();
    }
    const inEditor = [];
    for (let round = 0; round < arena.options.rounds; round++) inEditor.push(await enterInEditor(arena, tool, args));
    for (const [place, taken] of [
      ["Mousepad", inEditor],
      ["the GTK 3 fixture", samples],
    ] as const) {
      rows.push({ ...row(`${what}, into ${place}`, taken, limit, false), "The app's CPU, ms": appTime(taken) });
    }
  }
  table(
    "Input",
    "Until the call has answered and the app holds exactly that text. The fixture logs every key and change. cua-driver is not running.",
    rows,
  );
}

/** It is right if the answer came with the text read back, and the saved file then holds it. */
async function enterInEditor(
  arena: Arena,
  tool: string,
  args: { text: string; keystrokes?: boolean },
): Promise<Sample> {
  const path = arena.desktop.write("entered.txt", "");
  const editor = await arena.admit(launch(arena.desktop, "mousepad", [path]));
  await arena.agent.ok("get_app_state", { app: editor.app });
  const reply = await withAppTime(editor.pid, () => arena.call(tool, { app: editor.app, ...args }));
  await arena.agent.ok("press_key", { app: editor.app, key: "Ctrl+S" });
  const saved = await comes(until("the save", () => readFileSync(path, "utf8") === args.text, 5000));
  await editor.close();
  const right = saved && reply.text.startsWith("verified");
  return { ms: reply.ms, characters: reply.text.length, right, appMs: reply.appMs };
}

export async function stop(arena: Arena) {
  const { desktop } = arena;
  const other = await arena.admit(startFixture(desktop, "gtk3", { title: "Other", rows: 5000 }));
  const form = await arena.form("gtk3");
  await new Person(desktop).activate(other.window);
  const reader = await Agent.connect(desktop, { settings: arena.settings });
  await reader.ok("get_app_state", { app: other.app });

  async function escape(meanwhile?: (app: App) => Promise<unknown>): Promise<Sample> {
    // A stopped agent has to ask again.
    await arena.reconnect();
    await form.set("Notes", "");
    await arena.agent.ok("click", { app: form.app, role: "textbox", name: "Notes" });
    const watcher = desktop.spawn(python, [join(import.meta.dirname, "escape.py")]);
    await once(watcher.stdout, "data");
    const measuring = { ended: false };
    const load = (async () => {
      while (meanwhile && !measuring.ended) await meanwhile(other);
    })();
    const [printed, { text }] = await Promise.all([
      readAll(watcher.stdout),
      arena.call("type_text", { app: form.app, text: words(8000), keystrokes: true }),
    ]);
    measuring.ended = true;
    await load;
    return { ms: Number.parseInt(printed), characters: text.length, right: text.startsWith("cancelled") };
  }

  async function repeat(what: string, meanwhile?: (app: App) => Promise<unknown>) {
    const samples = [];
    for (let round = 0; round < arena.options.starts; round++) samples.push(await escape(meanwhile));
    return row(what, samples, 50, true);
  }

  const rows = [await repeat("While typing")];
  rows.push(
    await repeat("While another agent searches 5,000 rows", ({ app }) =>
      reader.call("find", { app, text: "Row 4999" }),
    ),
  );
  process.kill(other.pid, "SIGSTOP");
  rows.push(
    await repeat("While another agent waits for a hung app", ({ app }) => reader.call("get_app_state", { app })),
  );
  await Promise.all([reader.close(), other.close(), form.close()]);
  await arena.quiet();
  table(
    "From Esc to the last synthetic event",
    "On the X server's clock, in a run of 8,000 keystrokes. The slowest sample decides.",
    rows,
  );
}
