import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { AuditLog } from "../../server/policy/audit.ts";
import { scratch } from "../rig/scratch.ts";

test("the log rotates, stays private, and reads back in order", () => {
  const log = new AuditLog(join(scratch(), "state"), 1000);
  for (let index = 0; index < 100; index++) {
    log.open();
    log.append({ agent: "claude", tool: `tool${index}`, outcome: "ok" });
  }
  const tools = log.read().entries.map(({ tool }) => tool);
  expect(tools.length).toBeGreaterThan(10);
  expect(tools).toEqual(tools.map((_, index) => `tool${100 - tools.length + index}`));
  expect(statSync(log.path).size).toBeLessThan(1200);
  expect(statSync(log.path).mode & 0o077).toBe(0);
});

test("format 1 opens whole, and a damaged line costs only itself", () => {
  const log = new AuditLog(scratch());
  const line =
    '{"v":1,"time":"2027-01-01T10:00:00.000Z","agent":"codex","app":"mousepad","tool":"click","outcome":"verified"}\n';
  writeFileSync(log.path, line);
  appendFileSync(log.path, `{"v":1,"ti\n${line}`);
  expect(log.read()).toEqual({ entries: [JSON.parse(line), JSON.parse(line)], damaged: 1 });
});
