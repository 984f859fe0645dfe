// From a GNOME that has never seen halohand, through its set-up, to its removal. Each case goes on from the last.
import { existsSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { Caller, click, fails } from "../conformance/caller.ts";
import { bin, python, until } from "../rig/index.ts";
import { extensionSocket, gnome, inShell, logIn } from "./gnome.ts";
import { listens } from "./listens.ts";
import { waylandStage } from "./stage.ts";

gnome.isSetUp = false;
const setup = { width: 1280, height: 800, scale: 1, layout: "us" };
const stage = await waylandStage(setup);
const { desktop, person } = stage;
const token = `${desktop.env.XDG_STATE_HOME}/halohand/portal-gnome.token`;
const extension = `${desktop.env.XDG_DATA_HOME}/gnome-shell/extensions/halohand@halohand`;

const missing = async (caller: Caller) => (await caller.request("status", {})).missing ?? [];
const titles = async () => (await desktop.windows()).map(({ title }) => title);

/** Answers the portal's dialog by these keys. */
async function permit(caller: Caller, ...keys: string[]) {
  const permitting = caller.request("permit", {}, { timeoutMs: 80_000 });
  await person.activate((await desktop.window("Remote Desktop")).id);
  await person.press(...keys);
  await permitting;
}

async function typeIntoForm(text: string) {
  const caller = await Caller.visit(stage);
  const form = await stage.form("gtk3", { title: text });
  const window = await caller.window(text);
  const outcome = window.act([click(await form.middle("Name")), { do: "type", text }], {}, { timeoutMs: 60_000 });
  return { caller, form, outcome };
}

test("at first both needs are named, and a call is refused with the fix and raises no prompt", async () => {
  const caller = await Caller.visit(stage);
  expect(await missing(caller)).toEqual([
    { what: expect.stringContaining("extension"), fix: expect.stringContaining("halohand setup") },
    { what: expect.stringContaining("Remote Desktop"), fix: expect.stringContaining("halohand setup") },
  ]);
  const refusal = { code: "permission_denied", message: expect.stringContaining("halohand setup") };
  await expect(caller.request("windows", {})).rejects.toMatchObject(refusal);
  expect(await titles()).toEqual([]);
});

test("a refusal in the portal's dialog is not remembered as consent", async () => {
  const caller = await Caller.visit(stage);
  await permit(caller, "Escape");
  expect((await missing(caller)).map(({ what }) => what)).toContainEqual(expect.stringContaining("Remote Desktop"));
});

test("permit installs the extension and keeps the consent for the user alone, which leaves a new login", async () => {
  const caller = await Caller.visit(stage);
  await permit(caller, "alt+i", "alt+s");
  expect(statSync(token).mode & 0o777).toBe(0o600);
  expect(await missing(caller)).toEqual([{ what: expect.any(String), fix: expect.stringMatching(/^It is.*log out/) }]);
});

test("after that login, input needs no further consent", async () => {
  const onlooker = await stage.connect();
  await inShell(desktop, "setTimeout(() => global.context.terminate(), 100);");
  await until("the helper to leave", () => onlooker.closed);
  await until("the Shell to leave", () => !existsSync(`${desktop.env.XDG_RUNTIME_DIR}/wayland-0`));
  await logIn(desktop, setup);
  await until("the extension", () => listens(extensionSocket(desktop)));

  // With no helper connected, the extension answers a process of the user's unless it has mounts of its own.
  const hello = `import socket, struct
link, text = socket.socket(socket.AF_UNIX), b'{"id":1,"op":"hello"}'
link.connect("${extensionSocket(desktop)}")
try:
    link.sendall(struct.pack(">II", len(text), 0) + text)
    print(len(link.recv(999)) > 0)
except ConnectionError:
    print(False)`;
  expect(await desktop.run("unshare", ["--mount", "--propagation=unchanged", python, "-c", hello])).toBe("False\n");
  expect(await desktop.run(python, ["-c", hello])).toBe("True\n");

  const { caller, form, outcome } = await typeIntoForm("remembered");
  await outcome;
  await form.holds("Name", "remembered");
  expect(await missing(caller)).toEqual([]);
  expect(await titles()).toEqual(["remembered"]);
  await form.close();
});

test("a token that the portal would not accept refuses input, and raises no prompt", async () => {
  await until("the session to end", () => inShell(desktop, "return !Main.panel.statusArea.screenSharing.visible;"));
  const store = "org.freedesktop.impl.portal.PermissionStore";
  const call = ["call", "--session", "-d", store, "-o", `/${store.replaceAll(".", "/")}`, "-m"];
  await desktop.run("gdbus", [...call, `${store}.DeletePermission`, "remote-desktop", readFileSync(token, "utf8"), ""]);
  const { caller, form, outcome } = await typeIntoForm("withdrawn");
  await fails(outcome, "permission_denied", "none");
  expect(await form.value("Name")).toBe("");
  expect(await titles()).toEqual(["withdrawn"]);
  expect(await missing(caller)).toMatchObject([{ what: expect.stringContaining("Remote Desktop") }]);
  await form.close();
});

test("the portal's prompt counts as the Shell's, which is blocked", async () => {
  const caller = await Caller.visit(stage);
  const permitting = caller.request("permit", {}, { timeoutMs: 80_000 });
  const prompt = await caller.window("Remote Desktop");
  const { processes } = await caller.request("windows", {});
  expect(processes.find(({ pid }) => pid === prompt.scope.pid)?.executable).toBe("/usr/bin/gnome-shell");
  await person.activate(prompt.scope.window);
  await person.press("alt+i", "alt+s");
  await permitting;
  expect(await missing(caller)).toEqual([]);
});

test("setup --remove takes the extension and the consent away", async () => {
  expect(await desktop.run(process.execPath, [bin, "setup", "--remove", "--yes"])).toContain("extension: removed");
  expect([token, extension].filter(existsSync)).toEqual([]);
  await until("the extension to stop", () => !existsSync(extensionSocket(desktop)));
  expect(await missing(await Caller.visit(stage))).toHaveLength(2);
});
