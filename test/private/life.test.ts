// Private desktops where there is no other: how they start, what they keep out, and that they always go.
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bin, openSettings, python, testDesktop, until } from "../rig/index.ts";
import { desktopIn, desktopOf, editing, headless, holds, privateAgent, runs, variablesOf } from "./scene.ts";

// It lends its home and its runtime folder. Its variables are what must not reach an app.
const desktop = await testDesktop();
const connect = (settings = {}, env = {}) => privateAgent(desktop, { settings, env: { ...headless, ...env } });
const helperFiles = () =>
  readdirSync(join(desktop.env.XDG_RUNTIME_DIR, "halohand")).filter((name) => /^private/.test(name));
const settingsFile = (more = {}) =>
  desktop.write("private.json", JSON.stringify({ ...openSettings, desktop: "private", ...more }));

test("four agents save a file each at once, and nothing is left however each goes", { timeout: 180_000 }, async () => {
  const jobs = await Promise.all(
    [0, 1, 2, 3].map(async (number) => {
      const [agent, file] = [await connect(), desktop.write(`four/${number}.txt`, "")];
      for (const { tool, args } of editing(file, `from agent ${number}`)) await agent.ok(tool, args);
      await holds(file, `from agent ${number}`);
      return { agent, own: await desktopOf(agent) };
    }),
  );
  for (const [number, { agent }] of jobs.entries()) {
    await agent.ok("select_text", { app: "mousepad", role: "textbox", text: "agent" });
    expect((await agent.ok("list_windows")).match(/\d\.txt/g)).toEqual([`${number}.txt`]);
  }
  for (const { agent } of jobs) expect(await agent.ok("status")).toContain("control: you");

  const [closed, killed, unsupervised, both] = jobs;
  const editors = jobs.map(({ own }) => own.pidOf(/^mousepad/));
  // It has the desktop's variables, but the desktop did not start it.
  const bystander = desktop.spawn("sh", ["-c", `exec ${closed.own.shell} sh -c 'echo; exec sleep 600'`]);
  await once(bystander.stdout, "data");
  await closed.agent.close();
  await until("the desktop to go", () => !existsSync(closed.own.folder));
  expect(editors.map(runs)).toEqual([false, true, true, true]);
  expect(runs(bystander.pid)).toBe(true);
  bystander.kill();
  await closed.own.isRemoved();

  process.kill(killed.agent.pid, "SIGKILL");
  await killed.own.isRemoved();

  const supervisor = unsupervised.own.pidOf(/supervisor\.js/);
  process.kill(supervisor, "SIGKILL");
  await until("another supervisor", () =>
    unsupervised.own.processes().some(({ pid, command }) => pid !== supervisor && command.includes("supervisor.js")),
  );
  expect(await unsupervised.agent.ok("read_text", { app: "mousepad" })).toContain("from agent 2");
  process.kill(unsupervised.agent.pid, "SIGKILL");
  await unsupervised.own.isRemoved();

  process.kill(both.agent.pid, "SIGSTOP");
  for (const pid of [both.own.pidOf(/supervisor\.js/), both.agent.pid]) process.kill(pid, "SIGKILL");
  await expect.poll(both.own.processes).toEqual([]);
  // Only its folder is left, which the next desktop to start takes away once it is old enough.
  const next = await connect();
  const living = await desktopOf(next);
  for (const { folder } of [both.own, living]) if (existsSync(folder)) utimesSync(folder, 0, 0);
  // A folder of the user's whose name merely starts alike. It is also how the living desktop's path starts.
  const alike = living.folder.slice(0, -1);
  mkdirSync(alike);
  onTestFinished(() => rmSync(alike, { recursive: true, force: true }));
  utimesSync(alike, 0, 0);
  const last = await connect();
  const lastOne = await desktopOf(last);
  await both.own.isRemoved();
  expect((await desktopOf(next)).folder).toBe(living.folder);
  await Promise.all([next.close(), last.close(), living.isRemoved(), lastOne.isRemoved()]);
  expect(helperFiles()).toEqual([]);
  expect(existsSync(alike)).toBe(true);
});

