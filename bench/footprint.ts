// What halohand costs apart from its calls: its start, its tool list, its memory and its CPU.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { Agent } from "../scripts/desktop/agent.ts";
import { interleave, type Arena } from "./arena.ts";
import { durations, figure, median, speedup, spread, table, times, verdict } from "./figures.ts";
import { Peer } from "./peer.ts";
import { cpuPercent, megabytes } from "./usage.ts";

// What a model is given of a tool.
const toolList = z.object({
  tools: z.array(z.object({ name: z.string(), description: z.string(), inputSchema: z.unknown() })),
});
const size = (value: unknown) => JSON.stringify(value).length;

export async function start(arena: Arena) {
  const { desktop, settings } = arena;
  const listed = (began: number, list: unknown) => {
    const ms = performance.now() - began;
    const { tools } = toolList.parse(list);
    return { ms, characters: size(tools), largest: Math.max(...tools.map(size)), right: tools.length > 1 };
  };
  const [ours, theirs] = await interleave(
    arena.options.rounds,
    async () => {
      // Nothing is cached, as on the very first run.
      const empty = mkdtempSync(join(desktop.folder, "cold-"));
      const began = performance.now();
      const agent = await Agent.connect(desktop, { settings, env: { XDG_CACHE_HOME: empty } });
      const result = listed(began, await agent.client.listTools());
      await agent.close();
      return result;
    },
    async () => {
      const [began, peer] = [performance.now(), new Peer(desktop)];
      const result = listed(began, JSON.parse((await peer.call("tools/list")).text));
      peer.close();
      await sleep(100);
      return result;
    },
  );
  const sized = (what: string, key: "characters" | "largest", limit: number) => {
    const [mine = NaN, its = NaN] = [ours, theirs].map((side) => side[0]?.[key]);
    return {
      What: what,
      halohand: figure(mine),
      "cua-driver": figure(its),
      Target: `at most ${figure(limit)}: ${verdict(mine <= limit)}`,
    };
  };
  const ratio = speedup(ours, theirs);
  table(
    "Start and tool list",
    "From spawning Node to holding the tool list, with halohand's cache empty. Sizes count names, descriptions and input schemas.",
    [
      {
        What: "Start, ms",
        halohand: spread(durations(ours)),
        "cua-driver": spread(durations(theirs)),
        Target: `${times(ratio)}; ahead: ${verdict(ratio > 1)}; 2x: ${verdict(ratio >= 2)}`,
      },
      sized("Tool list, characters", "characters", 20_000),
      sized("Largest tool", "largest", 3000),
    ],
  );
}

export async function memory(arena: Arena) {
  const form = await arena.form("gtk3");
  const { app } = form;
  const pids = [arena.agent.pid, await arena.helperPid()];
  const { calls } = arena.options;
  const rows = [];
  const totals = [];
  for (let call = 1; call <= calls; call++) {
    if (call % 100 === 50) await arena.agent.ok("screenshot", { app });
    else if (call % 20 === 1)
      await arena.agent.ok("set_value", { app, role: "textbox", name: "Name", value: String(call) });
    else if (call % 20 === 11) await arena.agent.ok("press_key", { app, role: "textbox", name: "Name", key: "x" });
    else await arena.agent.ok(call % 4 ? "list_windows" : "get_app_state", { app });
    if (call % Math.ceil(calls / 10) > 0) continue;
    const total = megabytes(...pids);
    const helper = megabytes(...pids.slice(1));
    totals.push(total);
    rows.push({
      Calls: figure(call),
      "Server, MB": figure(total - helper),
      "Helper, MB": figure(helper),
      "Both, MB": figure(total),
    });
  }
  await form.close();
  table(
    "Memory",
    "Resident memory. A quarter of the calls read the window, a tenth act, one in a hundred captures, and the rest list windows.",
    rows,
  );
  const [peak, growth] = [Math.max(...totals), median(totals.slice(-3)) - median(totals.slice(2, 5))];
  console.log(`\nThe peak is ${figure(peak)} MB. Under 150 MB: ${verdict(peak < 150)}.`);
  console.log(
    `From 40% of the calls to 90% it grows by ${figure(growth)} MB. Flat, within 5 MB: ${verdict(growth < 5)}.`,
  );
}

export async function cpu(arena: Arena) {
  const form = await arena.form("gtk3");
  const pids = [arena.agent.pid, await arena.helperPid()];
  async function use(what: string, limit: number, afterMs: number) {
    await sleep(afterMs);
    const percent = await cpuPercent(5000, ...pids);
    return {
      While: what,
      "Share of a core": `${percent.toFixed(3)}%`,
      Target: `under ${limit}%: ${verdict(percent < limit)}`,
    };
  }
  await arena.agent.ok("get_app_state", { app: form.app });
  // Node collects its garbage once, some eight seconds into a lull.
  const idle = await use("Nobody has control", 0.1, 10_000);
  await arena.agent.ok("click", { app: form.app, name: "Count" });
  table("CPU", "Server and helper together, over five seconds.", [idle, await use("A still halo is up", 1, 2000)]);
  await form.close();
}
