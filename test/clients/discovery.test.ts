// A server whose client has stripped the desktop's variables, and servers that start together.
import { mkdirSync, readdirSync, readFileSync, rmSync, watch } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runtimeFolder } from "../../server/files.ts";
import { Agent, bin, openSettings, startFixture, testDesktop, until } from "../rig/index.ts";
import { serverAlone } from "./apart.ts";

const [desktop, another] = await Promise.all([testDesktop(), testDesktop()]);
const { app } = await startFixture(desktop, "gtk3");
const { HOME, PATH, DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = desktop.env;
const reach = { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR };

// Only the session's environment leads to these settings.
const session = { ...desktop.env, XDG_CONFIG_HOME: join(HOME, "elsewhere") };
const settings = desktop.write("elsewhere/halohand/settings.json", JSON.stringify(openSettings));

async function connect(options?) {
  const agent = await Agent.connect(desktop, options);
  onTestFinished(() => agent.close());
  return agent;
}

/** The helper is then one outside the namespace, which knows the apps' processes. */
async function holdControl() {
  await (await connect()).ok("click", { app, name: "Count" });
}

test.each([
  ["this user's one desktop", { HOME, PATH }, { sessions: [session, { ...session, DISPLAY: `${DISPLAY}.0` }] }],
  ["its client's desktop among several", { HOME }, { sessions: [another.env], client: session }],
  ["the rest of a desktop that DISPLAY names", { HOME, DISPLAY }, { sessions: [another.env, session] }],
  ["the desktop of the bus that was passed", { HOME, DBUS_SESSION_BUS_ADDRESS }, { sessions: [session, another.env] }],
  [
    "the desktop that lives, past a stale terminal and a forwarded display",
    {},
    { sessions: [{ DISPLAY: "localhost:10.0" }, session], client: { ...another.env, DISPLAY: ":65000" } },
  ],
])("a stripped server finds %s, with its helper and its settings", async (_, env, company) => {
  await holdControl();
  const call = await serverAlone(env, company);
  expect(await call("status")).toContain('control: "Claude Code"');
  expect(await call("get_app_state", { app })).toContain('button "Count"');
});

test("it heeds the same pause, and the apps that it launches get the variables", async () => {
  await (await connect()).ok("list_apps");
  const call = await serverAlone({ HOME, PATH }, { sessions: [session] });
  await desktop.run(process.execPath, [bin, "pause"]);
  expect(await call("get_app_state", { app })).toMatch(/^paused:/);
  await desktop.run(process.execPath, [bin, "resume"]);
  expect(await call("activate_app", { app: "mousepad", background: true })).toMatch(/^verified/);
  const { pid } = await desktop.window(/Mousepad/);
  expect(readFileSync(`/proc/${pid}/environ`, "utf8").split("\0")).toEqual(
    expect.arrayContaining(Object.entries(reach).map((pair) => pair.join("="))),
  );
});

test("between two desktops it does not guess, and says what to pass for each", async () => {
  const call = await serverAlone({ HOME, HALOHAND_SETTINGS: settings }, { sessions: [session, another.env] });
  const text = await call("list_apps");
  expect(text).toMatch(/^computer_use_unavailable: .*this user has 2/);
  for (const { env } of [desktop, another]) {
    expect(text).toContain(
      Object.keys(reach)
        .map((name) => `${name}=${env[name]}`)
        .join(" "),
    );
  }
});

test("with a cold cache and a runtime folder too long for a socket, servers share one build and one helper", async () => {
  const env = {
    XDG_RUNTIME_DIR: join(desktop.folder, "long".repeat(30)),
    XDG_CACHE_HOME: join(desktop.folder, "cold"),
  };
  const cache = join(env.XDG_CACHE_HOME, "halohand");
  for (const folder of [env.XDG_RUNTIME_DIR, cache]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const drafts = new Set();
  const watcher = watch(cache, (_, name) => name?.includes(".draft-") && drafts.add(name));
  onTestFinished(() => {
    watcher.close();
    rmSync(runtimeFolder(env), { recursive: true });
  });

  const own = await startFixture(another, "gtk3");
  const agents = await Promise.all([1, 2, 3].map(() => Agent.connect(another, { env })));
  onTestFinished(async () => void (await Promise.all(agents.map((agent) => agent.close()))));
  const states = await Promise.all(agents.map((agent) => agent.ok("get_app_state", { app: own.app })));
  for (const state of states) expect(state).toContain('button "Count"');
  await until("the build to be seen", () => drafts.size > 0);
  expect([drafts.size, readdirSync(cache).length]).toEqual([1, 1]);

  await agents[0].ok("click", { app: own.app, name: "Count" });
  for (const agent of agents.slice(1)) expect(await agent.ok("status")).toContain('control: "Claude Code"');
});
