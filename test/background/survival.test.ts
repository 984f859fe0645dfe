// An app outlives the agent's devices, whenever it got its keymap.
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { key } from "../conformance/caller.ts";
import { checkout, python, until } from "../rig/index.ts";
import { scene } from "./scene.ts";

const { desktop, person, behind, release, hasOwnDevices } = await scene();

// Unlike the forms, these have no mnemonic, and so no use for a keymap before their first key.
const bare = (toolkit: string) => [python, "-B", join(checkout, "test/soak/churn", `${toolkit}.py`), toolkit];
const apps = {
  gtk3: { command: bare("gtk3"), key: "F9", sign: "touch" },
  gtk4: { command: bare("gtk4"), key: "F9", sign: "touch" },
  "Tk field": { command: [python, join(import.meta.dirname, "tk_field.py")], key: "Return", sign: "\n" },
};

const remap = "import Xlib.display as x; d = x.Display(); d.change_keyboard_mapping(200, [(97, 65)]); d.sync()";

async function start(title: keyof typeof apps) {
  const { command, ...app } = apps[title];
  const child = desktop.spawn(command[0]!, command.slice(1));
  const { id } = await desktop.window(title);
  const started = { ...app, child, id, output: "", inside: await behind({ title, window: id }) };
  child.stdout.on("data", (chunk) => (started.output += String(chunk)));
  await started.inside.act([key("Tab")]);
  return started;
}

async function outlivesTheDevices(started: Awaited<ReturnType<typeof start>>[]) {
  await release();
  await until("the devices to go", async () => !(await hasOwnDevices()));
  await desktop.run(python, ["-c", remap]);
  for (const app of started) {
    app.output = "";
    await person.activate(app.id);
    await person.press(app.key);
    await until("the key", () => app.output.includes(app.sign) || app.child.exitCode !== null);
    expect(app.child.exitCode, desktop.log()).toBeNull();
    await end(app);
  }
}

async function end({ child, id }: Awaited<ReturnType<typeof start>>) {
  child.kill("SIGKILL");
  await once(child, "close");
  await until("the window to go", async () => !(await person.stacking()).includes(id));
}

test("an app whose first keys were the agent's takes the person's after a later change of the keymap", async () => {
  const started = [];
  for (const title of ["gtk3", "gtk4", "Tk field"] as const) {
    const app = await start(title);
    // Xlib loads its keymap again after this, at the next key.
    await desktop.run("setxkbmap", ["us"]);
    await app.inside.act([key("Tab")]);
    started.push(app);
  }
  await outlivesTheDevices(started);
});

test("so does one that has the window id of an app that the agent has just worked in", async () => {
  const ids = new Set<number>();
  let app = await start("gtk3");
  // Other clients come and go, so it can take a few starts.
  while (!ids.has(app.id)) {
    ids.add(app.id);
    await end(app);
    app = await start("gtk3");
  }
  await outlivesTheDevices([app]);
});
