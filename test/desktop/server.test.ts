// Bad input, the settings file and the helper's life, as a client meets them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { serverAlone } from "../clients/apart.ts";
import { Agent, bin, decodeImage, id, magenta, snapshotId, startFixture, testDesktop, until } from "../rig/index.ts";

const desktop = await testDesktop();
const form = await startFixture(desktop, "gtk3");
const { app } = form;

async function connect(options, on = desktop) {
  const agent = await Agent.connect(on, options);
  onTestFinished(() => agent.close());
  return agent;
}

/** Its output, then its exit code. */
const halohand = (args, env) =>
  desktop.run("sh", ["-c", '"$@" 2>&1; echo "exit $?"', "sh", process.execPath, bin, ...args], env);

function helpers() {
  const command = (pid) => (existsSync(`/proc/${pid}/cmdline`) ? readFileSync(`/proc/${pid}/cmdline`, "utf8") : "");
  return readdirSync("/proc").filter(
    (pid) => /^\d+$/.test(pid) && command(pid).includes(`--socket\0${desktop.env.XDG_RUNTIME_DIR}`),
  );
}

test("two servers that start at once on a cold cache share one helper, which is replaced when it dies", async () => {
  const agents = await Promise.all([connect(), connect({ name: "codex-mcp-client" })]);
  const [state] = await Promise.all(agents.map((agent) => agent.ok("get_app_state", { app })));
  await until("one helper", () => helpers().length === 1);
  expect(readdirSync(join(desktop.env.XDG_CACHE_HOME, "halohand"))).toHaveLength(1);

  const [first] = helpers();
  process.kill(Number(first), "SIGKILL");
  await until("it to die", () => !helpers().includes(first));
  expect((await agents[0].call("click", { element: id(state, /button "Count"/) })).text).toMatch(/^element_not_found:/);
  await agents[1].ok("status");
  await agents[0].ok("click", { app, name: "Count" });
  await form.saw({ event: "press", name: "Count" });
  expect(form.events({ event: "press" })).toHaveLength(1);
});

test("bad input gets its code and the next step, and nothing is sent", async () => {
  const agent = await connect();
  await form.forget();
  const step = { tool: "click", args: { app, name: "Count" } };
  for (const [tool, args, answer] of [
    ["get_app_state", { app: "No such app" }, /^app_not_found: .*list_apps/],
    ["activate_app", { app: "No such app" }, /^app_not_found: /],
    ["activate_app", { app: "mousepad", file: "/no/such/file" }, /^invalid_argument: There is no file/],
    ["get_app_state", { app, window: 1 }, /^window_not_found: .*list_windows/],
    ["get_app_state", {}, /^invalid_argument: .*names no app/],
    ["click", { element: 999_999 }, /^element_not_found: .*get_app_state.*\ndelivery: none$/],
    ["click", { app, name: "Nothing so named" }, /^element_not_found: /],
    ["click", { app }, /^invalid_argument: click needs a target/],
    ["click", { app, name: "Count", element: 1 }, /^invalid_argument: Give one target/],
    ["click", { app, name: "Count", count: 4 }, /^invalid_argument: count: .*3/],
    ["click", { app, name: "Count", buton: "left" }, /^invalid_argument: unknown key "buton"/],
    ["click", { app, role: "knob" }, /^invalid_argument: "knob" is not a role.*slider/],
    ["click", { app, name: "Count", expect: { element: 999_999, value: "x" } }, /^element_not_found: /],
    ["click", { snapshot_id: "old", x: 1, y: 1 }, /^window_stale: .*new screenshot/],
    ["set_value", { app, name: "Name", value: 5 }, /^invalid_argument: value: expected string/],
    ["set_value", { app, name: "Count", value: "x" }, /^value_not_settable: /],
    ["type_text", { app, text: "é".repeat(2 ** 19 + 1) }, /^invalid_argument: .*1 MiB/],
    ["type_text", { app, text: "x".repeat(8001), keystrokes: true }, /^invalid_argument: .*8,000/],
    ["press_key", { app, key: "Ctrl+Whatever" }, /^invalid_argument: "Whatever" is not a key/],
    ["wait_for", { app, timeout_ms: 60_001 }, /^invalid_argument: .*60 s/],
    ["wait_for", { app: "No such app", name: "Saving", gone: true }, /^app_not_found: /],
    ["wait_for", { element: 999_999, gone: true }, /^element_not_found: /],
    ["click", { app, name: " " }, /^invalid_argument: name: it is blank/],
    ["read_text", { app, name: "Notes", offset: 5000 }, /^invalid_argument: The offset is past the end/],
    ["run_steps", { steps: Array(21).fill(step) }, /^batch_too_large: .*20/],
    ["run_steps", { steps: [step, { tool: "run_steps" }] }, /^invalid_argument: Step 2/],
    [
      "run_steps",
      { steps: [step, { tool: "click", args: { app } }] },
      /^invalid_argument: Step 2.*1\. click: not_executed/s,
    ],
    ["computer", { action: "screenshot" }, /^computer_use_disabled: screenTool is off/],
  ]) {
    expect(await agent.call(tool, args)).toMatchObject({ isError: true, text: expect.stringMatching(answer) });
  }
  await expect(agent.call("teleport")).rejects.toThrow(/-32602.*invalid_argument: There is no tool "teleport".*click/);
  await form.sync();
  expect(form.log).toEqual([]);
  expect(await agent.ok("get_app_state", { app, window: null, screenshot: null })).toContain('button "Count"');
});

