// A real MCP client fills in a form through the built server.
import { startAgent, startPerson } from "./pc.ts";

const app = "Form.dll";
const name = "Zoë 😎 日本語";

const person = await startPerson();
const form = await person.form("halohand demo");
const agent = await startAgent({ approval: "ask", allowedApps: [app], allowBrowsers: false, allowTerminals: false });
try {
  for (const [tool, args] of [
    ["get_app_state", {}],
    ["set_value", { role: "textbox", name: "Name", value: name }],
    ["set_value", { name: "Colour", value: "Blue" }],
    ["set_value", { name: "Volume", value: "73" }],
    ["click", { role: "button", name: "Count" }],
  ] as const) {
    console.log(`\n> ${tool} ${JSON.stringify(args)}\n${await agent.ok(tool, { app, ...args })}`);
  }
  const wanted = { Name: name, Colour: "Blue", Volume: 73, Presses: "Presses: 1" };
  for (const [control, value] of Object.entries(wanted)) await form.holds(control, value);
  console.log(`\nThe form itself reports ${JSON.stringify(wanted)}.`);
} finally {
  agent.close();
  await form.close();
  person.hands.socket.destroy();
}
