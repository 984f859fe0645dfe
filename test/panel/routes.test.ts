// The panel as a script sees it.
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { HelperClient } from "../../server/helper/client.ts";
import { Person, startFixture, testDesktop, until } from "../rig/index.ts";
import { startPanel } from "./panel.ts";

const desktop = await testDesktop();
const person = new Person(desktop);
const [panel, form] = await Promise.all([startPanel(desktop), startFixture(desktop, "gtk3")]);
const count = { app: form.app, name: "Count", role: "button" };
const runtime = join(desktop.env.XDG_RUNTIME_DIR, "halohand");
const socket = join(runtime, `x11-${desktop.env.DISPLAY.slice(1)}.sock`);

const posts = ["stop-all", "pause", "resume", "stop", "revoke", "settings"];
const gets = ["status", "events", "calls", "apps", "readiness", "view"];

beforeEach(() => panel.configure({}));

describe("the guards", () => {
  test("it listens on loopback alone", () => {
    const port = panel.port.toString(16).toUpperCase().padStart(4, "0");
    const listening = readFileSync(`/proc/${panel.pid}/net/tcp`, "utf8").matchAll(/^ *\d+: (\w+):(\w+) \S+ 0A /gm);
    expect([...listening].filter((line) => line[2] === port).map((line) => line[1])).toEqual(["0100007F"]);
  });

  test.each([
    [401, { Authorization: "" }],
    [401, { Authorization: `Bearer ${"A".repeat(43)}` }],
    [403, { Host: "panel.example" }],
    [403, { Origin: "http://panel.example" }],
    [403, { Origin: "http://127.0.0.1" }],
    [403, { Origin: "null" }],
  ])("every route answers %i to %j, and does nothing", async (status, headers) => {
    for (const route of [...gets, ...posts]) {
      const method = gets.includes(route) ? "GET" : "POST";
      expect([route, (await panel.send(`/api/${route}`, { method, headers })).status]).toEqual([route, status]);
    }
    expect(["paused", "stopped"].filter((mark) => existsSync(join(runtime, mark)))).toEqual([]);
  });

  test("the page holds no token, is served to its own name only, and can be neither framed nor fed", async () => {
    const { status, headers, bytes } = await panel.send("/", { headers: { Authorization: "" } });
    expect([status, headers["referrer-policy"], headers["set-cookie"]]).toEqual([200, "no-referrer", undefined]);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';.*ancestors 'none'/);
    expect(bytes.toString()).not.toContain(panel.token);
    expect((await panel.send("/", { headers: { Host: `panel.example:${panel.port}` } })).status).toBe(403);
    expect((await panel.send("/halohand.js")).status).toBe(404);
  });

  test.each([
    [400, /not JSON/, "settings", "{"],
    [400, /unknown key "more"/, "settings", '{"change": "switch", "key": "enabled", "on": true, "more": 1}'],
    [400, /^provider: /, "settings", '{"change": "provider", "provider": "__proto__", "on": true}'],
    [400, /^app: /, "settings", '{"change": "add", "list": "allowedApps", "app": " "}'],
    [400, /"confirmed": true/, "settings", '{"change": "approval", "approval": "allow-all"}'],
    [413, /16384 bytes/, "settings", " ".repeat(17_000)],
    [404, /No such agent/, "stop", '{"agent": "1-1"}'],
    [404, /no such route/, "allow", "{}"],
    [405, /takes GET/, "status", "{}"],
  ])("bad input answers %i %s, and changes nothing", async (status, cause, route, body) => {
    panel.configure({ approval: "ask" });
    const before = panel.settings();
    const answer = await panel.send(`/api/${route}`, { method: "POST", body });
    expect(answer).toMatchObject({ status, json: { error: expect.stringMatching(cause) } });
    expect(panel.settings()).toBe(before);
  });
});

