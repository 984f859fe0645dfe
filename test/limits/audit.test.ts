// The audit log, written by several servers at once.
import { execa } from "execa";
import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { AuditLog } from "../../server/policy/audit.ts";
import { scratch } from "../rig/scratch.ts";

const servers = ["claude", "codex", "gemini"];

test.each([
  { what: "ten times what a file holds", limit: 5_000_000, files: 10, padding: 2000 },
  { what: "a thousand small files", limit: 1000, files: 1000, padding: 0 },
])("of $what, the latest entries are kept, and none between them is lost", async ({ limit, files, padding }) => {
  const folder = scratch();
  const each = Math.ceil((limit * files) / (padding + 90) / servers.length);
  const writer = (agent: string) => `
    import { statSync } from "node:fs";
    import { AuditLog } from "./server/policy/audit.ts";
    const log = new AuditLog(${JSON.stringify(folder)}, ${limit});
    for (let count = 0; count < ${each}; count++) {
      log.open();
      log.append({ agent: "${agent}", app: "x".repeat(${padding}), tool: String(count), outcome: "ok" });
      if (statSync(log.path + ".1", { throwIfNoEntry: false })?.size < ${limit}) throw new Error("rotated twice");
    }`;
  const node = ["--max-old-space-size=64", "--import=tsx", "--input-type=module", "--eval"];
  await Promise.all(servers.map((agent) => execa(process.execPath, [...node, writer(agent)])));

  const { entries, damaged } = new AuditLog(folder).read();
  expect(damaged).toBe(0);
  expect(entries.length).toBeGreaterThanOrEqual(Math.floor(limit / (padding + 120)));
  for (const server of servers) {
    const counts = entries.filter(({ agent }) => agent === server).map(({ tool }) => Number(tool));
    expect(counts).toEqual(counts.map((_, index) => each - counts.length + index));
  }
  expect(entries.length).toBeLessThan(each * servers.length);
  expect(readdirSync(folder).sort()).toEqual(["audit.jsonl", "audit.jsonl.1"]);
});

test("a server that was killed while it rotated the log holds no other up for long", () => {
  const log = new AuditLog(scratch(), 1);
  log.append({ agent: "claude", tool: "click", outcome: "ok" });
  writeFileSync(`${log.path}.rotating`, "");
  utimesSync(`${log.path}.rotating`, 0, 0);
  log.open();
  log.open();
  expect(statSync(log.path).size).toBe(0);
  expect(log.read().entries).toHaveLength(1);
});
