// An app outlives the agent's devices, whenever it got its keymap.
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

test("an app whose first keys were the agent's takes the person's after a later change of the keymap", async () => {
  const started = [];
  for (const [title, { command, ...app }] of Object.entries(apps)) {
    const child = desktop.spawn(command[0]!, command.slice(1));
    const { id } = await desktop.window(title);
    const each = { ...app, child, id, output: "" };
    child.stdout.on("data", (chunk) => (each.output += String(chunk)));
    const inside = await behind({ title, window: id });
    await inside.act([key("Tab")]);
    // Xlib loads its keymap again after this, at the next key.
    await desktop.run("setxkbmap", ["us"]);
    await inside.act([key("Tab")]);
    started.push(each);
  }
  await release();
  await until("the devices to go", async () => !(await hasOwnDevices()));
  const remap = "import Xlib.display as x; d = x.Display(); d.change_keyboard_mapping(200, [(97, 65)]); d.sync()";
  await desktop.run(python, ["-c", remap]);
  for (const app of started) {
    app.output = "";
    await person.activate(app.id);
    await person.press(app.key);
    await until("the key", () => app.output.includes(app.sign) || app.child.exitCode !== null);
    expect(app.child.exitCode, desktop.log()).toBeNull();
  }
});