describe("the settings", () => {
  test("comments and a provider's overrides survive every change", async () => {
    panel.configure(`{
  // Mine.
  "enabled": true,
  "providers": { "codex": { "lookOnly": true /* for now */, "allowedApps": ["a", "b", "a"] } },
}`);
    const change = async (wanted) => (await panel.post("settings", wanted)).json;
    const codex = await panel.connect("codex");
    await change({ change: "provider", provider: "codex", on: false });
    expect((await codex.call("list_apps")).text).toMatch(/^computer_use_disabled:/);
    await change({ change: "provider", provider: "codex", on: true });
    expect((await codex.call("click", count)).text).toMatch(/^look_only:/);

    await change({ change: "remove", list: "allowedApps", app: "a", provider: "codex" });
    await change({ change: "add", list: "blockedApps", app: "c" });
    expect(await change({ change: "add", list: "blockedApps", app: "c" })).toEqual({
      enabled: true,
      providers: { codex: { lookOnly: true, allowedApps: ["b"] } },
      blockedApps: ["c"],
    });
    expect(panel.settings()).toMatch(/\/\/ Mine\.[^]*\/\* for now \*\//);
  });

  test("a broken file is reported and left alone, and a missing one is made", async () => {
    const turnOn = { change: "switch", key: "enabled", on: true };
    panel.configure('{"enabld": true}');
    expect((await panel.get("status")).settings.problem).toMatch(/:1:2: unknown key "enabld"/);
    expect(await panel.post("settings", turnOn)).toMatchObject({ status: 409, json: { code: "settings_invalid" } });
    expect(panel.settings()).toBe('{"enabld": true}');
    rmSync(panel.env.HALOHAND_SETTINGS);
    await panel.post("settings", turnOn);
    expect(JSON.parse(panel.settings())).toMatchObject({ enabled: true });
  });
});

test("the calls are the last 200 of a long log, across a rotation, newest first", async () => {
  const lines = (from, length) =>
    Array.from({ length }, (_, index) => ({ v: 1, time: "", agent: "other", tool: `t${from + index}`, outcome: "ok" }))
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join("");
  desktop.write(".local/state/halohand/audit.jsonl.1", lines(0, 9950));
  desktop.write(".local/state/halohand/audit.jsonl", `${lines(9950, 50)}{"cut sh\n`);
  const tools = (await panel.get("calls")).map(({ tool }) => tool);
  expect(tools).toEqual(Array.from({ length: 200 }, (_, index) => `t${9999 - index}`));
});

test("no route answers a card", async () => {
  panel.configure({ approval: "ask" });
  const agent = await panel.connect();
  const click = agent.call("click", count);
  await desktop.window("halohand");
  const [{ id, asking }] = (await panel.get("status")).agents;
  await panel.post("revoke", { agent: id, key: asking[0].key });
  await panel.post("resume");
  await panel.post("settings", { change: "add", list: "allowedApps", app: asking[0].key });
  await panel.post("settings", { change: "approval", approval: "allow-all", confirmed: true });
  await agent.ok("list_apps");
  expect((await panel.send(`/api/view?agent=${id}`)).status).toBe(404);
  expect(await person.cards()).toHaveLength(1);

  expect((await panel.post("stop", { agent: id })).status).toBe(200);
  expect((await click).text).toMatch(/^cancelled:/);
  await form.sync();
  expect(form.events({ event: "press" })).toEqual([]);
});

test("a stop that a suspended server cannot confirm is not reported as done", async () => {
  const agent = await panel.connect();
  const events = await panel.follow();
  await expect.poll(() => events.status?.agents.map(({ pid }) => pid)).toEqual([agent.pid]);
  process.kill(agent.pid, "SIGSTOP");
  onTestFinished(() => void process.kill(agent.pid, "SIGCONT"));
  const answer = await panel.post("stop", { agent: events.status.agents[0].id });
  expect(answer).toMatchObject({ status: 504, json: { error: expect.stringContaining("Stop all") } });
});

test("it is no agent, and holds no connection to a helper while nobody looks", async () => {
  const connections = () => {
    const unix = readFileSync(`/proc/${panel.pid}/net/unix`, "utf8");
    const files = readdirSync(`/proc/${panel.pid}/fd`).filter((fd) => Number(fd) > 2);
    const link = (fd) => {
      try {
        return readlinkSync(`/proc/${panel.pid}/fd/${fd}`);
      } catch {
        return "closed since";
      }
    };
    return files.filter((fd) => unix.includes(` ${/^socket:\[(\d+)\]/.exec(link(fd))?.[1] ?? "no socket"}\n`)).length;
  };
  await panel.connect();
  const events = await panel.follow();
  await expect.poll(connections).toBe(1);
  await expect.poll(() => events.status?.agents.length).toBe(1);
  expect((await panel.post("pause")).json).toEqual({ agents: 1 });
  await panel.post("resume");
  events.close();
  await expect.poll(connections).toBe(0);
});

test("with a page open, an idle helper leaves or retires, and each new one is found", async () => {
  const events = await panel.follow();
  const labels = () => events.status?.agents.map(({ label }) => label);
  await until("the idle helper to leave", () => !existsSync(socket), 30_000);

  const first = await panel.connect();
  await expect.poll(labels).toEqual(["Claude Code"]);
  const helper = await HelperClient.open(socket);
  await first.close();
  await expect.poll(labels).toEqual([]);
  await until("the helper to retire", async () => (await helper.request("retire", {})).retiring);
  await until("the helper to leave", () => !existsSync(socket));

  await panel.connect("codex");
  await expect.poll(labels).toEqual(["Codex"]);
});
