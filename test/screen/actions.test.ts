// Each action of `computer`, judged by what the apps saw.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { bin, decodeImage, fixtureScript, launch, magenta, python, runningApp, until } from "../rig/index.ts";
import { key, leftClick, monitors, scene, screenshot, type } from "./scene.ts";

const { desktop, person, form, other, arrange, connect, pixel, on } = await scene();
beforeEach(arrange);

const middleOf = ({ x, y, width, height }) => [x + (width >> 1), y + (height >> 1)];
const clipboard = () => desktop.run("xclip", ["-selection", "clipboard", "-out"]).catch(String);

async function untouched(...apps) {
  for (const app of apps) await app.sync();
  expect(apps.flatMap(({ log }) => log.filter(({ event }) => /^(button|key|change)$/.test(event)))).toEqual([]);
}

test("it is listed and answers only with screenTool, and an edit ends a running call", async () => {
  const { agent, run } = await connect({ screenTool: false });
  const listed = async () => (await agent.client.listTools()).tools.some(({ name }) => name === "computer");
  expect(await listed()).toBe(false);
  expect(await run(screenshot)).toMatchObject({
    text: expect.stringMatching(/^computer_use_disabled: screenTool/),
    images: [],
  });

  const told = new Promise((resolve) =>
    agent.client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
  );
  agent.configure({ screenTool: true });
  await told;
  expect(await listed()).toBe(true);

  const running = run(screenshot, leftClick(await on(form, "Count")), { action: "wait", duration: 60 });
  await form.saw({ event: "press", name: "Count" });
  agent.configure({ screenTool: false });
  expect(await running).toMatchObject({ text: expect.stringMatching(/^computer_use_disabled:/), images: [] });
});

test("each kind of click lands on what the scaled screenshot shows there", async () => {
  const { ok } = await connect();
  const coordinate = middleOf((await ok(screenshot)).image().find(magenta)!);
  const { text } = await ok(
    { action: "left_click", coordinate, text: "ctrl+shift" },
    { action: "right_click" },
    { action: "middle_click", x: coordinate[0], y: coordinate[1] },
    { action: "cursor_position" },
  );
  expect(text).toContain(`\n[${coordinate.join(", ")}]\n`);
  await form.saw({ event: "click", onMark: true, button: "left", modifiers: ["ctrl", "shift"] });
  for (const button of ["right", "middle"]) await form.saw({ event: "click", onMark: true, button });
  for (const [action, count] of [
    ["double_click", 2],
    ["triple_click", 3],
  ] as const) {
    await form.forget();
    await ok({ action: "right_click", coordinate }, { action, coordinate });
    await form.saw({ event: "click", onMark: true, count });
  }
});

test("typing, keys, scrolling, hovering and dragging work, and the log holds none of it", async () => {
  const { agent, ok } = await connect();
  await form.set("Name", "");
  const [from, to] = [await on(form, "Drag me"), await on(form, "Drop here")];
  await ok(
    leftClick(await on(form, "Name")),
    type("zebra é!xx"),
    { action: "key", text: "BackSpace", repeat: 2 },
    key("KP_7 question"),
    { action: "scroll", coordinate: await on(form, "Rows"), scroll_direction: "down", scroll_amount: 5 },
    { action: "mouse_move", coordinate: await on(form, "Canvas") },
    { action: "left_click_drag", start_coordinate: from, coordinate: to },
  );
  await form.holds("Name", "zebra é!7?");
  await form.saw({ event: "hover" });
  await form.saw({ event: "drop", value: "parcel" });
  expect(await form.value("Scroll")).toBeGreaterThan(0);

  const log = await desktop.run(process.execPath, [bin, "log", "--json"], agent.env);
  const entries = log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const tool of ["computer:type", "computer:left_click_drag", "computer:screenshot"])
    expect(entries).toContainEqual({
      v: 1,
      time: expect.any(String),
      agent: "claude",
      app: "gtk3.py",
      tool,
      outcome: expect.any(String),
    });
  expect(log).not.toMatch(/zebra|BackSpace|Left form/);
});

test("a scroll holds its modifiers, and lets go of them", async () => {
  const child = desktop.spawn(python, [join(import.meta.dirname, "editor.py")]);
  const editor = runningApp(desktop, child, await desktop.window("Editor"));
  onTestFinished(() => editor.close());
  await person.place(editor.window, { x: 1000, y: 600 });
  await person.activate(form.window);
  const { run, ok } = await connect();
  const scroll = { action: "scroll", coordinate: await pixel(editor.window, { x: 50, y: 50 }), scroll_direction: "up" };
  const title = async () => (await desktop.windows()).find(({ id }) => id === editor.window)?.title;
  const controlMask = 4;
  await ok({ ...scroll, text: "ctrl" });
  await expect.poll(title).toBe(`Wheel ${controlMask}`);
  await ok(scroll);
  await expect.poll(title).toBe("Wheel 0");
  expect((await run({ ...scroll, text: "alt" })).text).toMatch(/^shortcut_refused:/);
});

