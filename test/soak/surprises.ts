// Starts the app that changes under an agent's hands when it is told to.
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import type { Session } from "../../server/private/session.ts";
import { python, until } from "../rig/index.ts";

export function startSurprises(desktop: Session, toolkit: string, title: string) {
  const child = desktop.spawn(python, ["-B", join(import.meta.dirname, "surprises.py"), toolkit, title]);
  onTestFinished(() => void child.kill());
  const log: string[] = [];
  let done = 0;
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { event, name } = JSON.parse(line);
    if (event === "done") done++;
    else log.push(`${event} ${name}`);
  });

  async function obey(order: string) {
    const before = done;
    child.stdin.write(`${order}\n`);
    await until(`the app to ${order}`, () => done > before, 60_000);
  }
  return { log, obey };
}
