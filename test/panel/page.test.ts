// The page in real Chromium, against live agents. What they did is judged by the fixture's log.
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import chromiumFlags from "../../scripts/desktop/chromium-flags.json" with { type: "json" };
import { bin, fixtureScript, Person, startFixture, testDesktop, until } from "../rig/index.ts";
import { startPanel } from "./panel.ts";

const desktop = await testDesktop();
const person = new Person(desktop);
const [panel, form] = await Promise.all([startPanel(desktop), startFixture(desktop, "gtk3")]);
await person.place(form.window, { x: 10, y: 300 });
const browser = await chromium.launch({
  executablePath: (await desktop.run("sh", ["-c", "command -v chromium"])).trim(),
  headless: false,
  args: [...chromiumFlags, "--window-position=1100,400"],
  env: desktop.env,
});
afterAll(() => browser.close());
const context = await browser.newContext({ viewport: { width: 1100, height: 700 }, reducedMotion: "reduce" });
context.setDefaultTimeout(30_000);
const page = await context.newPage();

const faults: string[] = [];
const requested: string[] = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
page.on("request", (request) => requested.push(request.url()));
await page.goto(panel.url);

const count = { app: form.app, name: "Count", role: "button" };
const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
const toggle = (name: string) => page.getByRole("switch", { name, exact: true });
const section = (name: string) => page.getByRole("region", { name, exact: true });
const shows = (text: string | RegExp, within = page.locator("body")) => within.getByText(text).first().waitFor();
const hasFocus = (locator) => expect.poll(() => locator.evaluate((it) => it === document.activeElement)).toBe(true);
const saved = () => JSON.parse(panel.settings());

async function presses() {
  await form.sync();
  return form.events({ event: "press" }).length;
}

/** An agent in the middle of typing, which it would go on with for a long time. */
async function typing(agent) {
  const args = { app: form.app, name: "Notes", text: "word ".repeat(1600), keystrokes: true };
  const steps = Array.from({ length: 20 }, () => ({ tool: "type_text", args }));
  const reply = agent.call("run_steps", { steps });
  await form.saw({ event: "key" });
  return { reply };
}

async function expectTypingToHaveEnded(reply, code: RegExp) {
  expect((await reply).text).toMatch(code);
  // Keys that were sent before the end may still be on their way.
  const stillText = await until("the app's text to stand still", async () => {
    const before = await form.value("Notes");
    await sleep(200);
    return before === (await form.value("Notes")) && { before };
  });
  expect(String(stillText.before).length).toBeLessThan(20 * 8000);
  await shows(/^(Nobody has control|Paused)$/, page.getByRole("banner"));
}

beforeEach(async () => {
  panel.configure({});
  await form.set("Notes", "");
  await form.forget();
  await shows("No agent is connected");
});

afterEach(async () => {
  expect(faults).toEqual([]);
  expect(requested.filter((url) => !url.startsWith(`${panel.origin}/`))).toEqual([]);
  expect(await page.title()).toBe("halohand panel");
});

test("the token leaves the address bar and survives a reload, and a tab without it sees nothing", async () => {
  expect(page.url()).toBe(`${panel.origin}/`);
  await page.reload();
  await shows("Nobody has control");
  const stranger = await context.newPage();
  onTestFinished(() => stranger.close());
  await stranger.goto(`${panel.origin}/panel.js`);
  await shows("does not have the panel's token", stranger.locator("body"));
  expect([await stranger.getByRole("button").count(), await stranger.title()]).toEqual([0, "halohand panel"]);
  await stranger.goto(panel.url);
  await shows("Nobody has control", stranger.locator("body"));
});

test("the browser is opened without the token on a command line, and the page says when the panel has ended", async () => {
  const opener = desktop.write(
    "bin/xdg-open",
    '#!/bin/sh\necho "$@" > "$HOME/opening"; mv "$HOME/opening" "$HOME/opened"',
  );
  chmodSync(opener, 0o755);
  const second = await startPanel(desktop, [], { PATH: `${dirname(opener)}:${desktop.env.PATH}` });
  await until("the opener to run", () => existsSync(join(desktop.home, "opened")));
  const file = readFileSync(join(desktop.home, "opened"), "utf8").trim();
  expect(file).not.toContain(second.token);
  expect([second.token === panel.token, statSync(file).mode & 0o777]).toEqual([false, 0o600]);

  const tab = await context.newPage();
  onTestFinished(() => tab.close());
  await tab.goto(pathToFileURL(file).href, { waitUntil: "commit" });
  await shows("Nobody has control", tab.locator("body"));
  expect(tab.url()).toBe(`${second.origin}/`);
  await second.end();
  await shows("The panel has ended", tab.locator("body"));
  expect([existsSync(file), await tab.getByText("Nobody has control").count()]).toEqual([false, 0]);
});

