// What a picture of the whole screen leaves out, and what a click there answers.
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { decodeImage, launch, magenta, python, runningApp, startFixture, until, type Colour } from "../rig/index.ts";
import { key, leftClick, scene, screenshot, type } from "./scene.ts";

const { desktop, person, form, arrange, connect, pixel, on } = await scene();
const green: Colour = [0, 255, 0];
beforeEach(arrange);

async function restless(manner: string, script = "restless.py") {
  const path = join(desktop.folder, script);
  await desktop.run("cp", [join(import.meta.dirname, "restless.py"), path]);
  const child = desktop.spawn(python, [path, manner]);
  const app = runningApp(desktop, child, await desktop.window(`Secret ${manner}`));
  onTestFinished(() => app.close());
  return app;
}

/** The colours in that part of an image. */
function coloursIn(image, [left, top]: number[], [right, bottom]: number[]) {
  const found = new Set<string>();
  for (let y = top!; y < bottom!; y++) for (let x = left!; x < right!; x++) found.add(String(image.at({ x, y })));
  return [...found].sort();
}
const stripes = ["112,112,112", "96,96,96"];

test("with KeePassXC on screen, a screenshot holds none of its pixels, and nothing lands in it", async () => {
  const vault = await launch(desktop, "keepassxc");
  onTestFinished(() => vault.close());
  await person.place(vault.window, { x: 700, y: 300 });
  await person.activate(vault.window);
  await desktop.run("xdotool", ["set_window", "--name", "Bank of mine", String(vault.window)]);
  const { width, height } = await desktop.bounds(vault.window);
  // From inside its title bar.
  const corners = [await pixel(vault.window, { x: 3, y: -12 }), await pixel(vault.window, { x: width, y: height })];
  const { run, ok } = await connect({ allowedApps: ["keepassxc"] });

  const shot = await ok(screenshot);
  expect(shot.image()).toMatchObject({ width: 1280, height: 800 });
  expect(coloursIn(shot.image(), corners[0]!, corners[1]!)).toEqual(stripes);
  expect(shot.image().find(magenta)).toBeDefined();
  expect(shot.text).toMatch(/^masked \[[\d, ]+\]: "KeePassXC" is a password manager/m);

  const zoom = await ok({ action: "zoom", region: corners.flat() }, { action: "list_windows" });
  const enlarged = zoom.image();
  expect(coloursIn(enlarged, [4, 4], [enlarged.width - 4, enlarged.height - 4])).toEqual(stripes);
  expect(shot.text + zoom.text).not.toContain("Bank");

  const inside = await pixel(vault.window, { x: 300, y: 200 });
  const free = await on(form, "Drag me");
  for (const action of [
    leftClick(inside),
    { action: "mouse_move", coordinate: inside },
    { action: "scroll", coordinate: inside, scroll_direction: "down" },
    { action: "left_click_drag", start_coordinate: free, coordinate: inside },
    { action: "left_click_drag", start_coordinate: inside, coordinate: free },
    { action: "focus_app", app: "keepassxc" },
    type("x"),
    key("Return"),
  ]) {
    expect((await run(action)).text, action.action).toMatch(/^app_blocked: "KeePassXC".*\ndelivery: none$/s);
  }
  await form.sync();
  expect(form.events({ event: "button" })).toEqual([]);
});

test("no pixel leaks from a blocked app whose window and popups never stand still", async () => {
  await restless("wander");
  const { ok } = await connect({ blockedApps: ["restless.py"] });
  const zoom = { action: "zoom", region: [0, 0, 800, 600] };
  const { images, image, text } = await ok(screenshot, zoom, screenshot);
  expect(images.map((_, index) => image(index).find(green))).toEqual(Array(3).fill(undefined));
  expect(text).not.toContain("Secret");
});

test("what a blocked app has left behind in a window that does not paint stays out", async () => {
  const [secret, mute] = [await restless("still"), await restless("mute", "mute.py")];
  const { ok } = await connect({ blockedApps: ["restless.py"] });
  for (const app of [secret, mute]) await person.place(app.window, { x: 1000, y: 600 });
  for (const app of [secret, mute]) await person.activate(app.window);
  expect((await ok(screenshot)).image().find(green)).toBeUndefined();

  await person.xdotool("windowminimize", "--sync", mute.window);
  await person.activate(mute.window);
  expect((await ok(screenshot)).image().find(green)).toBeUndefined();

  await person.xdotool("windowsize", "--sync", secret.window, 500, 300);
  await person.xdotool("windowsize", "--sync", mute.window, 500, 300);
  expect((await ok(screenshot)).image().find(green)).toBeUndefined();

  // The green app does show where it is not blocked.
  await person.activate(secret.window);
  expect((await (await connect()).ok(screenshot)).image().find(green)).toBeDefined();
});

