// The person's clipboard outlives the helper that holds it.
import { join } from "node:path";
import { expect, test } from "vitest";
import { Agent, python, until } from "../rig/index.ts";
import { scene } from "../safety/scene.ts";

const { desktop, form, helperPid } = await scene();
const agent = await Agent.connect(desktop);
const name = { app: form.app, name: "Name" };
const clipboard = () => desktop.run("xclip", ["-o", "-selection", "clipboard"]).catch(() => "");
const heirs = () =>
  desktop
    .run("sh", [
      "-c",
      'grep -lz "x11[.]heir$" /proc/[0-9]*/cmdline | sed s/cmdline/environ/ | xargs -r grep -ls "$HOME"',
    ])
    .catch(() => "");

async function personCopies(text: string) {
  const copier = desktop.spawn("xclip", ["-quiet", "-selection", "clipboard"]);
  copier.stdin.end(text);
  await until("the copy", async () => (await clipboard()) === text);
}

test.each(["SIGKILL", "SIGTERM"])("after %s it is served until the person copies something else", async (signal) => {
  await personCopies(`thé person's ${signal}`);
  await agent.ok("paste_text", { ...name, text: "the agent's" });
  const helper = await helperPid();
  process.kill(helper, signal);
  await until("a new helper", async () => (await helperPid().catch(() => helper)) !== helper);
  await expect.poll(clipboard).toBe(`thé person's ${signal}`);
  expect(await heirs()).not.toBe("");
  await personCopies("newer");
  await expect.poll(heirs).toBe("");
});

test("it comes back when the app ends in the middle of the agent's copy", async () => {
  const app = desktop.spawn(python, [join(import.meta.dirname, "dying_copier.py")]);
  const { id } = await desktop.window("Dying copier");
  await personCopies("the person's");
  await agent.call("press_key", { window: id, key: "Ctrl+C" });
  await until("the app to end", () => app.exitCode === 0);
  await expect.poll(clipboard).toBe("the person's");
});