test("an agent that may use browsers cannot read the panel's window", async () => {
  const agent = await panel.connect();
  const { id } = await desktop.window(/halohand panel/);
  expect((await agent.call("screenshot", { window: id })).text).toMatch(/^app_blocked: .*panel/);
  await section("Latest calls")
    .getByRole("row", { name: /Claude.*screenshot app_blocked/ })
    .waitFor();
});

test("a tab that is out of sight drops its stream, and is current again when it returns", async () => {
  const hide = (hidden: boolean) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  const dropped = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/api/events"));
  await Promise.all([dropped, page.evaluate(hide, true)]);
  panel.configure({ enabled: false });
  await page.evaluate(hide, false);
  await shows(/^Off$/, page.getByRole("banner"));
});

test("the live view shows the controlled window, and only while there is one", async () => {
  requested.length = 0;
  const agent = await panel.connect();
  await agent.ok("get_app_state", { app: form.app });
  await shows("Claude Code", section("Agents"));
  expect(requested.filter((url) => url.includes("/api/view"))).toEqual([]);

  await agent.ok("click", count);
  const view = page.getByRole("img", { name: /^Live view of/ });
  const picture = () => view.evaluate((canvas: any) => canvas.toDataURL());
  const colourAt = (canvas: any, { x, y }) => {
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, -x, -y);
    return [...copy.getImageData(0, 0, 1, 1).data].slice(0, 3).map((part) => Math.round(part / 255));
  };
  expect(await view.evaluate(colourAt, await form.middle("Mark"))).toEqual([1, 0, 1]);
  const before = await picture();
  await form.set("Notes", "Something new");
  await expect.poll(picture).not.toBe(before);

  for (const on of [false, true]) {
    await toggle("Live view").press("Space");
    await view.waitFor({ state: on ? "visible" : "detached" });
    expect(await toggle("Live view").isChecked()).toBe(on);
  }

  await button("Stop Claude Code").click();
  await view.waitFor({ state: "detached" });
});

test("Stop ends one agent's typing, and leaves the other working", async () => {
  const [claude, codex] = await Promise.all([panel.connect(), panel.connect("codex")]);
  const { reply } = await typing(claude);
  await shows(/^Claude Code has control of/);
  await button("Stop Claude Code").click();
  await expectTypingToHaveEnded(reply, /^cancelled:/);
  await codex.ok("click", count);
  expect(await presses()).toBe(1);
  void claude.call("click", count).catch(String);
  await shows("Claude Code is waiting for your answer");
  expect(await presses()).toBe(1);
});

test("Revoke ends an agent's typing and its access, and the focus stays with that agent", async () => {
  panel.configure({ approval: "ask" });
  const agent = await panel.connect();
  const first = agent.ok("click", count);
  await shows("Only the card on your desktop can answer");
  await person.answer("Allow");
  await first;
  const revoke = button(/^Revoke .* from Claude Code$/);
  await revoke.focus();
  const { reply } = await typing(agent);
  await hasFocus(revoke);
  await page.keyboard.press("Enter");
  await expectTypingToHaveEnded(reply, /^grant_denied:/);
  await hasFocus(page.getByRole("heading", { name: /^Claude Code/ }));

  const again = agent.call("click", count);
  await person.answer("Deny");
  expect([(await again).text, await presses()]).toEqual([expect.stringMatching(/^grant_denied:/), 1]);
});

test("Pause holds an agent until Resume, and a pause from the command line shows", async () => {
  const agent = await panel.connect();
  const { reply } = await typing(agent);
  await button("Pause").press("Enter");
  await expectTypingToHaveEnded(reply, /^paused:/);
  expect([(await agent.call("click", count)).text, await presses()]).toEqual([expect.stringMatching(/^paused:/), 0]);
  await hasFocus(button("Resume"));
  await page.keyboard.press("Enter");
  await hasFocus(button("Pause"));
  await agent.ok("click", count);
  expect(await presses()).toBe(1);

  await desktop.run(process.execPath, [bin, "pause"], panel.env);
  await button("Resume").click();
  await button("Pause").waitFor();
});

test("a provider's switch works from the keyboard, and acts at once", async () => {
  panel.configure({ providers: { claude: true, codex: { maxImageSize: 800 } } });
  const agent = await panel.connect("codex");
  await shows("kept while it is off: maxImageSize=800");
  await toggle("Codex").press("Space");
  await expect.poll(() => toggle("Codex").isChecked()).toBe(false);
  expect((await agent.call("click", count)).text).toMatch(/^computer_use_disabled:/);
  await page.keyboard.press("Space");
  await expect.poll(() => toggle("Codex").isChecked()).toBe(true);
  expect([saved().providers, await presses()]).toEqual([{ claude: true, codex: { maxImageSize: 800 } }, 0]);
});

