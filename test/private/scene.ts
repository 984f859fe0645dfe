// Agents with private desktops, and what the system shows of those.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Agent, until, type Desktop } from "../rig/index.ts";

/** An empty DISPLAY keeps the server from looking for the desktop of whoever runs the tests. */
export const headless = { DISPLAY: "" };

export async function privateAgent(desktop: Desktop, { settings = {}, env = {}, name = "claude-code" } = {}) {
  const agent = await Agent.connect(desktop, { name, env, settings: { desktop: "private", ...settings } });
  onTestFinished(() => agent.close());
  return agent;
}

function read(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

export const runs = (pid: number): boolean => /\) [^Z]/.test(read(pid, "stat"));
export const variablesOf = (pid: number) =>
  Object.fromEntries([...read(pid, "environ").matchAll(/([^=\0]+)=([^\0]*)/g)].map(([, name, value]) => [name, value]));

/** All that `status` leads to. */
export function desktopIn(status: string) {
  const shell = /from a shell: (.*) COMMAND$/m.exec(status)?.[1];
  if (!shell) throw new Error(`No variables in:\n${status}`);
  const variable = (name: string) => new RegExp(` ${name}=(\\S+)`).exec(shell)?.[1] ?? "";
  const folder = dirname(variable("XAUTHORITY"));
  const display = variable("DISPLAY");
  const processes = () =>
    readdirSync("/proc")
      .filter((pid) => /^\d+$/.test(pid))
      .filter(
        (pid) => read(pid, "environ").includes(`${folder}/run`) || read(pid, "cmdline").split("\0").includes(folder),
      )
      .map((pid) => ({ pid: Number(pid), command: read(pid, "cmdline").replaceAll("\0", " ") }));

  return {
    shell,
    folder,
    display,
    variable,
    processes,
    pidOf(command: RegExp): number {
      const found = processes().find((each) => command.test(each.command));
      if (!found) throw new Error(`No ${command} among ${JSON.stringify(processes())}`);
      return found.pid;
    },
    async isRemoved() {
      await until(`${folder} to go`, () => !existsSync(folder), 30_000);
      await expect.poll(processes).toEqual([]);
      expect(existsSync(`/tmp/.X11-unix/X${display.slice(1)}`)).toBe(false);
    },
  };
}

export const desktopOf = async (agent: Agent) => desktopIn(await agent.ok("status"));

/** The calls that open a file in Mousepad, replace its text and save it. */
export const editing = (file: string, value: string) => [
  { tool: "activate_app", args: { app: "mousepad", file } },
  { tool: "wait_for", args: { app: "mousepad", role: "textbox", timeout_ms: 30_000 } },
  { tool: "set_value", args: { app: "mousepad", role: "textbox", value } },
  { tool: "select_menu", args: { app: "mousepad", path: ["File", "Save"] } },
];

export const holds = (file: string, text: string) => expect.poll(() => readFileSync(file, "utf8")).toBe(text);
