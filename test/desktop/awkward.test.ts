// Awkward screens, windows and moments, from a client's call to the app's own log.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import {
  Agent,
  decodeImage,
  id,
  launch,
  magenta,
  Person,
  python,
  snapshotId,
  startFixture,
  testDesktop,
} from "../rig/index.ts";

const desktop = await testDesktop({ size: "3840x2160" });
const person = new Person(desktop);
const agent = await Agent.connect(desktop, { settings: { allowTerminals: true } });
afterAll(() => agent.close());
await agent.ok("list_apps");

async function open(toolkit, options?) {
  const form = await startFixture(desktop, toolkit, options);
  onTestFinished(() => form.close());
  const act = (tool, args = {}) => agent.ok(tool, { app: form.app, ...args });
  await act("wait_for", { name: "Count" });
  return Object.assign(form, { act });
}

async function screenshot(args) {
  const { text, images } = await agent.call("screenshot", args);
  expect(images, text).toHaveLength(1);
  return { ...decodeImage(images[0].data), bytes: images[0].data.length, snapshot_id: snapshotId(text) };
}

test.each([
  ["a scaled 4K window", { GDK_SCALE: "2" }, { action: "maximize" }, false],
  ["a window whose controls are off the screen", {}, { action: "move", bounds: { x: 3780, y: 2000 } }, true],
])("%s is clicked by element and by pixel, in an image within the limits", async (_, env, placing, restore_window) => {
  const form = await open("gtk3", { env });
  await form.act("manage_window", placing);
  const { width, height, bytes, find, snapshot_id } = await screenshot({ app: form.app });
  expect(Math.max(width, height)).toBeLessThanOrEqual(1568);
  expect(bytes).toBeLessThan(1e6);
  const mark = find(magenta);
  await agent.ok("click", {
    snapshot_id,
    restore_window,
    x: mark.x + (mark.width >> 1),
    y: mark.y + (mark.height >> 1),
  });
  await form.saw({ event: "click", onMark: true });
  await form.act("manage_window", placing);
  // No accessibility action takes a modifier, so this one has to find the button's place.
  expect(await form.act("click", { name: "Count", modifiers: ["Shift"], restore_window })).toMatch(/^\w+ via input/);
  await form.saw({ event: "press", name: "Count" });
});

test.each(["gtk3", "qt5", "web"])("an open drop-down of %s is in the tree and in the image", async (toolkit) => {
  const form = await open(toolkit);
  expect(await form.act("get_app_state")).not.toContain('"Blue"');
  const { x, y, width, height } = await form.bounds("Colour");
  const below = async () => {
    const { at } = await screenshot({ app: form.app, region: { x, y: y + height + 4, width, height: 30 } });
    return Array.from({ length: 60 * 30 }, (_, index) => at({ x: index % 60, y: Math.floor(index / 60) }));
  };
  const closed = await below();
  await form.act("click", { name: "Colour", role: "combobox" });
  await expect.poll(() => form.act("get_app_state")).toContain('"Blue"');
  expect(await below()).not.toEqual(closed);
  await agent.ok("click", { element: id(await form.act("get_app_state"), /"Blue"/) });
  await form.holds("Colour", "Blue");
});

test("a menu or a drop-down that does not open is not said to lack the item", async () => {
  let said = "";
  desktop.spawn(python, [join(import.meta.dirname, "stuck.py")]).stdout.on("data", (chunk) => (said += String(chunk)));
  const { id: window } = await desktop.window("stuck");
  onTestFinished(async () => void (await agent.ok("manage_window", { window, action: "close" })));
  await agent.ok("wait_for", { window, name: "Menu" });
  const unopened = /^element_not_clickable: .* did not open.*\ndelivery: maybe$/s;
  expect((await agent.call("select_menu", { window, path: ["Menu", "Save"] })).text).toMatch(unopened);
  expect(said).toBe("clicked\n");
  expect((await agent.call("set_value", { window, role: "combobox", value: "Blue" })).text).toMatch(unopened);
});

test("a web field that changes its name or its role as it takes the focus still gets its text", async () => {
  const fields = {
    Search: `<input placeholder="Search" onfocus="placeholder = ''">`,
    Email: `<label>Email <span id="hint" hidden>is never shared</span><input onfocus="hint.hidden = false"></label>`,
    City: `<input aria-label="City" onfocus="role = 'combobox'">`,
  };
  const report = `oninput = () => (document.title = [...document.querySelectorAll("input")].map((it) => it.value))`;
  const page = desktop.write(
    "focus.html",
    `<title>Fields</title>${Object.values(fields).join("")}<script>${report}</script>`,
  );
  const { app, close } = await launch(desktop, "chromium", [page], { title: /Fields/ });
  onTestFinished(close);
  await agent.ok("wait_for", { app, name: "City", timeout_ms: 45_000 });
  for (const name of Object.keys(fields)) await agent.ok("type_text", { app, name, role: "textbox", text: name });
  await desktop.window(/^Search,Email,City/);
});