test("a batch stops at its first failure, and still shows what changed", async () => {
  const agent = await connect();
  const set = (name, value) => ({ tool: "set_value", args: { name, value } });
  const { text } = await agent.call("run_steps", {
    app,
    steps: [set("Name", "first"), set("Missing", "x"), set("Name", "third")],
  });
  expect(text).toMatch(
    /^element_not_found: .*\n1\. set_value: verified.*\n2\. set_value: element_not_found.*\n3\. set_value: not_executed\n~ .*"first".*\ndelivery: performed$/s,
  );
  expect(await form.value("Name")).toBe("first");
});

test("what a batch reads leaves room for its verdicts and its diff", async () => {
  const agent = await connect();
  await form.set("Notes", "word ".repeat(20_000));
  const read = { tool: "read_text", args: { name: "Notes" } };
  const steps = [read, read, read, { tool: "set_value", args: { name: "Name", value: "after" } }];
  const text = await agent.ok("run_steps", { app, steps });
  expect(text.length).toBeLessThanOrEqual(20_000);
  expect(text).toMatch(/go on with offset.*\n4\. set_value: verified.*\n~ .*"after"/s);
  await form.set("Notes", "");
});

test("an expect on another element does not hide a value that the field refused", async () => {
  const agent = await connect();
  const args = { app, name: "Digits", value: "abc", expect: { name: "Subscribe", value: "false" } };
  expect((await agent.call("set_value", args)).text).toMatch(/^expectation_not_met: Expected "abc"/);
});

test("an edit of the settings takes effect at once, on a running call too", async () => {
  const agent = await connect({ settings: { enabled: false } });
  let changes = 0;
  agent.client.setNotificationHandler(ToolListChangedNotificationSchema, () => void changes++);
  expect((await agent.client.listTools()).tools).toHaveLength(1);
  agent.configure({});
  await until("the list to change", () => changes === 1);
  expect((await agent.client.listTools()).tools).toHaveLength(22);
  const waiting = agent.call("wait_for", { app, name: "Never there", timeout_ms: 50_000 });
  await agent.ok("list_apps");
  agent.configure({ providers: { codex: true } });
  expect((await waiting).text).toMatch(/^computer_use_disabled:/);
});

