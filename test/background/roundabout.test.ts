import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Agent, Person, python, startFixture, testDesktop, until } from "../rig/index.ts";

const desktop = await testDesktop();

test("an app that pastes through a child and copies late neither gets nor replaces the person's clipboard", async () => {
  let said = "";
  desktop
    .spawn(python, [join(import.meta.dirname, "roundabout.py")])
    .stdout.on("data", (chunk) => (said += String(chunk)));
  const { id: window } = await desktop.window("roundabout");
  await new Person(desktop).activate((await startFixture(desktop, "gtk3")).window);
  const clipboard = () => desktop.run("xclip", ["-o", "-selection", "clipboard"]).catch(() => "");
  await desktop.run("sh", ["-c", "printf private | xclip -selection clipboard >/dev/null 2>&1"]);
  await expect.poll(clipboard, { timeout: 15_000 }).toBe("private");
  const agent = await Agent.connect(desktop);
  onTestFinished(() => agent.close());

  await agent.ok("paste_text", { window, role: "textbox", text: "the agent's" });
  await agent.ok("press_key", { window, key: "Ctrl+C" });
  await until("the copy", () => said.includes("copied"));
  expect(said).toBe("the agent's\ncopied\n");
  await expect.poll(clipboard, { timeout: 15_000 }).toBe("private");
});
