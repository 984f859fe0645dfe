// Web pages as they are built: controls inside rows, banners over them, draggable rows and slow menus.
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Agent, launch, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());
// This starts the helper, whose switch a browser looks at only as it starts.
await agent.ok("list_apps");

const page = `<!doctype html><title>Log:</title>
<style>
  td { width: 200px } td button { width: 190px }
  .under { position: relative; width: 620px } .over { position: absolute; inset: 0 }
  .stretched::after { content: ""; position: absolute; inset: 0 }
  .footer { position: fixed; bottom: 0; height: 80px }
</style>
<table><tr><th>Name<th>Action<th>Note
<tr ondblclick="say('opened')"><td>Invoice<td><button onclick="say('deleted')">Delete</button><td>paid</table>
<div class="under" oncontextmenu="say('story'); return false"><h2>Story</h2><a class="stretched" href="#story">Read</a></div>
<div class="under"><h2>Card</h2><button class="over" aria-label="Open" style="opacity: 0" onclick="say('card')"></button></div>
<div class="under" style="padding: 9px"><input id="town" aria-label="Town"><div class="over" onclick="town.focus()">Search</div></div>
<table style="position: fixed; bottom: 20px; left: 0"><tr><th>Name<th>Note<tr><td>Order<td>sent</table>
<input aria-label="Mail" style="position: fixed; bottom: 20px; right: 0">
<button class="footer" style="left: 0; width: 600px" onclick="say('bought')">Buy</button>
<div class="footer" style="right: 0; width: calc(100% - 300px); z-index: 1" onclick="say('agreed')">Cookies</div>
<div id="pane" style="height: 90px; overflow: auto"><table style="border-spacing: 0">
<tr><th onclick="say('sorted')" style="position: sticky; top: 0; height: 40px; width: 400px" colspan="2">Sticky
<tr><td>Lower<td>x<tr style="height: 200px"><td>Rest<td>y</table></div>
<select multiple aria-label="Sizes" onchange="say([...selectedOptions].map((each) => each.text))">
<option selected>small<option>medium<option selected>large</select>
<script>
  const say = (what) => (document.title += " " + what);
  pane.scrollTop = 35;
  town.oninput = () => say(town.value);
</script>`;

test.each(["chromium", "firefox"])("in %s, a click goes to what was named, or nowhere", async (name) => {
  const { app, close } = await launch(desktop, name, [desktop.write("rows.html", page)], { title: /^Log:/ });
  onTestFinished(close);
  await agent.ok("wait_for", { app, name: "Sizes", timeout_ms: 45_000 });
  await agent.ok("click", { app, name: "Invoice", role: "row", count: 2 });
  for (const [tool, args] of [
    ["click", { name: "Order", role: "row", count: 2 }],
    ["click", { name: "Lower", role: "row", count: 2 }],
    ["set_value", { name: "Mail", role: "textbox", value: "x" }],
  ]) {
    expect((await agent.call(tool, { app, ...args })).text, args.name).toMatch(
      /^element_not_clickable: another control/,
    );
  }
  await agent.ok("click", { app, name: "Story", role: "heading", button: "right" });
  await agent.ok("click", { app, name: "Card", role: "heading" });
  await agent.ok("type_text", { app, name: "Town", role: "textbox", text: "R" });
  expect(await agent.ok("set_value", { app, name: "Sizes", value: "medium" })).toMatch(/^verified/);
  await expect
    .poll(async () => (await desktop.windows()).find(({ title }) => title.startsWith("Log:")).title)
    .toMatch(/^Log: opened story card R medium [-—] /);
});

test.each(["chromium", "firefox"])("in %s, a row that is dragged far is dropped", async (name) => {
  const row = (n) => `<tr draggable="true" ondrop="document.title = 'Dropped on ${n}'"><td>Item ${n}.<td>note`;
  const rows = Array.from({ length: 25 }, (_, n) => row(n)).join("");
  const html = `<title>Rows</title><table ondragover="event.preventDefault()"><tr><th>Name<th>Note${rows}</table>`;
  const { app, close } = await launch(desktop, name, [desktop.write("drag.html", html)], { title: /^Rows/ });
  onTestFinished(close);
  await agent.ok("wait_for", { app, name: "Item 20.", timeout_ms: 45_000 });
  await agent.ok("drag", { app, from: { name: "Item 1.", role: "row" }, to: { name: "Item 20.", role: "row" } });
  await desktop.window(/^Dropped on 20/);
});

test("select_menu answers only once a slow page has closed its menu", async () => {
  const html = `<title>Menu</title><div role="menubar">
<button role="menuitem" aria-haspopup="menu" aria-expanded="false" onclick="list.hidden = false">File</button></div>
<div role="menu" id="list" hidden><button role="menuitem" onclick="setTimeout(ask, 200)">Ask</button></div>
<dialog id="question" aria-label="Question"><button>Yes</button></dialog>
<script>const ask = () => ((list.hidden = true), question.showModal());</script>`;
  const { app, close } = await launch(desktop, "chromium", [desktop.write("menu.html", html)], { title: /^Menu/ });
  onTestFinished(close);
  await agent.ok("wait_for", { app, name: "File", timeout_ms: 45_000 });
  expect(await agent.ok("select_menu", { app, path: ["File", "Ask"] })).toContain('dialog "Question"');
});

test("a click's result has a change that the browser tells late", async () => {
  const html = `<title>Late</title><button onclick="setTimeout(() => out.append('Done'), 70)">Go</button><p id="out">`;
  const { app, close } = await launch(desktop, "chromium", [desktop.write("late.html", html)], { title: /^Late/ });
  onTestFinished(close);
  await agent.ok("wait_for", { app, name: "Go", role: "button", timeout_ms: 45_000 });
  const click = () => agent.ok("click", { app, name: "Go", role: "button" });
  await agent.ok("get_app_state", { app });
  // The first click also moves the focus, which is told at once.
  expect(await click()).toContain("Done");
  expect(await click()).toContain("DoneDone");
});
