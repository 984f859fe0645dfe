// A real MCP client edits and saves a document in Mousepad, on a throwaway desktop.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { rulesFor } from "../server/policy/rules.ts";
import { Agent, id } from "./desktop/agent.ts";
import { launch } from "./desktop/apps.ts";
import { checkout, Desktop } from "./desktop/desktop.ts";
import { until } from "./desktop/until.ts";

const draft = "Packing list\n\n- passport\n- umbrella\n- charger\n";
const replacement = "sunglasses 😎 and a café guide";
const screenshot = join(checkout, "demo.png");

const bold = (text: string) => (process.stdout.isTTY ? styleText("bold", text) : text);

async function edit(desktop: Desktop, agent: Agent) {
  async function call(tool: string, args: Record<string, unknown> = {}) {
    console.log(bold(`\n> ${tool} ${JSON.stringify(args)}`));
    const start = performance.now();
    const text = await agent.ok(tool, args);
    console.log(`${text}\n(${(performance.now() - start).toFixed(0)} ms)`);
    return text;
  }

  const app = "mousepad";
  const saved = join(desktop.home, "packing.txt");
  await call("list_apps");
  const element = id(await call("get_app_state", { app }), /textbox/);
  await call("select_text", { element, text: "umbrella" });
  await call("type_text", { element, text: replacement });
  await call("select_menu", { app, path: ["File", "Save As"] });
  await call("run_steps", {
    steps: [
      { tool: "set_value", args: { app, role: "textbox", name: "Name", value: "packing.txt" } },
      { tool: "click", args: { app, role: "button", name: "Save" } },
    ],
  });
  await until("Mousepad to save the file", () => existsSync(saved));
  await desktop.window(/packing\.txt/);
  await call("select_text", { element, text: replacement });
  return readFileSync(saved, "utf8");
}

console.log("Starting a throwaway desktop with Mousepad on it. Your own desktop and settings are left alone.");
const desktop = await Desktop.start({ size: "1000x700" });
try {
  // A new X server counts its own start as the person's last input, and the first action would wait that out.
  await Promise.all([
    launch(desktop, "mousepad", [desktop.write("draft.txt", draft)]),
    sleep(rulesFor({ escapeStops: true }).fenceMs),
  ]);
  const settings = {
    providers: { other: true },
    approval: "ask",
    allowedApps: ["mousepad"],
    allowBrowsers: false,
    allowTerminals: false,
  };
  const agent = await Agent.connect(desktop, { name: "Demo", settings });
  try {
    const written = await edit(desktop, agent);
    console.log(`\n${bold("packing.txt, as Mousepad wrote it to disk:")}\n${written}`);
    if (written !== draft.replace("umbrella", replacement)) throw new Error("That is not the text that was asked for.");
  } finally {
    await desktop.screenshot(screenshot);
    console.log(`The desktop as a person would see it: ${screenshot}`);
    await agent.close();
  }
} finally {
  await desktop.stop();
}
