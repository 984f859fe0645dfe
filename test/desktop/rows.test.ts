// The pointer on rows at the edge of a list, where headers lie over them and a drag makes the list scroll.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Agent, id, launch, python, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());

test.each([
  ["gtk3", "row"],
  ["gtk3", "cell"],
  ["gtk4", "row"],
  ["qt5", "row"],
  ["qt5", "cell"],
])("in %s, a %s under the headers or the scroll bar gets its double click", async (toolkit, role) => {
  const before = await desktop.windows();
  const child = desktop.spawn(python, ["-B", join(import.meta.dirname, "scrolled_rows.py"), toolkit]);
  onTestFinished(() => void child.kill());
  let log = "";
  child.stdout.on("data", (text) => (log += text));
  const { id: window } = await desktop.window("Scrolled rows", before);
  await agent.ok("wait_for", { window, name: "r05", role });
  await agent.ok("click", { window, name: "r05", role, count: 2 });
  await expect.poll(() => log).toBe("r05\n");

  const last = [...(await agent.ok("get_app_state", { window })).matchAll(/"(r\d\d)/g)].at(-1)[1];
  await agent.ok("click", { window, name: last, role, count: 2 });
  await expect.poll(() => log).toBe(`r05\n${last}\n`);
});

test.each([
  ["first", 0],
  ["last", -1],
])("a file that is dropped on the %s folder in view goes into that one", async (edge, index) => {
  const home = join(desktop.home, edge);
  for (let n = 10; n < 70; n++) desktop.write(`${edge}/folders/d${n}/kept`, "");
  // At some of them, only a sliver of the last row shows.
  const heights = [400, 404, 408, 412, 416, 420];
  for (const height of heights) desktop.write(`${edge}/files/${height}.txt`, "");
  const windows = [];
  for (const [folder, shows] of Object.entries({ folders: "d10", files: "420.txt" })) {
    const app = await launch(desktop, "thunar", [join(home, folder)], { title: new RegExp(`^${folder}`) });
    if (windows.length === 0) onTestFinished(() => app.close());
    const { window } = app;
    await agent.ok("manage_window", { window, action: "move", bounds: { x: 40 + 700 * windows.length, y: 40 } });
    await agent.ok("wait_for", { window, name: shows, role: "row", timeout_ms: 45_000 });
    windows.push(window);
  }
  const [folders, files] = windows;
  const list = id(await agent.ok("get_app_state", { window: folders }), /table rows=60/);
  await agent.ok("scroll", { element: list, direction: "down", pages: 1 });

  for (const height of heights) {
    const name = `${height}.txt`;
    await agent.ok("manage_window", { window: folders, action: "resize", bounds: { width: 640, height } });
    const state = await agent.ok("get_app_state", { window: folders });
    const folder = [...state.matchAll(/row "(d\d\d)/g)].at(index)[1];
    const to = { element: id(state, new RegExp(`row "${folder}`)) };
    await agent.ok("drag", { from: { window: files, name, role: "row" }, to });
    await expect
      .poll(() => readdirSync(home, { recursive: true }).filter((path) => path.endsWith(name)))
      .toEqual([`folders/${folder}/${name}`]);
    await agent.ok("wait_for", { window: files, name, role: "row", gone: true });
  }
});
