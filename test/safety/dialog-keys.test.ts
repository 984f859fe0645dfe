// A dialog that an accessibility action opens runs inside the app's dispatch of that call.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Agent, launch, Person, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();

test("a GTK 3 app survives the agent's keys and the person's in a dialog that a menu item opened", async () => {
  const { app } = await launch(desktop, "mousepad", [desktop.write("draft.txt", "unsaved work")]);
  const [agent, person] = [await Agent.connect(desktop), new Person(desktop)];
  onTestFinished(() => agent.close());
  const saved = (name: string) =>
    existsSync(join(desktop.home, name)) && readFileSync(join(desktop.home, name), "utf8");
  async function saveAs(value: string) {
    await agent.ok("select_menu", { app, path: ["File", "Save As"] });
    const { id: window } = await desktop.window("Save As");
    await agent.ok("set_value", { window, name: "Name", role: "textbox", value });
    return window;
  }

  await agent.ok("press_key", { window: await saveAs("agent.txt"), key: "Return" });
  await expect.poll(() => saved("agent.txt")).toBe("unsaved work");
  // Mousepad writes the file before it closes the dialog.
  await expect.poll(() => agent.ok("list_windows", { app })).not.toContain("Save As");

  await person.activate(await saveAs("person.txt"));
  await person.press("Return");
  await expect.poll(() => saved("person.txt")).toBe("unsaved work");
});
