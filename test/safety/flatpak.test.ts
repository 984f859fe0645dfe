import { expect, onTestFinished, test } from "vitest";
import { installFlatpaks } from "../rig/flatpak.ts";
import { Agent, testDesktop, Witness } from "../rig/index.ts";

const desktop = await testDesktop();
const [notes, vault] = ["org.example.Notes", "com.bitwarden.desktop"];
await installFlatpaks(desktop, { [notes]: "Notes", [vault]: "Harmless" });

async function connect(settings = {}) {
  const agent = await Agent.connect(desktop, { settings });
  onTestFinished(() => agent.close());
  return agent;
}

async function run(id: string, title: string) {
  const form = new Witness(
    desktop.spawn("flatpak", ["run", "--die-with-parent", id, "/app/gtk3.py", "--title", title]),
  );
  const { id: window } = await desktop.window(title);
  await form.saw({ event: "ready" });
  return Object.assign(form, { window });
}

const [first, second, third] = await Promise.all([run(notes, "Same"), run(notes, "Second"), run(vault, "Same too")]);

test("a Flatpak app goes by its id, and each sandbox is read and driven alone", async () => {
  const agent = await connect({ approval: "ask", allowedApps: [notes] });
  expect(await agent.ok("list_apps")).toContain(notes);
  const window = first.window;
  expect(await agent.ok("get_app_state", { window })).toContain('button "Count"');
  expect(await agent.ok("set_value", { window, name: "Name", role: "textbox", value: "boxed" })).toMatch(/^verified/);
  await agent.ok("type_text", { window, name: "Notes", role: "textbox", text: "keys", keystrokes: true });
  expect(await first.values()).toMatchObject({ Name: "boxed", Notes: "keys" });
  expect(await second.values()).toMatchObject({ Name: "", Notes: "" });

  await agent.ok("select_menu", { window, path: ["File", "Open dialog"] });
  await agent.ok("click", { window: (await desktop.window("Question")).id, name: "OK", role: "button" });
  await first.saw({ event: "press", name: "OK", dialog: "Question" });
});

test("a Flatpak app is blocked by its id, whatever it calls itself", async () => {
  const agent = await connect({ blockedApps: [notes] });
  expect((await agent.call("get_app_state", { window: first.window })).text).toMatch(/^app_blocked:.*blockedApps/);
  expect((await agent.call("screenshot", { window: third.window })).text).toMatch(/^app_blocked:.*password manager/);
  expect((await agent.call("activate_app", { app: "Harmless" })).text).toMatch(/^app_blocked:/);
});

test("a Flatpak app is launched, also where the client did not pass XDG_DATA_DIRS on", async () => {
  for (const form of [first, second]) form.child.kill("SIGKILL");
  await expect.poll(async () => (await desktop.windows()).length).toBe(1);
  const agent = await connect();
  expect(await agent.ok("activate_app", { app: notes })).toContain('"Notes"');
  await desktop.window("Notes");
  expect(await agent.ok("find", { app: notes, name: "Count" })).toContain('button "Count"');
});