test("screenshots follow their settings, zoom at full resolution, and can be saved", async () => {
  const agent = await connect({ settings: { maxImageSize: 300 } });
  expect((await agent.call("get_app_state", { app })).images).toEqual([]);
  const small = await agent.call("screenshot", { app });
  const image = decodeImage(small.images[0].data);
  expect(Math.max(image.width, image.height)).toBe(300);
  const { x, y } = image.find(magenta);
  const zoomed = await agent.call("screenshot", {
    snapshot_id: snapshotId(small.text),
    region: { x: x - 10, y: y - 10, width: 30, height: 30 },
  });
  const mark = decodeImage(zoomed.images[0].data).find(magenta);
  expect(mark.width).toBeGreaterThanOrEqual(28);
  await agent.ok("click", { snapshot_id: snapshotId(zoomed.text), x: mark.x + 15, y: mark.y + 15 });
  await form.saw({ event: "click", onMark: true });

  const [path] = (await agent.ok("screenshot", { app, format: "path" })).split("\n");
  expect(path).toMatch(/\.png$/);
  expect(decodeImage(readFileSync(path)).find(magenta)).toMatchObject({ width: 30, height: 30 });
  agent.configure({ screenshots: "always" });
  expect((await agent.call("click", { app, name: "Count" })).images).toHaveLength(1);
  agent.configure({ screenshots: "never" });
  expect((await agent.call("get_app_state", { app, screenshot: true })).images).toEqual([]);
  expect((await agent.call("screenshot", { app })).text).toMatch(/^unsupported_capability:.*never/);
});

test("a stopped app fails alone, and is never verified", async () => {
  const agent = await connect();
  const stopped = await startFixture(desktop, "qt5");
  const count = id(await agent.ok("get_app_state", { app: stopped.app }), /button "Count"/);
  process.kill(stopped.pid, "SIGSTOP");
  const replies = await Promise.all([
    agent.call("get_app_state", { app: stopped.app }),
    agent.call("click", { element: count }),
    agent.call("find", { app, name: "No such thing" }),
  ]);
  expect(replies.map(({ text }) => text.split(/[: ]/)[0])).toEqual(["action_timeout", "action_timeout", "Nothing"]);
  process.kill(stopped.pid, "SIGCONT");
  await agent.ok("get_app_state", { app: stopped.app });
  await stopped.sync();
  expect(stopped.events({ event: "press" })).toEqual([]);
  await stopped.close();
});

test("with no display, or one that is not there, the server stays up and says what to pass", async () => {
  const { DISPLAY, ...env } = desktop.env;
  const blind = await serverAlone({ ...env, HALOHAND_SETTINGS: (await connect()).settingsPath });
  expect(await blind("list_apps")).toMatch(/^computer_use_unavailable: Neither DISPLAY .* Pass DISPLAY/);
  expect(await blind("status")).toContain("computer_use_unavailable");
  const shutOut = await connect({ env: { DISPLAY, XAUTHORITY: "/dev/null", XDG_RUNTIME_DIR: desktop.home } });
  expect((await shutOut.call("list_apps")).text).toMatch(
    /^computer_use_unavailable: The helper did not start: .*display/i,
  );
});

test("`halohand call` acts by name, and `doctor` names each fix", async () => {
  const { env } = await connect();
  const args = JSON.stringify({ app, name: "Name", value: "from a shell" });
  expect(await halohand(["call", "set_value", args], env)).toMatch(/^verified.*exit 0\n$/s);
  expect(await form.value("Name")).toBe("from a shell");
  expect(await halohand(["call", "click", "{oops"], env)).toMatch(
    /^invalid_argument: The arguments are not JSON.*exit 1/s,
  );
  expect(await halohand(["dance"], env)).toMatch(/no command "dance".*exit 2/s);

  expect(await halohand(["doctor"], env)).toMatch(/^((ok|note| ) .*\n)+exit 0\n$/);
  const report = await halohand(["doctor", "--json"], {
    ...env,
    DISPLAY: "",
    HALOHAND_SETTINGS: join(desktop.home, "none.json"),
  });
  const { requirements } = JSON.parse(report.replace(/exit 1\n$/, ""));
  expect(requirements.filter(({ met }) => !met).map(({ fix }) => fix)).toEqual([
    expect.stringContaining("DISPLAY"),
    expect.stringContaining("none.json"),
  ]);
});
