import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Agent, checkout, python, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());

function install(name, script) {
  const entry = `[Desktop Entry]\nType=Application\nName=${name}\nExec=${python} "${join(checkout, script)}"\n`;
  desktop.write(`.local/share/applications/${name}.desktop`, entry);
}

test("a launch answers with the app's content, not with its splash screen or its empty window", async () => {
  install("Slow", "test/fixtures/slow_start.py");
  expect(await agent.ok("activate_app", { app: "Slow" })).toMatch(/window "Slow"\n.*button "Ready"/);
});

test("an app that comes up with no tree says why", async () => {
  install("Plain", "test/background/tk_field.py");
  expect(await agent.ok("activate_app", { app: "Plain" })).toContain("has no tree. No Tk app has one.");
});

test("a program that refuses to run is not waited for", async () => {
  desktop.write(
    ".local/share/applications/sulky.desktop",
    "[Desktop Entry]\nType=Application\nName=Sulky\nExec=false\n",
  );
  expect((await agent.call("activate_app", { app: "Sulky" })).text).toMatch(/^activation_failed: .*status 1/);
});
