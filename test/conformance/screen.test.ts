// What the whole-screen tool needs of a helper.
import { beforeEach, expect, test } from "vitest";
import { contains, measuredFrom, overlap } from "../../server/view/rectangles.ts";
import { decodeImage, magenta } from "../rig/image.ts";
import { Caller, click, fails } from "./caller.ts";
import { platform } from "./stage.ts";

const stage = await platform.start();
const toolkit = Object.keys(platform.toolkits)[0]!;
const caller = await Caller.join(stage, "Agent", { hungMs: 30_000 });
const [back, front] = [await stage.form(toolkit, { title: "Back" }), await stage.form(toolkit, { title: "Front" })];
const [inBack, inFront] = [await caller.window(back.title), await caller.window(front.title)];
const screen = () => caller.request("screen", {});

beforeEach(async () => {
  await stage.person.place(back.window, { x: 1000, y: 300 });
  await stage.person.place(front.window, { x: 160, y: 60 });
  await stage.person.activate(front.window);
});

test("layers go from front to back, each around its window and on the main monitor, without the halo", async () => {
  const { monitors, layers } = await screen();
  const forms = layers.filter(({ window }) => window === front.window || window === back.window);
  expect(forms.map(({ window }) => window)).toEqual([front.window, back.window]);
  const { bounds } = (await inFront.listed())!;
  expect(overlap(forms[0]!.bounds, bounds)).toEqual(bounds);
  expect(contains(monitors[0]!, bounds)).toBe(true);

  await inFront.act([{ do: "move", to: await front.middle("Mark") }], { point: { x: 9, y: 9 } });
  expect((await screen()).layers).toEqual(layers);
});

test("a part of a window is captured where it lies", async () => {
  if (platform.limits?.noCapture) return fails(inFront.capture(), "screenshot_failed");
  const { x, y } = await front.middle("Mark");
  const region = { x: x - 35, y: y - 25, width: 100, height: 60 };
  const { data, area } = await inFront.capture({ region, maxSize: 100 });
  expect(area).toEqual(region);
  expect(decodeImage(data).find(magenta)).toEqual({ x: 20, y: 10, width: 30, height: 30 });
});

test("an open menu is a popup of its window, above it, and a point of it takes a click", async () => {
  await inFront.act([click(await front.middle("Options"), { button: "right" })]);
  const item = (await inFront.inspect(await inFront.handle("Duplicate", "menuitem")))!.bounds!;
  if (platform.limits?.noPopups) {
    expect([item, (await screen()).layers.filter(({ popup }) => popup)]).toEqual([undefined, []]);
    return inFront.press("Duplicate", "menuitem");
  }
  const at = { x: item.x + (item.width >> 1), y: item.y + (item.height >> 1) };
  const { bounds } = (await inFront.listed())!;
  const { layers } = await screen();
  expect(layers.find((layer) => contains(measuredFrom(bounds, layer.bounds), at))).toMatchObject({
    window: front.window,
    popup: true,
  });
  await inFront.act([click(at)], { foreground: true });
  await front.saw({ event: "press", name: "Duplicate" });
});

test("a minimized window is no layer", async () => {
  await inBack.act([{ do: "window", action: "minimize" }], { foreground: true });
  await expect.poll(async () => (await screen()).layers.filter(({ window }) => window === back.window)).toEqual([]);
  await inBack.act([{ do: "window", action: "focus" }], { foreground: true });
});

test("with anyInput, the agent's own input raises no fence, and the person's pointer does wherever it moves", async () => {
  const mark = [click(await front.middle("Mark"))];
  async function control(waitMs = 0) {
    await inFront.listed();
    return caller.request("control", { epoch: caller.epoch, in: inFront.scope, waitMs, anyInput: true });
  }
  await caller.rejoin({ fenceMs: 2000 });
  await control(10_000);
  for (let turn = 0; turn < 2; turn++) await inFront.send(mark, { foreground: true, anyInput: true });

  await stage.person.move({ x: 1900, y: 20 });
  await expect.poll(() => control()).toEqual({ fenced: true });
  await caller.rejoin({ fenceMs: 600_000 });
  await front.forget();
  await fails(inFront.send(mark, { foreground: true, anyInput: true }), "user_active", "none");
  await front.sync();
  expect(front.events({ event: "button" })).toEqual([]);
  const touched = (await caller.request("windows", {})).processes.filter(({ touchedAt }) => touchedAt);
  expect(touched.map(({ pid }) => pid)).toEqual(platform.limits?.coarseFence ? [front.pid] : []);
});