test("a menu that a click opens shows, and takes the next click", async () => {
  const { ok } = await connect();
  const [x, y] = await on(form, "Options");
  const before = (await ok(screenshot)).image();
  const after = (await ok({ action: "right_click", coordinate: [x, y] })).image();
  const row = (image) => Array.from({ length: 60 }, (_, step) => image.at({ x: x + 10 + step, y: y + 14 }));
  expect(row(after)).not.toEqual(row(before));
  await ok(leftClick([x + 30, y + 14]));
  await form.saw({ event: "press", name: "Archive" });
});

test("a second monitor has its own coordinates, on a grid for Gemini, and zoom enlarges", async () => {
  const { agent, ok } = await connect({}, "gemini-cli-mcp-client");
  const { text, images } = await agent.call("computer", { ...screenshot, monitor: 2 });
  expect(text).toMatch(/Monitor 2 of 2 as 1000x800; coordinates run from 0 to 999/);
  const [x, y] = middleOf(decodeImage(images[0]!.data).find(magenta)!);
  expect([x, y]).toEqual(await on(other, "Mark", monitors[1]));
  const down = Math.round((y * 1000) / 800);
  await ok(leftClick([x, down]));
  await other.saw({ event: "click", onMark: true });
  expect(await person.focus()).toBe(other.window);

  const zoomed = (await ok({ action: "zoom", region: [x - 50, down - 50, x + 50, down + 50] })).image();
  expect(zoomed.find(magenta)!.width).toBeGreaterThan(110);
  expect((await ok({ action: "screen_size" })).text).toMatch(/Monitor 1: 1600x1000 at 0, 0, shown as 1280x800/);
  expect((await agent.call("computer", { ...screenshot, monitor: 3 })).text).toMatch(
    /^invalid_argument: .* 2 monitors/,
  );
});

test("a batch stops at its first failure and still ends with a screenshot; a slip in it runs nothing", async () => {
  const { run } = await connect();
  const count = leftClick(await on(form, "Count"));
  for (const [slip, code] of [
    [{ action: "scroll" }, "invalid_argument"],
    [key("alt+Tab"), "shortcut_refused"],
    [key("super"), "shortcut_refused"],
    [{ ...count, text: "super" }, "shortcut_refused"],
  ] as const) {
    expect((await run(count, slip)).text).toMatch(new RegExp(`^${code}: Action 2.*delivery: none$`, "s"));
  }
  expect((await run(...Array(9).fill(count))).text).toMatch(/^batch_too_large:/);
  expect((await run(leftClick([1280, 5]))).text).toMatch(/^invalid_argument: That point is outside/);
  await untouched(form);

  const { text, images } = await run(leftClick(await on(form, "Password")), type("hunter2"), count);
  expect(text).toMatch(/^password_field:.*\n2\. type: password_field, delivery none\n3\. left_click: not_executed\n/s);
  expect(images).toHaveLength(1);
  await form.sync();
  expect(form.log.filter(({ event }) => /^(key|press)$/.test(event))).toEqual([]);
});

test("Copy and Paste use the agent's own clipboard", async () => {
  const { ok } = await connect();
  desktop.spawn("xclip", ["-selection", "clipboard", "-quiet"]).stdin.end("private");
  await until("the copy", async () => (await clipboard()) === "private");
  await form.set("Name", "ab");
  await ok(leftClick(await on(form, "Name")), key("ctrl+a"), key("ctrl+c"), key("End"), key("ctrl+v"));
  await form.holds("Name", "abab");
  expect(await clipboard()).toBe("private");
});

