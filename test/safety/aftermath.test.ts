// What is left once an agent, its server or the helper has gone: nothing.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { connectHelper } from "../../server/helper/connect.ts";
import { Caller, key } from "../conformance/caller.ts";
import { Agent, bin, until } from "../rig/index.ts";
import { scene } from "./scene.ts";

const { desktop, person, form, other, marks, count, connect, helperPid } = await scene();

/** A process that has ended can stay a zombie where nothing reaps orphans. */
const alive = (pid: number) =>
  existsSync(`/proc/${String(pid)}`) && !/^State:\s+Z/m.test(readFileSync(`/proc/${String(pid)}/status`, "utf8"));

/** Every key and button that the X server holds down, on any device. */
async function held(): Promise<string[]> {
  const each = 'for id in $(xinput list --id-only); do xinput query-state "$id" 2>/dev/null; done; true';
  const states = await desktop.run("sh", ["-c", each]);
  expect(states).toContain("=up");
  return states.match(/\S+=down/g) ?? [];
}

async function paused() {
  const agent = await connect();
  await agent.ok("click", count);
  await until("the halo", async () => (await marks()).length > 0);
  await desktop.run(process.execPath, [bin, "pause"], agent.env);
  await desktop.run(process.execPath, [bin, "resume"], agent.env);
}

/** The helper is told how long a minute is. */
async function idle() {
  await (await connect()).ok("list_apps");
  const caller = new Caller(await connectHelper(desktop.env), "Idle");
  onTestFinished(() => {
    caller.client.close();
  });
  await caller.rejoin({ idleReleaseMs: 1000 });
  await (await caller.window(form.title)).act([key("a")]);
  await until("control to end", async () => !(await caller.request("status", {})).mine);
}

test.each([
  ["a pause", paused],
  ["idleness", idle],
])("once %s has ended control, the helper sleeps and Esc belongs to the apps", async (_, end) => {
  await end();
  await until("the halo to go", async () => (await marks()).length === 0);
  await other.forget();

  const statistics = `/proc/${String(await helperPid())}/schedstat`;
  await until("a second in which the person moves the mouse and types, and the helper never wakes", async () => {
    const before = readFileSync(statistics, "utf8");
    await person.shake();
    await person.type("abc");
    await sleep(700);
    return readFileSync(statistics, "utf8") === before;
  });
  await person.press("Escape");
  await other.saw({ event: "key", key: "Escape" });
});

test("a client that is killed leaves no halo, lock, card or process", async () => {
  const agent = await connect({ settings: { approval: "ask" } });
  await agent.close();
  // The client is a process that only relays, so that there is one to kill.
  const client = spawn("cat", { stdio: ["pipe", "pipe", "inherit"] });
  const server = spawn(process.execPath, [bin], { env: agent.env, stdio: [client.stdout, "ignore", "inherit"] });
  const send = (id: number | undefined, method: string, params: object) =>
    client.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  const clientInfo = { name: "claude-code", version: "1" };
  send(1, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send(undefined, "notifications/initialized", {});
  send(2, "tools/call", { name: "click", arguments: count });
  await person.answer("Allow");
  await form.saw({ event: "press", name: "Count" });
  send(3, "tools/call", { name: "get_app_state", arguments: { app: other.app } });
  const card = await desktop.window("halohand");
  const helper = await helperPid();
  expect(await marks()).not.toEqual([]);

  client.kill("SIGKILL");
  await until("the server and the card to end", () => server.exitCode !== null && !alive(card.pid));
  await until("the halo to go", async () => (await marks()).length === 0);
  const next = await connect();
  await next.ok("click", count);
  await next.close();
  await until("the helper to leave", () => !alive(helper));
  expect(await desktop.run("xinput", ["list", "--name-only"])).not.toContain("halohand");
});

describe.each([
  {
    during: "a chord",
    step: { tool: "type_text", args: { app: form.app, name: "Notes", text: "Q".repeat(400), keystrokes: true } },
    sign: { event: "key", down: true },
  },
  {
    during: "a drag",
    step: {
      tool: "drag",
      args: { from: { app: form.app, name: "Drag me" }, to: { app: form.app, name: "Drop here" } },
    },
    sign: { event: "button", down: true },
  },
])("during $during, the app lives and no key or button stays down after", ({ step, sign }) => {
  const ends: Record<string, (agent: Agent, helper: number) => unknown> = {
    "a stop": () => person.press("ctrl+alt+shift+period"),
    "the server is killed": (agent) => process.kill(agent.pid, "SIGKILL"),
    "the helper is killed": async (agent, helper) => {
      process.kill(helper, "SIGKILL");
      await until("the helper to end", () => !alive(helper));
      await agent.call("list_apps");
    },
  };

  test.each(Object.entries(ends))("%s", async (_, end) => {
    const agent = await connect();
    const helper = await helperPid();
    const batch = agent.call("run_steps", { steps: Array.from({ length: 20 }, () => step) }).then(
      (reply) => reply.text,
      (error: unknown) => String(error),
    );
    expect(await Promise.race([form.saw(sign), batch])).toMatchObject(sign);
    await end(agent, helper);
    expect(await batch).toMatch(/^cancelled:|^computer_use_unavailable:|Connection closed/);
    await until("every key and button to be up", async () => (await held()).length === 0);
    await form.sync();
  });
});
