// A real read, of a window that is opened for the purpose: none of the person's is read, so nobody has to be asked.
import { randomInt } from "node:crypto";
import { Failure, tolerate } from "../errors.ts";
import type { Environment } from "../files.ts";
import type { HelperClient } from "../helper/client.ts";
import { pythonScript } from "../helper/linux.ts";
import type { Requirement } from "../helper/platform.ts";

const patienceMs = 15_000;

function specimen(text: string): [string, ...string[]] {
  if (process.platform === "darwin") {
    return ["/usr/bin/osascript", "-e", `display dialog "${text}" buttons {"OK"} giving up after 20`];
  }
  if (process.platform === "win32") {
    const script = `(New-Object -ComObject WScript.Shell).Popup('${text}', 20, 'halohand doctor')`;
    return ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script];
  }
  return [...pythonScript("specimen.py"), text];
}

function whyUnreadable(): string {
  if (process.platform !== "linux") return "Give halohand the permissions above, and run this again.";
  if (process.env.NO_AT_BRIDGE === "1") return "Unset NO_AT_BRIDGE, which turns accessibility off, and log in again.";
  return "The accessibility bus does not answer. Log in again, or run: systemctl --user restart at-spi-dbus-bus";
}

async function readBack(helper: HelperClient, pid: number | undefined, text: string) {
  const { windows, processes } = await helper.request("windows", {});
  const window = windows.find((each) => each.pid === pid);
  const start = processes.find((each) => each.pid === pid)?.start;
  if (!window || start === undefined) return undefined;
  const scope = { window: window.id, pid: window.pid, start };
  const began = performance.now();
  const tree = await helper
    .request("read", { ...scope, reach: "visible", maxElements: 100, valueLength: 200, glance: false })
    .catch(tolerate("accessibility_error", "action_timeout", "unsupported_capability"));
  const isRead = tree?.elements.some(({ name, value }) => name === text || value === text) ?? false;
  return { scope, isRead, ms: performance.now() - began };
}

export async function prove(helper: HelperClient, env: Environment = process.env): Promise<Requirement[]> {
  const { execa } = await import("execa");
  const text = `halohand is checking that it can read this: ${randomInt(1e6)}`;
  const [command, ...args] = specimen(text);
  const child = execa(command, args, { reject: false, extendEnv: false, env: { ...env, GDK_BACKEND: "x11" } });
  try {
    let deadline = performance.now() + patienceMs;
    let seen: Awaited<ReturnType<typeof readBack>>;
    while (!seen?.isRead && child.exitCode === null && performance.now() < deadline) {
      await helper.request("change", { waitMs: 50 });
      seen = await readBack(helper, child.pid, text);
      if (seen) deadline = Math.min(deadline, performance.now() + patienceMs / 3);
    }
    if (!seen) {
      child.kill();
      const lastWords = (await child).stderr.trim().split("\n").at(-1);
      const next = lastWords || "Check that a window manager runs, and that the screen is not locked.";
      throw new Failure("computer_use_unavailable", "The test window did not appear", { next });
    }
    const picture = { format: "png", maxSize: 1568, maxBytes: 1_000_000 } as const;
    const { width, height } = await helper.request("capture", { ...seen.scope, ...picture });
    return [
      seen.isRead
        ? { what: `Read a test window's text through accessibility in ${seen.ms.toFixed(0)} ms`, met: true }
        : { what: "A test window can be read through accessibility", met: false, fix: whyUnreadable() },
      { what: `Captured that window (${width}×${height})`, met: true },
    ];
  } finally {
    child.kill();
    await child;
  }
}
