// A real MCP client works in the AppKit form through the built server, which allows it no other app.
import { homedir } from "node:os";
import { Agent } from "../../scripts/desktop/agent.ts";
import { folder, startForm } from "./apps.ts";

export async function demo(app: string) {
  const form = await startForm("halohand demo");
  const env = { HOME: homedir(), XDG_RUNTIME_DIR: folder() };
  const settings = { approval: "ask", allowedApps: [app], allowBrowsers: false, allowTerminals: false };
  const agent = await Agent.connect({ folder: folder(), env }, { settings });
  async function call(tool: string, args = {}) {
    console.log(`\n> ${tool} ${JSON.stringify(args)}`);
    console.log(await agent.ok(tool, { app: form.app, ...args }));
  }
  try {
    const value = "Zoë 😎 日本語";
    await call("get_app_state");
    await call("set_value", { role: "textbox", name: "Name", value });
    await form.holds("Name", value);
    await call("click", { role: "button", name: "Count" });
    await form.holds("Presses", "Presses: 1");
    await call("select_menu", { path: ["File", "Export", "As PDF"] });
    await form.saw({ event: "press", name: "As PDF" });
    console.log("\nThe form itself reports the name, the press and the menu item.");
  } finally {
    await agent.close();
    await form.close();
  }
}
