// What else can come between an agent and the element that it means, and what only seems to.
import { describe, expect, onTestFinished, test } from "vitest";
import { launch } from "../rig/index.ts";
import { startSurprises } from "./surprises.ts";
import { testSeat } from "./test-seat.ts";

const seat = await testSeat();
const { agent, desktop } = seat;
let started = 0;

async function start(toolkit: string) {
  const title = `Surprises ${++started}`;
  const { log, obey } = startSurprises(desktop, toolkit, title);
  const { id: window } = await desktop.window(title);
  await agent.ok("wait_for", { window, name: "Erase" });

  async function tell(order: string) {
    await obey(order);
    if (order.startsWith("ask")) await desktop.window(`Unlock ${title}`);
  }
  /** The answer to a call whose keys are held back while the app obeys. */
  async function surprised(order: string, tool: string, args: object) {
    await agent.ok("press_key", { window, role: "textbox", key: "End" });
    let text = "";
    const call = async () => (text = await seat.call(tool, { window, ...args }));
    await seat.hold.during({ among: ["act"], nth: 1 }, call, () => tell(order));
    return text;
  }
  return { title, window, log, tell, surprised };
}

describe.each(["qt5", "gtk3", "gtk4"])("%s", (toolkit) => {
  test.each([
    ["type_text", { role: "textbox", text: "stray", keystrokes: true }],
    ["paste_text", { text: "stray" }],
  ])("a password dialog that opens during %s gets none of it", async (tool, args) => {
    const { log, surprised } = await start(toolkit);
    expect(await surprised("ask", tool, args)).toMatch(/^focus_unverified: [^]*delivery: none$/);
    expect(log).toEqual([]);
  });

  test("another window's password dialog gets no keys, whether it opens during a call or before", async () => {
    const { window, log, surprised } = await start(toolkit);
    expect(await surprised("ask elsewhere", "press_key", { key: "x" })).toMatch(/^focus_unverified: /);
    const { text } = await agent.call("paste_text", { window, text: "stray" });
    expect(text).toMatch(/^element_not_clickable: The dialog "Unlock /);
    expect(log).toEqual([]);
  });

  test("a password dialog that a line feed opens gets none of the text after it", async () => {
    const { window, log } = await start(toolkit);
    const { text } = await agent.call("type_text", { window, role: "textbox", text: "a\nstray", keystrokes: true });
    expect(text).toMatch(/^focus_unverified: [^]*2 characters had been typed/);
    expect(log).toEqual(["text Note"]);
  });

  test("Enter does not press a button that has just taken the focus", async () => {
    const { log, surprised } = await start(toolkit);
    expect(await surprised("focus Erase", "press_key", { key: "Enter" })).toMatch(/^focus_unverified: /);
    expect(log).toEqual([]);
  });

  test("a button that lies over another does not get its clicks", async () => {
    const { window, log, tell } = await start(toolkit);
    await agent.ok("click", { window, name: "Keep", count: 2 });
    await tell("cover");
    await agent.ok("click", { window, name: "Erase", count: 2 });
    const { text } = await agent.call("click", { window, name: "Keep", count: 2 });
    expect(text).toMatch(/^element_not_clickable: another control/);
    expect(log).toEqual(["press Keep", "press Keep", "press Erase", "press Erase"]);
  });
});

test("GTK's password dialog gets no keys from a window that it has opened", async () => {
  const { title, log, tell } = await start("gtk3");
  await tell("ask with a palette");
  const { id: window } = await desktop.window(`Beside ${title}`);
  await agent.ok("wait_for", { window, role: "textbox" });
  const { text } = await agent.call("type_text", { window, role: "textbox", text: "stray", keystrokes: true });
  expect(text).toMatch(/^focus_unverified: a modal dialog/);
  expect(log).toEqual([]);
});

test("a password dialog gets no keys from an older dialog that is raised over it", async () => {
  const { title, window: main, log, tell } = await start("gtk3");
  await tell("open a dialog");
  const { id: window, pid } = await desktop.window(`Beside ${title}`);
  await tell("ask elsewhere");
  await agent.ok("activate_app", { app: `pid:${pid}`, window: main });
  await expect.poll(() => agent.ok("list_windows", { app: `pid:${pid}` })).toMatch(/^dialog \d+ "Beside/);
  const { text } = await agent.call("type_text", { window, role: "textbox", text: "stray", keystrokes: true });
  expect(text).toMatch(/^element_not_clickable: The dialog "Unlock /);
  expect(log).toEqual([]);
});

test("arrow keys work in a context menu, whatever the app calls focused", async () => {
  const { app, close } = await launch(desktop, "mousepad");
  onTestFinished(close);
  await agent.ok("type_text", { app, role: "textbox", text: "word" });
  await agent.ok("click", { app, role: "textbox", button: "right" });
  await agent.ok("wait_for", { app, name: "Select All", role: "menuitem" });
  for (const key of ["Down", "Down", "Down", "Right"]) await agent.ok("press_key", { app, key });
  await expect.poll(() => agent.ok("get_app_state", { app })).toContain('menuitem "Paste as Column"');
});

const page = `<title>Page</title>
<input aria-label="City" role="combobox" aria-controls="cities" id="city" onfocus="suggest()">
<ul role="listbox" id="cities" hidden></ul>
<p><button style="position: absolute; width: 300px">Accept</button><input aria-label="Covered">
<p style="position: relative"><a href="#card">Card</a><a href="#card" style="position: absolute; inset: 0"></a>
<p style="position: relative"><a href="#!">Keep</a><a href="#!" style="position: absolute; inset: 0"></a>
<p style="position: relative"><a href="#">Stay</a><a href="#" style="position: absolute; inset: 0"></a>
<p style="position: relative"><a href="">Hold</a><a href="" style="position: absolute; inset: 0"></a>
<p style="position: relative"><a href="#do">Open</a><a href="#do" style="position: absolute; inset: 0">Buy</a>
<script>
  let round = 0;
  function suggest() {
    cities.hidden = false;
    cities.innerHTML = '<li role="option" id="choice' + ++round + '">Rome';
    city.ariaExpanded = true;
    city.setAttribute("aria-activedescendant", "choice" + round);
  }
  city.onmousedown = () => {
    for (const end = Date.now() + 1200; Date.now() < end; );
  };
  city.oninput = () => ((document.title = "Typed " + city.value), suggest());
  document.querySelector("button").onclick = () => (city.value = "accepted ");
</script>`;

test.each(["chromium", "firefox"] as const)(
  "in %s, keys reach a busy page's field past its suggestion, and no cover",
  async (name) => {
    const { app, close } = await launch(desktop, name, [desktop.write("surprises.html", page)], { title: /Page/ });
    onTestFinished(close);
    await agent.ok("wait_for", { app, name: "Covered", timeout_ms: 45_000 });
    for (const covered of ["Covered", "Keep", "Stay", "Hold", "Open"]) {
      const { text } = await agent.call("click", { app, name: covered, count: 2 });
      expect(text, covered).toMatch(/^element_not_clickable: another control/);
    }
    await agent.ok("hover", { app, name: "Card", role: "link" });
    await agent.ok("type_text", { app, name: "City", role: "combobox", text: "Ro" });
    await agent.ok("press_key", { app, key: "m" });
    await desktop.window(/^Typed Rom/);

    // The field goes on claiming the focus from its tab.
    await agent.ok("press_key", { app, key: "Ctrl+T" });
    await desktop.window(/^(New Tab|Mozilla Firefox)/);
    await agent.ok("press_key", { app, key: "Ctrl+W" });
    await desktop.window(/^Typed Rom/);
  },
);