test("a switch offers the whole-screen tool", async () => {
  panel.configure({});
  const agent = await panel.connect("claude");
  const size = async () => (await agent.call("computer", { action: "screen_size" })).text;
  expect(await size()).toMatch(/^computer_use_disabled: screenTool/);
  await toggle("Offer the whole screen").click();
  await expect.poll(size).toContain("Monitor 1");
});

test("Never ask is confirmed first", async () => {
  panel.configure({ approval: "each-action" });
  const radio = (name: string) => page.getByRole("radio", { name, checked: true });
  await radio("Ask before each action").press("ArrowDown");
  await radio("Ask once for each app").press("ArrowDown");
  await hasFocus(button("Keep asking"));
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  await radio("Ask once for each app").waitFor();
  await hasFocus(page.getByRole("radio", { name: "Never ask" }));
  expect(saved().approval).toBe("ask");

  await page.keyboard.press("Space");
  await button("Never ask").click();
  await radio("Never ask").waitFor();
  expect(saved().approval).toBe("allow-all");
});

test("an app is allowed and blocked by picking it from those that run", async () => {
  panel.configure({ approval: "ask" });
  const agent = await panel.connect();
  const row = page
    .getByRole("dialog")
    .getByRole("listitem")
    .filter({ hasText: fixtureScript("gtk3") });
  await button("Allow an app…").press("Enter");
  await row.getByRole("button").press("Enter");
  await shows(fixtureScript("gtk3"), section("Allowed apps"));
  await hasFocus(button("Allow an app…"));
  await expect.poll(() => saved().allowedApps).toEqual([fixtureScript("gtk3")]);
  await agent.ok("click", count);

  await button("Block an app…").click();
  await row.getByRole("button").click();
  const remove = button("Remove gtk3.py from Blocked apps");
  await remove.waitFor();
  expect([(await agent.call("click", count)).text, await presses()]).toEqual([
    expect.stringMatching(/^app_blocked:/),
    1,
  ]);
  await remove.press("Enter");
  await hasFocus(page.getByRole("heading", { name: "Blocked apps" }));
  expect(saved().blockedApps).toEqual([]);
});

test("an app's name is only ever text", async () => {
  const name = "<img src=x onerror=alert(1)>\u202e.py";
  const script = desktop.write(
    name,
    `import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module("gtk3", run_name="__main__")`,
  );
  const app = desktop.spawn("/usr/bin/python3", ["-B", script, dirname(fixtureScript("gtk3")), "--title", "odd"]);
  onTestFinished(() => void app.kill());
  await desktop.window("odd");
  await (await panel.connect()).ok("screenshot", { app: `pid:${app.pid}` });
  const shown = name.replace("\u202e", "\ufffd");
  await shows(shown, section("Latest calls"));
  await button("Block an app…").click();
  await shows(shown, page.getByRole("dialog"));
  expect(await page.locator("main img").count()).toBe(0);
  await page.keyboard.press("Escape");
});

test("readiness shows what is missing with its fix, and a broken file its place", async () => {
  panel.configure('{\n  "enabld": true\n}');
  await shows(/:2:3: unknown key "enabld"/, section("Settings"));
  await shows(/:2:3: unknown key "enabld"/, section("Readiness").getByRole("list", { name: "To fix" }));
  panel.configure({});
  await shows("Everything is ready");
});

test("it passes axe in light, and narrow in dark, with an agent in control", async () => {
  panel.configure({ allowedApps: ["/usr/bin/mousepad"], blockedApps: ["a".repeat(120)] });
  await (await panel.connect()).ok("click", count);
  await page.getByRole("img", { name: /^Live view/ }).waitFor();
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ["dark", 320],
    ["light", 1100],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 700 });
    await page.evaluate("scrollTo(0, 0)");
    const { violations } = await page.evaluate<any>("axe.run({ preload: false, resultTypes: ['violations'] })");
    expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
  }
});

test("Stop all stops every agent", async () => {
  const [claude, codex] = await Promise.all([panel.connect(), panel.connect("codex")]);
  const { reply } = await typing(claude);
  await button("Stop all").click();
  await expectTypingToHaveEnded(reply, /^cancelled:/);
  await expect.poll(() => page.getByText("You stopped it").count()).toBe(2);
  void codex.call("click", count).catch(String);
  await desktop.window("halohand");
  expect(await presses()).toBe(0);
});
