import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Agent, id, launch, Person, startFixture, testDesktop, until } from "../rig/index.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());

async function open(name, args = []) {
  const app = await launch(desktop, name, args);
  onTestFinished(() => app.close());
  return (tool, more = {}) => agent.ok(tool, { app: app.app, ...more });
}

const saved = (path, holds) =>
  until(
    `${path} to be saved`,
    () => existsSync(path) && holds(readFileSync(path, "utf8")) && readFileSync(path, "utf8"),
  );

test.each([
  ["mousepad", "Name"],
  ["featherpad", "File name"],
])("%s saves typed text under a new name", async (editor, field) => {
  const act = await open(editor);
  await act("wait_for", { role: "textbox", timeout_ms: 45_000 });
  const text = "Crème brûlée\n日本語のテキスト 👍🏽\n";
  const path = join(desktop.home, `${editor} é.txt`);
  expect(await act("type_text", { text })).toMatch(/^verified/);
  expect(await act("select_menu", { path: ["File", "Save As"] })).toMatch(/^\+ \[\d+\] dialog "Save As/im);
  await act("set_value", { name: field, role: "textbox", value: path });
  await act("click", { name: "Save", role: "button" });
  expect(await saved(path, Boolean)).toBe(text);
});

test.each([
  ["galculator", "*"],
  ["gnome-calculator", "×"],
])("%s multiplies in one call", async (calculator, times) => {
  const act = await open(calculator);
  // A window is there a moment before its controls are.
  await act("wait_for", { name: "=", role: "button", timeout_ms: 45_000 });
  const steps = ["1", "2", times, "3", "4", "="].map((name) => ({ tool: "click", args: { name, role: "button" } }));
  expect(await act("run_steps", { steps })).toMatch(/^[~+] .*"408"/m);
  // What the app itself copies is its own word on the result.
  await desktop.run("xdotool", ["key", "ctrl+a", "ctrl+c"]);
  await until("the result on the clipboard", async () => {
    return (await desktop.run("xclip", ["-o", "-selection", "clipboard"]).catch(() => "")).trim() === "408";
  });
  await desktop.run("sh", ["-c", "xclip -selection clipboard </dev/null >/dev/null 2>&1"]);
});

test.each(["mousepad", "featherpad"])("no way through %s's menu pastes the person's clipboard", async (editor) => {
  const path = desktop.write(`${editor}-paste.txt`, "own");
  const app = await launch(desktop, editor, [path]);
  onTestFinished(() => app.close());
  const call = (tool, args) => agent.call(tool, { app: app.app, ...args });
  await desktop.run("sh", ["-c", "printf private | xclip -selection clipboard >/dev/null 2>&1"]);
  await call("wait_for", { value: "own", timeout_ms: 45_000 });
  const element = id((await call("get_app_state")).text, /textbox = "own"/);
  await call("select_text", { text: "own" });
  await call("press_key", { key: "Ctrl+C" });
  await call("press_key", { key: "End" });
  expect((await call("click", { element, button: "right" })).text).toMatch(/^\+.*menuitem "Paste"/m);
  expect((await call("press_key", { key: "p" })).text).toMatch(/^action_not_supported:/);
  await call("select_menu", { path: ["Paste"] });
  await call("press_key", { key: "Ctrl+S" });
  expect(await saved(path, (text) => text.length > 4)).toMatch(/^ownown\n?$/);
  expect(await desktop.run("xclip", ["-o", "-selection", "clipboard"])).toBe("private");
});

test("Writer replaces one word in the middle of a long document, and makes it bold", async () => {
  const paragraph = (n) =>
    `<text:p>Paragraph ${n} is about ${n === 300 ? "the aardvark" : "nothing"} and goes on.</text:p>`;
  const path = desktop.write(
    "long.fodt",
    `<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text>${Array.from({ length: 600 }, (_, n) => paragraph(n + 1)).join("")}</office:text></office:body></office:document>`,
  );
  const act = await open("writer", [path]);
  await act("wait_for", { value: "Paragraph 1 is", timeout_ms: 45_000 });
  expect(await act("find", { text: "aardvark" })).toContain("Paragraph 300 is about the aardvark");
  const reply = await act("run_steps", {
    steps: [
      { tool: "select_text", args: { text: "aardvark" } },
      { tool: "type_text", args: { text: "pangolin" } },
      { tool: "select_text", args: { text: "pangolin" } },
      { tool: "press_key", args: { key: "CmdOrCtrl+B" } },
      { tool: "select_text", args: { text: "pangolin" } },
      { tool: "press_key", args: { key: "CmdOrCtrl+S" } },
    ],
  });
  expect(reply).toMatch(/^5\. select_text: verified.*bold/m);
  const xml = await saved(path, (text) => text.includes("pangolin") && text.includes("</office:document>"));
  const [, style] =
    /Paragraph 300 is about the <text:span text:style-name="(\w+)">pangolin<\/text:span> and goes on\./.exec(xml);
  expect(new RegExp(`<style:style style:name="${style}".*?</style:style>`, "s").exec(xml)[0]).toContain(
    'fo:font-weight="bold"',
  );
  expect(xml).not.toContain("aardvark");
  expect(xml.match(/is about nothing and goes on\./g)).toHaveLength(599);
});

test("a covered menu of Firefox opens every time, and its items leave the view with it", async () => {
  const firefox = await launch(desktop, "firefox", ["about:blank"]);
  onTestFinished(() => firefox.close());
  const act = (tool, args = {}) => agent.ok(tool, { window: firefox.window, ...args });
  await act("wait_for", { name: "Reload", timeout_ms: 45_000 });
  await act("press_key", { key: "Alt+V" });
  await act("wait_for", { name: "Toolbars" });
  await act("select_menu", { path: ["Toolbars", "Menu Bar"] });

  const cover = await startFixture(desktop, "gtk3");
  onTestFinished(() => cover.close());
  const person = new Person(desktop);
  await person.place(cover.window, await desktop.bounds(firefox.window));
  await person.activate(cover.window);
  for (let round = 0; round < 4; round++) {
    for (const [name, item] of [
      ["File", "New Window"],
      ["Help", "About Firefox"],
    ]) {
      await act("click", { name, role: "menu" });
      await expect.poll(() => act("get_app_state"), { timeout: 10_000 }).toContain(`"${item}"`);
      await act("press_key", { key: "Escape" });
      await expect.poll(() => act("get_app_state"), { timeout: 10_000 }).not.toContain(`"${item}"`);
    }
  }
});

test("a file's row in Thunar takes a right click and a drag as that file", async () => {
  for (const name of ["a.txt", "b.txt", "into/kept"]) desktop.write(`rows/${name}`, "x");
  const act = await open("thunar", [join(desktop.home, "rows")]);
  await act("wait_for", { name: "b.txt", role: "row", timeout_ms: 45_000 });
  await act("drag", { from: { name: "a.txt", role: "row" }, to: { name: "into", role: "row" } });
  await until("the file to move", () => existsSync(join(desktop.home, "rows/into/a.txt")));
  await act("wait_for", { name: "a.txt", role: "row", gone: true });
  await act("click", { element: id(await act("get_app_state"), /row "b\.txt/), button: "right" });
  await expect.poll(() => act("get_app_state")).toContain('menuitem "Rename');
});

test("the id of a closed Qt tab does not pass to the tab that takes its place", async () => {
  const files = ["one", "two", "three"].map((name) => desktop.write(`${name}.txt`, name));
  const act = await open("featherpad", files);
  await act("wait_for", { name: "three.txt", role: "tab", timeout_ms: 45_000 });
  const element = id(await act("find", { role: "tab" }), /one\.txt/);
  expect(await agent.ok("click", { element })).toMatch(/^verified/);
  expect(await act("type_text", { text: "x" })).toContain(`[${element}] tab "*one.txt"`);
  await act("press_key", { key: "Ctrl+Z" });
  await act("select_menu", { path: ["File", "Close"] });
  await act("wait_for", { name: "one.txt", role: "tab", gone: true });
  expect(id(await act("get_app_state"), /tab "two\.txt/)).not.toBe(element);
  expect((await agent.call("click", { element })).text).toMatch(/^element_not_found/);
});

test.each([
  ["everything", ["Ctrl+A"], "New\n"],
  ["a paragraph and a half", ["Shift+Down"], "Alpha New\n\nGamma\n"],
  ["a paragraph up to an empty one", ["Down", "Home", "Shift+Down"], "Alpha one\nNew\nGamma\n"],
])("in Writer, typing replaces a selection of %s", async (name, keys, result) => {
  const path = desktop.write(`${name}.txt`, "Alpha one\nBeta\n\nGamma\n");
  const act = await open("writer", [path]);
  await act("wait_for", { value: "Gamma", timeout_ms: 45_000 });
  await act("select_text", { text: "one", caret: "before" });
  for (const key of keys) await act("press_key", { key });
  await act("type_text", { text: "New" });
  await act("press_key", { key: "Ctrl+S" });
  expect((await saved(path, (text) => text.includes("New"))).replace("\ufeff", "")).toBe(result);
});
