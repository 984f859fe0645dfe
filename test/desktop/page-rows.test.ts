// The pointer on a web page's rows and fields, with controls inside them and banners over them.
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
</style>
<table><tr><th>Name<th>Action<th>Note
<tr ondblclick="say('opened')"><td>Invoice<td><button onclick="say('deleted')">Delete</button><td>paid</table>
<div class="under"><table><tr><th>Name<th>Note<tr><td>Order<td>sent</table>
<button class="over" onclick="say('bought')">Buy</button></div>
<div class="under"><p>Your mail <input aria-label="Mail"><p>More<div class="over" onclick="say('agreed')">Cookies</div></div>
<div class="under" oncontextmenu="say('card'); return false"><h2>Story</h2><a class="stretched" href="#story">Read</a></div>
<div class="under"><input id="town" style="width: 600px"><label class="over" for="town" onclick="">Town</label></div>
<select multiple aria-label="Sizes" onchange="say([...selectedOptions].map((each) => each.text))">
<option selected>small<option>medium<option selected>large</select>
<script>
  const say = (what) => (document.title += " " + what);
  town.oninput = () => say(town.value);
</script>`;

test.each(["chromium", "firefox"])("in %s, a click goes to what was named, or nowhere", async (name) => {
  const { app, close } = await launch(desktop, name, [desktop.write("rows.html", page)], { title: /^Log:/ });
  onTestFinished(close);
  await agent.ok("wait_for", { app, name: "Sizes", timeout_ms: 45_000 });
  await agent.ok("click", { app, name: "Invoice", role: "row", count: 2 });
  for (const [tool, args] of [
    ["click", { name: "Order", role: "row", count: 2 }],
    ["set_value", { name: "Mail", role: "textbox", value: "x" }],
  ]) {
    expect((await agent.call(tool, { app, ...args })).text).toMatch(/^element_not_clickable: another control/);
  }
  await agent.ok("click", { app, name: "Story", role: "heading", button: "right" });
  await agent.ok("type_text", { app, name: "Town", role: "textbox", text: "R" });
  expect(await agent.ok("set_value", { app, name: "Sizes", value: "medium" })).toMatch(/^verified/);
  await expect
    .poll(async () => (await desktop.windows()).find(({ title }) => title.startsWith("Log:")).title)
    .toMatch(/^Log: opened card R medium [-—] /);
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