test("nothing lands blindly where another app has come, a window has moved or the focus has gone", async () => {
  const { run, ok } = await connect();
  const click = leftClick(await on(form, "Count"));
  await ok(screenshot);
  await person.place(other.window, { x: 40, y: 70 });
  await person.activate(other.window);
  // The second was sent before the first one's screenshot came.
  for (const { text } of await Promise.all([run(click), run(click)])) expect(text).toMatch(/^window_stale:/);
  await person.activate(form.window);
  expect((await run(type("x"))).text).toMatch(/^window_stale:/);
  await person.place(form.window, { x: 10, y: 40 });
  expect((await run(click)).text).toMatch(/^window_stale:/);
  await untouched(form, other);

  // The first click raises the other app over the point of the second.
  await person.place(other.window, { x: 100, y: 200 });
  await ok(screenshot);
  const raising = leftClick(await pixel(other.window, { x: 2, y: 560 }));
  const { text } = await run(raising, leftClick(await pixel(form.window, { x: 400, y: 400 })));
  expect(text).toMatch(/^window_stale:.*\n1\. left_click: unverified/s);
  await other.sync();
  expect(other.events({ event: "button", down: true })).toHaveLength(1);

  await ok({ action: "focus_app", app: form.app }, leftClick(await on(form, "Count")));
  await form.saw({ event: "press", name: "Count" });
});

test("a title bar takes a click, a drag to anywhere and a double click", async () => {
  const { run, ok } = await connect();
  const bar = () => pixel(form.window, { x: 100, y: -10 });
  await person.activate(other.window);
  await ok(screenshot);
  expect((await ok(leftClick(await bar()))).text).toMatch(/^verified/);
  expect(await person.focus()).toBe(form.window);

  const [before, [x, y]] = [await desktop.bounds(form.window), await bar()];
  await ok({ action: "left_click_drag", start_coordinate: [x, y], coordinate: [x + 640, y + 80] });
  expect(await desktop.bounds(form.window)).toEqual({ ...before, x: before.x + 800, y: before.y + 100 });
  expect((await run({ action: "right_click", coordinate: await bar() })).text).toMatch(
    new RegExp(`^element_not_clickable:.*manage_window with window ${form.window}`),
  );
  await ok({ action: "double_click", coordinate: await bar() });
  expect((await desktop.bounds(form.window)).width).toBeGreaterThan(1500);
  await ok({ action: "double_click", coordinate: await bar() });
  expect(await desktop.bounds(form.window)).toMatchObject({ width: before.width });
  await form.sync();
  expect(form.events({ event: "button" })).toEqual([]);
});

test("a file dialog takes an Enter right behind the name", async () => {
  const editor = await launch(desktop, "mousepad");
  onTestFinished(() => editor.close());
  await person.activate(editor.window);
  const { ok } = await connect();
  const path = join(desktop.folder, "saved.txt");
  await ok(type("hello"), key("ctrl+s"));
  await desktop.window("Save As");
  await ok(screenshot);
  await ok(key("ctrl+a"), type(`${path}\n`));
  await expect.poll(() => readFile(path, "utf8").catch(String)).toBe("hello");
});

test("open_app starts an app, which then takes the keys", async () => {
  const entry = `[Desktop Entry]\nType=Application\nName=Fresh\nExec=${python} -B "${fixtureScript("gtk4")}" --title Fresh\n`;
  desktop.write(".local/share/applications/fresh.desktop", entry);
  const { run, ok } = await connect();
  expect((await run({ action: "focus_app", app: "Fresh" })).text).toMatch(/^app_not_found:/);
  expect((await ok({ action: "open_app", app: "Fresh" }, key("Tab"))).text).toMatch(/^window \d+ "Fresh" .* focused$/m);
  process.kill((await desktop.window("Fresh")).pid);
  await until("it to close", async () => (await desktop.windows()).length === 2);
});

test("look-only sees and cannot act, and with screenshots off an action brings no image", async () => {
  const click = leftClick(await on(form, "Count"));
  const looking = await (await connect({ lookOnly: true })).run(screenshot, click);
  expect(looking.text).toMatch(/^look_only:/);
  expect(looking.image(0).find(magenta)).toBeDefined();
  await untouched(form);

  const { run } = await connect({ screenshots: "never" });
  for (const action of [screenshot, { action: "zoom", region: [0, 0, 99, 99] }, { action: "pointing_test" }])
    expect(await run(action)).toMatchObject({ text: expect.stringMatching(/^unsupported_capability:/), images: [] });
  expect(await run(click)).toMatchObject({ isError: false, images: [] });
  await form.saw({ event: "press", name: "Count" });
});

test("the person moving the pointer over no app holds this tool off, and no other", async () => {
  const { agent, run, ok } = await connect();
  const click = leftClick(await on(form, "Count"));
  await ok(click);
  await form.forget();
  await person.move({ x: 1500, y: 20 });
  expect((await run(click)).text).toMatch(/^user_active: The person is using the computer/);
  await untouched(form);
  await person.move({ x: 1510, y: 25 });
  await agent.ok("click", { app: form.app, name: "Count" });
  await form.saw({ event: "press", name: "Count" });
});