test("an app gets the user's home and nothing of their session, and other users get nothing", async () => {
  const session = { WAYLAND_DISPLAY: "wayland-9", SESSION_MANAGER: "local/x", SWAYSOCK: "/x", SSH_AUTH_SOCK: "/x" };
  const agent = await connect({}, { ...session, SOME_KEY: "secret" });
  const own = await desktopOf(agent);
  await agent.ok("activate_app", { app: "mousepad" });
  const variables = variablesOf(own.pidOf(/^mousepad/));
  expect(variables).toMatchObject({ HOME: desktop.home, DISPLAY: own.display });
  expect(Object.keys(variables).filter((name) => name in session || name === "SOME_KEY")).toEqual([]);
  expect(Object.keys(variables).filter((name) => variables[name].includes(desktop.folder))).toEqual(["HOME"]);

  const fromShell = (command: string) => desktop.run("sh", ["-c", `${own.shell} ${command}`], session);
  expect(await fromShell("env")).not.toMatch(/WAYLAND_DISPLAY|SESSION_MANAGER/);
  expect(await fromShell("wmctrl -l")).toContain("Mousepad");

  const accessibility = /"unix:path=([^,"]+)/.exec(await fromShell("xprop -root AT_SPI_BUS"))?.[1];
  const reaching = (path) => `${python} -c 'import socket; socket.socket(socket.AF_UNIX).connect("${path}")'`;
  const sockets = [
    `${own.folder}/run/bus`,
    accessibility,
    join(desktop.env.XDG_RUNTIME_DIR, "halohand", helperFiles()[0]),
  ];
  // Only root can become another user. Anyone can leave the cookie out, and read the folder's mode.
  await expect(fromShell("XAUTHORITY=/dev/null xprop -root")).rejects.toThrow(/unable to open/);
  expect([await fromShell(`stat -c %a ${own.folder}`), accessibility.startsWith(own.folder)]).toEqual(["700\n", true]);
  for (const command of process.getuid() === 0 ? ["xprop -root", `ls ${own.folder}`, ...sockets.map(reaching)] : []) {
    await fromShell(command);
    const refused = fromShell(`setpriv --reuid=65534 --regid=65534 --clear-groups ${command}`);
    await expect(refused).rejects.toThrow(/unable to open|Permission denied/);
  }

  const trashed = join(own.variable("XDG_DATA_HOME"), "Trash/kept");
  await fromShell(`touch ${trashed}`);
  const manager = own.pidOf(/^openbox/);
  process.kill(manager, "SIGKILL");
  await until("another window manager", () =>
    own.processes().some((each) => /^openbox/.test(each.command) && each.pid !== manager),
  );
  await expect.poll(() => agent.ok("list_windows")).toContain("Mousepad");

  process.kill(own.pidOf(/halohand_helper --socket/), "SIGKILL");
  expect(await agent.ok("list_windows")).toContain("Mousepad");

  process.kill(own.pidOf(/^Xvfb/), "SIGKILL");
  await own.isRemoved();
  expect(existsSync(join(desktop.env.XDG_DATA_HOME, "Trash/kept"))).toBe(true);
  expect((await agent.call("list_apps")).text).toMatch(/^computer_use_unavailable: The private desktop is gone.*Xvfb/);
  expect(await agent.ok("list_apps")).not.toContain("ousepad");

  const fresh = await desktopOf(agent);
  const waiting = agent.call("wait_for", { app: "mousepad", timeout_ms: 40_000 });
  await agent.ok("list_apps");
  process.kill(fresh.pidOf(/^Xvfb/), "SIGKILL");
  expect((await waiting).text).toMatch(/^computer_use_unavailable: /);
  await fresh.isRemoved();
});

