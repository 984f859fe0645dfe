// Whole tasks, each in as few calls as its tools allow: one look, then one batch.
import { readFileSync } from "node:fs";
import { id } from "../scripts/desktop/agent.ts";
import { launch, type App } from "../scripts/desktop/apps.ts";
import { until } from "../scripts/desktop/until.ts";
import { comes, interleave, sample, type Arena } from "./arena.ts";
import { characters, figure, sideBySide, table } from "./figures.ts";
import { peerScope, token } from "./peer.ts";
import { sheet } from "./windows.ts";

type Steps = [tool: string, args: object][];

interface Task {
  open: (arena: Arena) => Promise<{ app: App; done: () => Promise<unknown> }>;
  ours: (look: string) => Steps;
  theirs: (look: string) => Steps;
}

const answers = { Name: "A. Sample", Notes: "Leave it at the door.", Quantity: 3, Volume: 40 };
const letter = "Dear all,\nthe meeting has moved to Friday.\n";
const cells = Array.from({ length: 40 }, (_, row) =>
  Array.from({ length: 5 }, (_, column) => String(1000 + row * 5 + column)),
);
const cellText = cells.map((row) => row.join("\t")).join("\n");
let files = 0;

const formSteps = (on: (name: string) => object): Steps => [
  ...Object.entries(answers).map(([name, value]): Steps[number] => [
    "set_value",
    { ...on(name), value: String(value) },
  ]),
  ...["Subscribe", "Large", "Count"].map((name): Steps[number] => ["click", on(name)]),
];

const scripts: Record<string, Task> = {
  "Fill a form": {
    async open(arena) {
      const app = await arena.form("gtk3");
      const wanted = Object.entries({ ...answers, Subscribe: true, Large: true, Presses: "Presses: 1" });
      return { app, done: () => Promise.all(wanted.map(([name, value]) => app.holds(name, value, 1000))) };
    },
    ours: (look) => formSteps((name) => ({ element: id(look, new RegExp(`\\] (?!text )[a-z]+ "${name}"`)) })),
    theirs: (look) => formSteps((name) => ({ element_token: token(look, new RegExp(`\\] [a-z ]+ "${name}"`)) })),
  },
  "Edit and save in Mousepad": {
    async open(arena) {
      const path = arena.desktop.write(`letter-${++files}.txt`, "Draft\n");
      const app = await arena.admit(launch(arena.desktop, "mousepad", [path], { title: /letter/ }));
      return { app, done: () => until("the saved letter", () => readFileSync(path, "utf8") === letter, 2000) };
    },
    ours: () => [
      ["set_value", { role: "textbox", value: letter }],
      ["press_key", { key: "Ctrl+S" }],
    ],
    theirs: (look) => [
      ["set_value", { element_token: token(look, /\] text "Draft/), value: letter }],
      ["hotkey", { keys: ["ctrl", "s"], delivery_mode: "foreground" }],
    ],
  },
  "Enter 40 rows of 5 columns in Calc, and save": {
    async open(arena) {
      const path = sheet(arena.desktop, [[""]]);
      const app = await arena.admit(launch(arena.desktop, "calc", [path], { title: /^sheet/ }));
      const saved = () =>
        readFileSync(path, "utf8")
          .split("</table:table-row>")
          .map((row) => [...row.matchAll(/office:value="(\d+)"/g)].map(([, value]) => value).join("\t"))
          .join("\n");
      return { app, done: () => until("the saved table", () => saved().trimEnd() === cellText, 4000) };
    },
    ours: () => [
      ["set_value", { role: "cell", name: "A1", value: cellText }],
      ["press_key", { key: "Ctrl+S" }],
    ],
    theirs: () => [
      ["type_text", { text: `${cellText}\n`, delivery_mode: "foreground" }],
      ["hotkey", { keys: ["ctrl", "s"], delivery_mode: "foreground" }],
    ],
  },
};

export async function tasks(arena: Arena) {
  const rows = [];
  for (const [name, task] of Object.entries(scripts)) {
    console.error(name);
    async function attempt(ourTurn: boolean) {
      const { app, done } = await task.open(arena);
      const look = await (ourTurn ? arena.call("get_app_state", { app: app.app }) : arena.peer.read(app));
      const batch = await (ourTurn
        ? arena.call("run_steps", {
            steps: task.ours(look.text).map(([tool, args]) => ({ tool, args: { app: app.app, ...args } })),
          })
        : arena.peer.call("run_steps", {
            ...peerScope(app),
            steps: task.theirs(look.text).map(([tool, args]) => ({ tool, args })),
            observe: {},
          }));
      const right = await comes(done());
      await app.close();
      // The peer's keys count as the person's for three seconds, in whichever app is in front by then.
      if (!ourTurn) await arena.quiet();
      return sample([look, batch], right);
    }
    const [ours, theirs] = await interleave(
      arena.options.starts,
      () => attempt(true),
      () => attempt(false),
    );
    rows.push({
      Task: name,
      "Calls each": "2",
      ...sideBySide(ours, theirs),
      "Characters: ours, its": `${figure(characters(ours))} / ${figure(characters(theirs))}`,
    });
  }
  table(
    "Whole tasks",
    "Each reads the window once, and then sends one `run_steps` that reports the changes. The app's log or saved file is the judge.",
    rows,
  );
}