test("a window that a blocked app is embedded in is masked whole", async () => {
  const [host, guest] = [await restless("mute", "mute.py"), await restless("still")];
  await person.place(host.window, { x: 1000, y: 600 });
  await person.xdotool("windowunmap", "--sync", guest.window);
  await until("its frame to go", async () => (await desktop.windows()).every(({ id }) => id !== guest.window));
  await person.xdotool(
    "windowreparent",
    guest.window,
    host.window,
    "windowmove",
    guest.window,
    0,
    0,
    "windowmap",
    guest.window,
  );
  const open = await connect();
  await expect.poll(async () => (await open.ok(screenshot)).image().find(green)).toBeDefined();

  const { run, ok } = await connect({ blockedApps: ["restless.py"] });
  const { image, text } = await ok(screenshot);
  expect(image().find(green)).toBeUndefined();
  expect(text).toMatch(/holds content of .*, which is blocked/);
  expect((await run(leftClick(await pixel(host.window, { x: 20, y: 20 })))).text).toMatch(/^app_blocked:/);
});

test("a taskbar is masked though its app is allowed, and so is a window that shows the panel", async () => {
  const [dock, viewer] = [await restless("dock"), await restless("still")];
  await person.place(viewer.window, { x: 1000, y: 600 });
  await desktop.run("xdotool", ["set_window", "--name", "halohand panel", String(viewer.window)]);
  const { run, ok } = await connect();
  const { image, text } = await ok(screenshot);
  expect(image().find(green)).toBeUndefined();
  expect(text).toMatch(/part of the desktop shell/);
  expect(text).toMatch(/shows halohand's panel/);
  for (const { window } of [dock, viewer])
    expect((await run(leftClick(await pixel(window, { x: 20, y: 20 })))).text).toMatch(/^app_blocked:/);
});

test("a terminal pane in an editor is striped in every picture until allowTerminals is on", async () => {
  const script = join(import.meta.dirname, "editor.py");
  const entry = `[Desktop Entry]\nType=Application\nName=Editor\nCategories=IDE;\nExec=${python} "${script}"\n`;
  desktop.write(".local/share/applications/editor.desktop", entry);
  const editor = runningApp(desktop, desktop.spawn(python, [script]), await desktop.window("Editor"));
  onTestFinished(() => editor.close());
  await person.place(editor.window, { x: 1000, y: 600 });
  for (const allowTerminals of [true, false]) {
    const { agent, ok } = await connect({ allowTerminals, maxImageSize: 1280 });
    const single = await agent.call("screenshot", { window: editor.window });
    const zoom = { action: "zoom", region: [780, 440, 1100, 700] };
    const images = [decodeImage(single.images[0]!.data), (await ok(screenshot)).image(), (await ok(zoom)).image()];
    expect(images.map((image) => Boolean(image.find(green)))).toEqual(Array(3).fill(allowTerminals));
    expect(images.map((image) => Boolean(image.find([255, 0, 0])))).toEqual(Array(3).fill(true));
  }
});

test("a hung app gives no pixels, which may be another's, and is said to hang", async () => {
  const hung = await startFixture(desktop, "gtk3", { title: "Hung" });
  onTestFinished(() => (process.kill(hung.pid, "SIGCONT"), hung.close()));
  process.kill(hung.pid, "SIGSTOP");
  const { agent, ok } = await connect();
  expect((await agent.call("screenshot", { window: hung.window })).text).toMatch(/^screenshot_failed:.*not answering/);
  expect((await ok(screenshot)).text).toMatch(/^masked .*gave no image.*not answering/m);
});

test("an app is masked until the person allows it, and the card is masked and takes no click", async () => {
  const { agent, run, ok } = await connect({ approval: "ask" });
  const masked = await ok(screenshot);
  expect(masked.image().find(magenta)).toBeUndefined();
  expect(masked.text).toMatch(/not allowed yet; focus_app with app "gtk3.py"/);
  expect(masked.text).not.toContain("Left form");
  expect(await person.cards()).toEqual([]);

  const clicking = run(leftClick(await on(form, "Count")));
  const card = await desktop.window("halohand");
  const meddler = await connect({}, "codex-mcp-client");
  const { x } = await desktop.bounds(card.id);
  const monitor = x < 1600 ? 1 : 2;
  const seen = await meddler.agent.ok("computer", { ...screenshot, monitor });
  const [left, top] = JSON.parse(/^masked (\[.*?\]): .* is halohand itself/m.exec(seen)![1]!);
  expect((await meddler.run(leftClick([left + 40, top + 40]))).text).toMatch(/^app_blocked: .* is halohand itself/);

  await person.answer("Allow");
  const { text, image } = await clicking;
  expect(text).toMatch(/^window_stale: You have access.*delivery: none$/s);
  expect(image().find(magenta)).toBeDefined();
  await form.sync();
  expect(form.events({ event: "button" })).toEqual([]);
  await ok(leftClick(await on(form, "Count")));
  await form.saw({ event: "press", name: "Count" });
  // Just outside its frame, where the halo is.
  const beside = await pixel(form.window, { x: -8, y: 100 });
  expect(coloursIn(image(), beside, [beside[0] + 4, beside[1] + 50])).toEqual(["58,62,70"]);

  agent.configure({ screenTool: true, approval: "ask", blockedApps: ["gtk3.py"] });
  expect((await ok(screenshot)).image().find(magenta)).toBeUndefined();
});
