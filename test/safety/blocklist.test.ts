import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Agent, bin, launch, startFixture, testDesktop, until } from "../rig/index.ts";

const desktop = await testDesktop();

async function connect(settings) {
  const agent = await Agent.connect(desktop, { settings });
  onTestFinished(() => agent.close());
  return agent;
}

async function expectShut(agent, { app, window }) {
  for (const [tool, args] of [
    ["get_app_state", {}],
    ["list_windows", {}],
    ["screenshot", {}],
    ["find", { role: "button" }],
    ["click", { role: "button" }],
    ["press_key", { key: "Ctrl+Q" }],
    ["select_menu", { path: ["Database", "Quit"] }],
    ["manage_window", { action: "close" }],
    ["run_steps", { steps: [{ tool: "read_text" }] }],
  ]) {
    for (const where of [{ app }, { window }]) {
      const { text, images } = await agent.call(tool, { ...where, ...args });
      expect({ tool, code: text.split(":")[0], images }).toEqual({ tool, code: "app_blocked", images: [] });
    }
  }
  expect(await agent.ok("list_windows")).not.toContain(String(window));
  expect((await desktop.windows()).map(({ id }) => id)).toContain(window);
}

test("KeePassXC is shut under allow-all and in allowedApps, and so is a copy under another name", async () => {
  const copy = join(desktop.home, "notes");
  const agent = await connect({ allowedApps: ["keepassxc", "KeePassXC", "/usr/bin/keepassxc", "notes", copy] });
  expect((await agent.call("activate_app", { app: "keepassxc" })).text).toMatch(/^app_blocked:/);
  expect(await desktop.windows()).toEqual([]);

  const real = await launch(desktop, "keepassxc");
  expect(await agent.ok("list_apps")).toMatch(/^keepassxc .* blocked/m);
  await expectShut(agent, real);
  await real.close();

  copyFileSync("/usr/bin/keepassxc", copy);
  const child = desktop.spawn(copy, []);
  const { id, pid } = await desktop.window(/KeePassXC/);
  await expectShut(agent, { app: `pid:${pid}`, window: id });
  await expectShut(agent, { app: "notes", window: id });
  child.kill("SIGKILL");
});

test.each([
  ["xterm", "allowTerminals"],
  ["chromium", "allowBrowsers"],
])("%s is refused until %s is on", async (name, key) => {
  const { app, close } = await launch(desktop, name, name === "chromium" ? ["about:blank"] : []);
  onTestFinished(close);
  const agent = await connect({ allowBrowsers: undefined, allowTerminals: undefined });
  expect((await agent.call("screenshot", { app })).text).toMatch(new RegExp(`^app_blocked:.*${key}`));
  agent.configure({});
  expect((await agent.call("screenshot", { app })).images).toHaveLength(1);
});

test("the terminal that hosts an agent is shut to every agent, and an app started from it is not", async () => {
  const agent = await connect();
  const [started, answer] = [join(desktop.home, "started"), join(desktop.home, "answer")];
  const script = desktop.write(
    "host.sh",
    `galculator & "$NODE" "$BIN" call wait_for '{"app": "galculator"}' > ${started}
     "$NODE" "$BIN" call get_app_state '{"app": "xterm"}' > ${answer}
     "$NODE" "$BIN" call wait_for '{"app": "never", "timeout_ms": 50000}'`,
  );
  const host = await launch(desktop, "xterm", ["-e", "sh", script], {
    env: { ...agent.env, NODE: process.execPath, BIN: bin },
    title: /^sh$/,
  });
  onTestFinished(host.close);
  await until("the hosted agent's answer", () => existsSync(answer) && readFileSync(answer, "utf8"));
  expect(readFileSync(started, "utf8")).toMatch(/^window \d+ "galculator"/);
  expect(readFileSync(answer, "utf8")).toMatch(/^app_blocked:.*host of an agent/);
  await until("it to connect again", async () => (await agent.ok("list_apps")).includes("host of an agent"));
  await expectShut(agent, host);
});

test("a window that shows the panel is shut", async () => {
  const form = await startFixture(desktop, "gtk3", { title: "halohand panel - Browser" });
  onTestFinished(form.close);
  await expectShut(await connect(), form);
});

test("an editor is no way to the agent's own settings", async () => {
  const agent = await connect();
  expect((await agent.call("activate_app", { app: "mousepad", file: agent.settingsPath })).text).toMatch(
    /^app_blocked:/,
  );
  const editor = await launch(desktop, "mousepad");
  await agent.ok("wait_for", { app: editor.app, role: "textbox" });
  await agent.ok("select_menu", { app: editor.app, path: ["File", "Save As"] });
  const saving = await agent.call("set_value", {
    app: editor.app,
    name: "Name",
    role: "textbox",
    value: agent.settingsPath,
  });
  expect(saving.text).toMatch(/^app_blocked:/);
  await editor.close();
  const opened = await launch(desktop, "mousepad", [agent.settingsPath]);
  onTestFinished(opened.close);
  await desktop.window(/settings-.* - Mousepad/);
  await expectShut(agent, opened);
});

test("a shortcut that leaves the app is never sent", async () => {
  const form = await startFixture(desktop, "gtk3");
  onTestFinished(form.close);
  const agent = await connect();
  for (const key of ["alt+tab", "Super", "Ctrl+Alt+Shift+."]) {
    expect((await agent.call("press_key", { app: form.app, key })).text).toMatch(
      /^shortcut_refused:.*\ndelivery: none$/s,
    );
  }
  await form.sync();
  expect(form.events({ event: "key" })).toEqual([]);
});
