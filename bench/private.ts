// How soon a private desktop can be worked on.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { Agent } from "../scripts/desktop/agent.ts";
import { until } from "../scripts/desktop/until.ts";
import type { Arena } from "./arena.ts";
import { median, spread, table, verdict } from "./figures.ts";

export async function privateDesktop({ desktop, options }: Arena) {
  const settings = { desktop: "private", approval: "ask", allowedApps: ["mousepad"] };
  const samples = [];
  for (let round = 0; round < options.rounds; round++) {
    const agent = await Agent.connect(desktop, { settings, env: { DISPLAY: "" } });
    try {
      const began = performance.now();
      await agent.ok("list_apps");
      const ready = performance.now() - began;
      await agent.ok("activate_app", { app: "mousepad" });
      const editor = performance.now() - began;

      const status = await agent.ok("status");
      const shell = /from a shell: (.*) COMMAND/.exec(status)?.[1] ?? "false";
      if (!execFileSync("sh", ["-c", `${shell} wmctrl -l`]).includes("Mousepad")) throw new Error("No editor is there");
      const folder = dirname(/XAUTHORITY=(\S+)/.exec(shell)?.[1] ?? "");
      const killed = performance.now();
      process.kill(agent.pid, "SIGKILL");
      await until("the desktop to go", () => !existsSync(folder));
      samples.push({ ready, editor, gone: performance.now() - killed });
    } finally {
      await agent.close();
    }
  }
  const ready = samples.map((sample) => sample.ready);
  table(
    "Private desktop",
    "A new agent with no DISPLAY. Its first call starts the display, the buses, the window manager and the helper.",
    [
      {
        Until: "The first call has answered",
        ms: spread(ready),
        Target: `under 1,000: ${verdict(median(ready) < 1000)}`,
      },
      { Until: "Mousepad is open too", ms: spread(samples.map(({ editor }) => editor)), Target: "" },
      { Until: "All is gone, from a SIGKILL of the server", ms: spread(samples.map(({ gone }) => gone)), Target: "" },
    ],
  );
}
