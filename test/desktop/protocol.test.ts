// What MCP and JSON-RPC ask of a server, from a client that writes its own lines.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { bin, openSettings, startFixture, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();
const form = await startFixture(desktop, "gtk3");
const env = { ...desktop.env, HALOHAND_SETTINGS: desktop.write("settings.json", JSON.stringify(openSettings)) };

const request = (id, method, params?) => ({ jsonrpc: "2.0", id, method, params });
const call = (id, name, args) => request(id, "tools/call", { name, arguments: args });
const cancel = (requestId) => request(undefined, "notifications/cancelled", { requestId });

async function connect(protocolVersion = "2025-03-26") {
  const server = spawn(process.execPath, [bin], { env, stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(async () => {
    server.stdin.end();
    expect(await once(server, "exit")).toEqual([0, null]);
  });
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const tell = (sent) => server.stdin.write(`${typeof sent === "string" ? sent : JSON.stringify(sent)}\r\n`);
  const next = async () => JSON.parse((await lines.next()).value);
  const ask = (sent) => (tell(sent), next());
  expect((await ask(request("probe", "server/discover"))).error.code).toBe(-32601);
  const clientInfo = { name: "claude-code", version: "1" };
  const { result } = await ask(request("first", "initialize", { protocolVersion, capabilities: {}, clientInfo }));
  tell(request(undefined, "notifications/initialized"));
  return { tell, next, ask, version: result.protocolVersion };
}

test("whatever is malformed gets its error, and the server goes on", async () => {
  const { ask, tell, version } = await connect("1999-01-01");
  expect(version).toMatch(/^202\d-/);
  tell("");
  for (const [sent, id, code] of [
    ['{"jsonrpc":"2.0","id":1,', undefined, -32700],
    [[], undefined, -32600],
    [Array(3000).fill(request(1, "ping", { a: 1 })), undefined, -32600],
    [request(null, "ping"), undefined, -32600],
    [{ id: 2, method: "ping" }, 2, -32600],
    [request("3", "tools/call", []), "3", -32600],
    [request(4, "tools/call", {}), 4, -32602],
    [call(5, "status", "{}"), 5, -32602],
  ]) {
    const answer = await ask(sent);
    expect([answer.id, answer.error.code], JSON.stringify(sent)).toEqual([id, code]);
  }
  expect(await ask(request(6, "ping"))).toEqual({ jsonrpc: "2.0", id: 6, result: {} });
});

test("a batch is answered as one, without what was cancelled", async () => {
  const { ask, version } = await connect();
  expect(version).toBe("2025-03-26");
  const waiting = call(3, "wait_for", { app: form.app, name: "Never" });
  const answers = await ask([request(1, "nothing"), request("1", "ping"), call(2, "status"), waiting, cancel(3)]);
  expect(answers).toMatchObject([{ id: 1, error: {} }, { id: "1", result: {} }, { id: 2 }]);
});

test("a cancelled call tells its progress until then and never acts, also if its id is 0", async () => {
  const { ask, tell, next } = await connect();
  const steps = [
    { tool: "wait_for", args: { app: form.app, value: "go on", timeout_ms: 50_000 } },
    { tool: "click", args: { app: form.app, name: "Count" } },
  ];
  const slow = request(0, "tools/call", { name: "run_steps", arguments: { steps }, _meta: { progressToken: 0 } });
  expect(await ask(slow)).toMatchObject({ method: "notifications/progress", params: { progressToken: 0 } });
  tell(cancel(0));
  tell(call(1, "set_value", { app: form.app, name: "Name", value: "go on", expect: { value: "never" } }));
  let answer;
  do answer = await next();
  while (answer.method);
  expect(answer.id).toBe(1);
  expect(await form.value("Name")).toBe("go on");
  expect(form.events({ event: "press" })).toEqual([]);
});