test.each(["chromium", "firefox"] as const)("a rich editor in %s reads as its text, and is set", async (browser) => {
  const inside = `<p>One <b>bold</b> <a href="#">link</a>.</p><p><br></p><div>Two<br>Three</div>
    <p><input type="password" value="secret">Four</p>`;
  const editors = `<div contenteditable role="textbox" aria-label="Named">${inside}</div>
    <div contenteditable aria-label="Bare" oninput="document.title = innerText">${inside}</div>`;
  const page = desktop.write("rich.html", `<title>Rich</title>${editors}`);
  const { app, close } = await launch(desktop, browser, [page], { title: /Rich/ });
  onTestFinished(close);
  await agent.ok("wait_for", { app, name: "Bare", timeout_ms: 45_000 });
  const text = JSON.stringify("One bold link.\n\nTwo\nThree\nFour");
  for (const name of ["Named", "Bare"]) {
    expect(await agent.ok("get_app_state", { app })).toContain(`textbox "${name}" = ${text}`);
    expect(await agent.ok("read_text", { app, name })).toContain(text);
    expect(await agent.ok("set_value", { app, name, value: "Anew" })).toMatch(/^verified/);
  }
  await desktop.window(/^Anew/);
});

test("text for a long rich editor that nobody has been in goes to its end", async () => {
  const editor = `<div contenteditable role="textbox" aria-label="Long" style="height: 200px; overflow: auto"
    oninput="document.title = lastChild.innerText">${"<p>A line of some length.</p>".repeat(600)}<p>Last</p></div>`;
  const page = desktop.write("long.html", `<title>Long</title>${editor}`);
  const { app, close } = await launch(desktop, "chromium", [page], { title: /Long/ });
  onTestFinished(close);
  await agent.ok("wait_for", { app, name: "Long", role: "textbox", timeout_ms: 45_000 });
  await agent.ok("type_text", { app, name: "Long", role: "textbox", text: "ly" });
  await desktop.window(/^Lastly/);
  expect(await agent.ok("read_text", { app, name: "Long", role: "textbox" })).toContain('length.\\nLastly"');
});

test("typing that loses the focus says how far it got", async () => {
  const theirs = await open("gtk3");
  const form = await open("qt5");
  const run = { app: form.app, name: "Notes", text: "x".repeat(8000), keystrokes: true, restore_window: true };
  const typing = agent.call("type_text", run);
  await form.saw({ event: "key", key: "x" });
  await person.activate(theirs.window);
  const reply = (await typing).text;
  expect(reply).toMatch(/^window_not_focused: .*after \d+ of 8000.*\ndelivery: maybe$/s);
  await form.holds("Notes", "x".repeat(Number(/after (\d+)/.exec(reply)[1])));
  await theirs.sync();
  expect(theirs.events({ event: "key" })).toEqual([]);
});

test("an xterm with no pid and a title in compound text is listed, seen and typed into", async () => {
  const file = join(desktop.home, "typed");
  const xterm = await launch(desktop, "xterm", ["-bg", "magenta", "-T", "Plain", "-e", "sh", "-c", `cat >${file}`]);
  onTestFinished(() => xterm.close());
  const xprop = (...args) => desktop.run("xprop", ["-id", String(xterm.window), ...args], { LC_ALL: "C.UTF-8" });
  for (const name of ["_NET_WM_PID", "_NET_WM_NAME"]) await xprop("-remove", name);
  await xprop("-f", "WM_NAME", "8t", "-set", "WM_NAME", "Мир 日本 ñ 한 ☃");
  expect(await xprop("WM_NAME")).toContain("COMPOUND_TEXT");

  expect(await agent.ok("list_apps")).toContain("xterm");
  expect(await agent.ok("list_windows", { app: "xterm" })).toContain('"Мир 日本 ñ 한 ☃"');
  expect((await screenshot({ app: "xterm" })).find(magenta)).toBeDefined();
  await agent.ok("type_text", { app: "xterm", text: "Añb" });
  await agent.ok("press_key", { app: "xterm", key: "Return" });
  await expect.poll(() => existsSync(file) && readFileSync(file, "utf8")).toBe("Añb\n");
});

test("a double click opens a row whose name can be edited, and starts no editor", async () => {
  const child = desktop.spawn(python, ["-B", join(import.meta.dirname, "editable_rows.py")]);
  onTestFinished(() => void child.kill());
  let log = "";
  child.stdout.on("data", (text) => (log += text));
  const { id: window } = await desktop.window("Editable rows");
  await agent.ok("wait_for", { window, name: "Tea", role: "row" });
  await agent.ok("click", { window, name: "Tea", role: "row", count: 2 });
  await expect.poll(() => log).toBe("activated\n");
});
