// Sheets, long lists and long documents: what is in view comes at once, and the rest can be reached.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Agent, id, launch, testDesktop, until } from "../rig/index.ts";
import { filledCells, flatSheet } from "./flat-sheet.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());
// This starts the helper, whose switch a browser looks at only as it starts.
await agent.ok("list_apps");

async function open(name, args, options) {
  const app = await launch(desktop, name, args, options);
  onTestFinished(() => app.close());
  return (tool, more = {}) => agent.ok(tool, { app: app.app, ...more });
}

const range = (length) => Array.from({ length }, (_, index) => index + 1);

/** Every page of `read_text`, without the lines that head them. */
async function pages(act, args = {}) {
  const lines = [];
  for (let offset = 0; offset !== undefined;) {
    const text = await act("read_text", { ...args, offset });
    expect(text.length).toBeLessThanOrEqual(20_000);
    const [head, ...body] = text.split("\n");
    lines.push(...body);
    offset = /offset=(\d+)/.test(head) ? Number(/offset=(\d+)/.exec(head)[1]) : undefined;
  }
  return lines;
}

test("Calc shows cells by address, finds and reads the rest, and takes 40 rows of 5 columns in one call", async () => {
  const path = desktop.write("stock.fods", flatSheet(range(300).map((n) => [`Item ${n}`, `Code ${n * 7}`])));
  const act = await open("calc", [path]);
  await act("wait_for", { value: "Item 1", timeout_ms: 45_000 });
  const state = await act("get_app_state");
  expect(state).toContain('cell "B3" = "Code 21"');
  expect(state).not.toContain("Item 250");
  expect(await act("find", { text: "Item 250" })).toMatch(/^\[\d+\] cell "A250" = "Item 250"/);
  expect(await pages(act)).toEqual(range(300).map((n) => `A${n} ["Item ${n}","Code ${n * 7}"]`));

  await expect(act("set_value", { name: "C2", value: "x\n".repeat(50_000) })).rejects.toThrow(/at most 5000 cells/);

  // Words that Calc would complete from the column above or correct, were they typed.
  const grid = range(40).map((n) => [
    n % 2 ? `teh apple ${n}` : "teh app",
    `ñ${n} 日本`,
    String(n * 3),
    `"q" (c) ${n}`,
    `=E${n + 1}*2`,
  ]);
  expect(await act("set_value", { name: "C2", value: grid.map((row) => row.join("\t")).join("\n") })).toMatch(
    /^verified/,
  );
  expect(await act("set_value", { name: "A280", value: "changed" })).toMatch(/^verified/);
  await act("press_key", { key: "Ctrl+S" });
  await until("the save", () => /changed.*<\/office:document>/s.test(readFileSync(path, "utf8")));
  const saved = filledCells(path);
  expect(saved.slice(1, 41).map((row) => row.slice(2))).toEqual(
    grid.map((row, index) => [...row.slice(0, 4), String((index + 1) * 6)]),
  );
  expect(saved[279]).toEqual(["changed", "Code 1960"]);
});

test("a folder of 2,000 files shows its first rows, and any file can be reached", async () => {
  const name = (n) => `file-${String(n).padStart(4, "0")}.txt`;
  for (const n of range(2000)) desktop.write(`many/${name(n)}`, "x");
  const folder = join(desktop.home, "many");
  const act = await open("thunar", [folder]);
  await act("wait_for", { value: "file-", timeout_ms: 45_000 });
  await until("the folder to load", async () => (await act("get_app_state")).includes("rows=2000"));
  // Thunar sometimes selects the file that it loaded first, and stays with that one as the rest are sorted in.
  await act("press_key", { key: "Home" });
  await act("wait_for", { value: name(1), timeout_ms: 45_000 });
  expect(await act("get_app_state")).not.toContain(name(100));
  expect(await act("read_text", { offset: 1990, limit: 2 })).toMatch(new RegExp(`${name(1991)}.*\n.*${name(1992)}`));
  await agent.ok("click", { element: id(await act("find", { name: name(1777) }), /file-1777/) });
  await act("run_steps", {
    steps: [
      { tool: "press_key", args: { key: "F2" } },
      { tool: "set_value", args: { role: "textbox", value: "renamed.txt" } },
      { tool: "click", args: { name: "Rename", role: "button" } },
    ],
  });
  await until("the rename", () => existsSync(join(folder, "renamed.txt")));
  expect(existsSync(join(folder, name(1777)))).toBe(false);
});

test("a document of 1 MB reads whole in pages, and is edited far from the view", async () => {
  const text = range(20_000)
    .map((n) => `Line ${n} of a long document, with "ü" and 😀 in it`)
    .join("\n");
  const path = desktop.write("long.txt", text);
  const act = await open("mousepad", [path]);
  await act("wait_for", { role: "textbox", value: "Line 20000 ", timeout_ms: 45_000 });
  expect((await act("get_app_state")).length).toBeLessThan(2500);
  expect((await pages(act)).map((page) => JSON.parse(page)).join("")).toBe(text);
  const offset = Number(/offset=(\d+)/.exec(await act("find", { text: "line 15000 of" }))[1]);
  expect(await act("read_text", { offset, limit: 10 })).toMatch(/\n"Line 15000"$/);
  await act("select_text", { text: "Line 15000 " });
  expect(await act("type_text", { text: "Changed " })).toMatch(/^verified/);
  await act("press_key", { key: "Ctrl+S" });
  await until("the save", () => readFileSync(path, "utf8") === text.replace("Line 15000 ", "Changed "));
});

test("a million characters replace a selection", async () => {
  const text = "Many short lines.\n".repeat(60_000).slice(0, 1_000_000);
  const path = desktop.write("short.txt", "before [old] after");
  const act = await open("mousepad", [path]);
  await act("select_text", { text: "old" });
  expect(await act("type_text", { text })).toMatch(/^verified via accessibility/);
  await act("press_key", { key: "Ctrl+S" });
  await until("the save", () => readFileSync(path, "utf8") === `before [${text}] after`);
});

test.each(["chromium", "firefox"])(
  "%s shows a page on the first call, and all 500 rows of its table",
  async (browser) => {
    const rows = range(500).map(
      (n) => `<tr><td>Row ${n}<td>${n * 3}<td><a href="#" onclick="document.title = 'Opened ${n}'">Open ${n}</a>`,
    );
    const page = desktop.write(
      "table.html",
      `<!doctype html><title>Orders</title><table><tr><th>Name<th>Sum<th>Link${rows.join("")}</table>`,
    );
    const act = await open(browser, [pathToFileURL(page).href], { title: /^Orders/ });
    const state = await act("get_app_state");
    expect(state).toContain('link "Open 3"');
    expect(state).not.toContain("Row 400");
    expect((await pages(act, { role: "table" })).slice(-500)).toEqual(
      range(500).map((n) => `["Row ${n}","${n * 3}","Open ${n}"]`),
    );
    await act("click", { name: "Open 444", role: "link" });
    await desktop.window(/^Opened 444/);
    const status = [
      "--session",
      "--print-reply",
      "--dest=org.a11y.Bus",
      "/org/a11y/bus",
      "org.freedesktop.DBus.Properties.Get",
    ];
    expect(
      await desktop.run("dbus-send", [...status, "string:org.a11y.Status", "string:ScreenReaderEnabled"]),
    ).toContain("false");
  },
);
