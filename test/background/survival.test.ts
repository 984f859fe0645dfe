// Apps and the X server come to no harm when devices go or the keymap changes.
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { key } from "../conformance/caller.ts";
import { checkout, python, until } from "../rig/index.ts";
import { scene, type } from "./scene.ts";

const { desktop, person, theirs, caller, form, behind, release, hasOwnDevices } = await scene();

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

test("the person's Qt app, however far behind, keeps their Shift when the agent borrows a key", async () => {
  const [ours, qt] = [await form("gtk3"), await form("qt5")];
  await person.activate(qt.window);
  await qt.tell({ do: "focus", name: "Name" });
  await person.press("a");
  await qt.holds("Name", "a");
  await person.xdotool("keydown", "Shift_L");
  process.kill(qt.pid, "SIGSTOP");
  onTestFinished(() => void process.kill(qt.pid, "SIGCONT"));
  await ours.inside.act([type("ñ")]);
  // The key of the letter s.
  await person.xdotool("key", "39", "keyup", "Shift_L");
  process.kill(qt.pid, "SIGCONT");
  await qt.holds("Name", "aS");
});

test("a keyboard that goes while Esc is grabbed leaves no grab, on which the X server could crash", async () => {
  const grabEscape = `
from Xlib import X, display
from Xlib.ext import xinput
root = display.Display().screen().root
print(len(root.xinput_grab_keycode(xinput.AllDevices, 0, 9, 1, 1, False, xinput.KeyPressMask, [0]).modifiers))`;
  const refusals = async () => Number(await desktop.run(python, ["-c", grabEscape]));
  await release();
  await desktop.run("xinput", ["create-master", "second"]);
  await (await caller.window(theirs.title)).control();
  expect(await refusals()).toBe(1);
  await desktop.run("xinput", ["remove-master", "second pointer"]);
  await caller.request("windows", {});
  await expect.poll(refusals).toBe(1);
  await release();
  await expect.poll(refusals).toBe(0);
});
