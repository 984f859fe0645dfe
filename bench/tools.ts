// Every tool of halohand's, and `halohand call`, on the GTK 3 fixture.
import { bin } from "../scripts/desktop/agent.ts";
import { until } from "../scripts/desktop/until.ts";
import { startFixture, type Fixture } from "../test/rig/fixture.ts";
import { Person } from "../test/rig/person.ts";
import { comes, sample, type Arena } from "./arena.ts";
import { characters, durations, figure, rightness, spread, table, type Sample } from "./figures.ts";

/** The arguments, and what must follow: words in the reply, a line in the fixture's log, or a state to wait for. */
type Use = [args: object, proof: string | Record<string, unknown> | (() => Promise<unknown>)];

function uses(arena: Arena, form: Fixture, round: number, count: number[]): Record<string, Use> {
  const { app } = form;
  const field = { app, role: "textbox", name: "Name" };
  const [counted, typed] = [
    { event: "press", name: "Count" },
    () => until("the text", async () => String(await form.value("Name")).includes("new"), 1000),
  ];
  const x = 40 + (round % 2) * 40;
  return {
    status: [{}, "control"],
    list_apps: [{}, "gtk3"],
    list_windows: [{ app }, form.title],
    get_app_state: [{ app }, '"Subscribe"'],
    find: [{ app, name: "Row 150" }, '"Row 150"'],
    read_text: [{ app, role: "table" }, "Row 20"],
    screenshot: [{ app }, "snapshot_id"],
    wait_for: [{ app, name: "Count" }, '"Count"'],
    click: [{ app, name: "Count" }, counted],
    hover: [{ app, name: "Canvas" }, { event: "hover" }],
    set_value: [{ ...field, value: "new" }, typed],
    select_text: [{ ...field, text: "old" }, "old"],
    type_text: [{ ...field, text: "new" }, typed],
    paste_text: [{ ...field, text: "new" }, typed],
    press_key: [
      { ...field, key: "x" },
      { event: "key", key: "x" },
    ],
    scroll: [{ app, role: "table", direction: round % 2 ? "up" : "down" }, { name: "Scroll" }],
    drag: [{ from: { app, name: "Drag me" }, to: { app, name: "Drop here" } }, { event: "drop" }],
    perform_action: [{ app, name: "Count", action: "press" }, counted],
    select_menu: [
      { app, path: ["File", "Export", "As PDF"] },
      { event: "press", name: "As PDF" },
    ],
    activate_app: [
      { app },
      () => until("the focus", async () => (await new Person(arena.desktop).focus()) === form.window, 1000),
    ],
    manage_window: [
      { app, action: "move", bounds: { x, y: 60 } },
      () => until("the move", async () => (await arena.desktop.bounds(form.window)).x === x, 1000),
    ],
    run_steps: [
      {
        steps: [
          { tool: "set_value", args: { ...field, value: "new" } },
          { tool: "click", args: { app, name: "Count" } },
        ],
      },
      counted,
    ],
    computer: [{ actions: [{ action: "left_click", coordinate: count }] }, counted],
  };
}

/** The button Count, in the pixels of the whole screen's image. */
async function onScreen({ desktop, agent }: Arena, form: Fixture): Promise<number[]> {
  const [window, button] = await Promise.all([desktop.bounds(form.window), form.middle("Count")]);
  const [, real, shown] =
    /(\d+)x\d+ at .*shown as (\d+)/.exec(await agent.ok("computer", { action: "screen_size" })) ?? [];
  return [window.x + button.x, window.y + button.y].map((place) => Math.round((place * Number(shown)) / Number(real)));
}

const row = (tool: string, samples: Sample[]) => ({
  Tool: tool,
  ms: spread(durations(samples)),
  Characters: figure(characters(samples)),
  Right: rightness(samples),
});

export async function tools(arena: Arena) {
  const form = await arena.admit(startFixture(arena.desktop, "gtk3"));
  arena.agent.configure({ ...arena.settings, screenTool: true });
  const rows = [];
  for (const { name } of (await arena.agent.client.listTools()).tools) {
    const samples = [];
    for (let round = 0; round < arena.options.rounds; round++) {
      const use = uses(arena, form, round, await onScreen(arena, form))[name];
      if (!use) throw new Error(`The benchmark has no use of the tool ${name}`);
      const [args, proof] = use;
      await form.set("Name", "old");
      if (name === "hover") await arena.call(name, { app: form.app, name: "Later" });
      if (name === "activate_app") await new Person(arena.desktop).xdotool("windowminimize", "--sync", form.window);
      await form.forget();
      await arena.agent.call("get_app_state", { app: form.app });
      const reply = await arena.call(name, { ...args });
      const right =
        typeof proof === "string"
          ? reply.text.includes(proof)
          : await comes(typeof proof === "function" ? proof() : form.saw(proof, 1000));
      samples.push(sample([reply], right));
    }
    rows.push(row(`\`${name}\``, samples));
  }

  arena.agent.configure(arena.settings);

  const fromShell = [];
  for (let round = 0; round < arena.options.rounds; round++) {
    const start = performance.now();
    const text = await arena.desktop.run(
      process.execPath,
      [bin, "call", "get_app_state", JSON.stringify({ app: form.app })],
      arena.agent.env,
    );
    fromShell.push({ ms: performance.now() - start, characters: text.length, right: text.includes('"Subscribe"') });
  }
  rows.push(row("`halohand call get_app_state`", fromShell));
  await form.close();
  table("Every tool", "halohand alone, on the GTK 3 fixture. `halohand call` includes starting its process.", rows);
}