test("with nobody to ask, the settings decide, and the blocklist holds", async () => {
  const agent = await connect({ approval: "ask" });
  expect(await agent.ok("status")).toContain("card: none");
  expect((await agent.call("activate_app", { app: "mousepad" })).text).toMatch(
    /^grant_denied: .*no desktop to show them a card on.*"mousepad" to "allowedApps"/,
  );
  agent.configure({ desktop: "private" });
  expect((await agent.call("activate_app", { app: "keepassxc" })).text).toMatch(/^app_blocked: /);
  const waiting = agent.call("wait_for", { app: "nothing", timeout_ms: 40_000 });
  await agent.ok("list_apps");
  expect(await desktop.run(process.execPath, [bin, "stop"])).toContain("Stopped 1 agent.");
  const stranded = /this agent can use no app until the person connects it anew, which ends this desktop/;
  const refused = (await agent.call("activate_app", { app: "mousepad" })).text;
  const status = await agent.ok("status");
  expect(refused).toMatch(/^grant_denied: /);
  for (const text of [(await waiting).text, refused, status]) {
    expect(text).toMatch(stranded);
    expect(text).not.toContain("allowedApps");
  }
  expect((await desktopOf(agent)).processes().filter(({ command }) => /mousepad|keepass/.test(command))).toEqual([]);
});

test("a missing program is named with its package by status, doctor and setup", async () => {
  const PATH = join(desktop.folder, "few");
  mkdirSync(PATH);
  for (const name of ["dbus-daemon", "dbus-send", "xprop", "setpriv"])
    symlinkSync(`/usr/bin/${name}`, join(PATH, name));
  const fixes = /Xvfb for a private desktop[^]*(install|needed) \S*xvfb[^]*(install|needed) openbox/i;
  expect(await (await connect({}, { PATH })).ok("status")).toMatch(fixes);
  const env = { ...headless, PATH, HALOHAND_SETTINGS: settingsFile() };
  // With no installer on this PATH, setup cannot install them.
  for (const words of [["doctor"], ["setup", "--yes", "--set", "desktop=private"]]) {
    const failed = await desktop.run(process.execPath, [bin, ...words], env).catch((error) => error);
    expect(failed).toMatchObject({ code: 1, stdout: expect.stringMatching(fixes) });
  }
});

test("doctor tries one, and a call has one for as long as it runs", async () => {
  // A stop holds for the command line of the runtime folder that it was given in.
  const XDG_RUNTIME_DIR = join(desktop.folder, "unstopped");
  mkdirSync(XDG_RUNTIME_DIR, { mode: 0o700 });
  const env = { ...headless, XDG_RUNTIME_DIR, HALOHAND_SETTINGS: settingsFile() };
  expect(await desktop.run(process.execPath, [bin, "doctor"], env)).toContain("On a private desktop: Read a test");
  const file = desktop.write("called.txt", "");
  const steps = [...editing(file, "from a shell"), { tool: "read_text", args: { app: "mousepad" } }];
  await desktop.run(process.execPath, [bin, "call", "run_steps", JSON.stringify({ steps })], env);
  await holds(file, "from a shell");
  expect(readdirSync(join(XDG_RUNTIME_DIR, "halohand")).filter((name) => /^private/.test(name))).toEqual([]);
});

test("it goes when the client is killed", async () => {
  const messages = [
    {
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "x", version: "1" } },
    },
    { method: "tools/call", params: { name: "status" } },
  ].map((message, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...message })}\n`);
  const script = `require("child_process").spawn(process.execPath, [process.argv[1]], { stdio: ["pipe", 1, 2] }).stdin.write(process.argv[2])`;
  const env = { ...headless, HALOHAND_SETTINGS: settingsFile() };
  const client = desktop.spawn(process.execPath, ["-e", script, bin, messages.join("")], env);
  onTestFinished(() => void client.kill());
  let said = "";
  client.stdout.on("data", (chunk) => (said += chunk));
  await until("the status", () => said.includes("COMMAND"), 50_000);
  client.kill("SIGKILL");
  await desktopIn(said.replaceAll("COMMAND", "COMMAND\n")).isRemoved();
});
