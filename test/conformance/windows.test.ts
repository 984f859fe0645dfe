import { describe, expect, onTestFinished, test } from "vitest";
import { decodeImage, magenta } from "../rig/image.ts";
import { Caller, click, fails, InWindow } from "./caller.ts";
import { platform } from "./stage.ts";

const stage = await platform.start();
const pointer = { x: 1900, y: 900 };
await stage.person.move(pointer);
const toolkit = Object.keys(platform.toolkits)[0]!;
// An app that has just started can take seconds to answer on a busy machine.
const patience = { hungMs: 30_000 };
const caller = await Caller.join(stage, "Agent", patience);
const [back, front] = [await stage.form(toolkit, { title: "Back" }), await stage.form(toolkit, { title: "Front é" })];
const [inBack, inFront] = [await caller.window(back.title), await caller.window(front.title)];

async function cover() {
  await stage.person.place(back.window, { x: 100, y: 100 });
  await stage.person.place(front.window, { x: 160, y: 60 });
  await stage.person.activate(front.window);
  await Promise.all([back.forget(), front.forget()]);
}

test("windows go from front to back, with their processes and this agent's ancestors", async () => {
  await cover();
  const { windows, processes, ancestors } = await caller.request("windows", {});
  const forms = windows.filter(({ pid }) => pid === front.pid || pid === back.pid);
  expect(forms).toMatchObject([
    { id: front.window, pid: front.pid, title: "Front é", kind: "normal", state: "normal", focused: true },
    { id: back.window, pid: back.pid, bounds: { width: 880, height: 620 + (platform.limits?.titleBar ?? 0) } },
  ]);
  expect(forms[1]?.focused).toBeFalsy();
  expect(processes.find(({ pid }) => pid === back.pid)).toMatchObject({
    executable: expect.any(String),
    argv: expect.arrayContaining(["Back"]),
  });
  expect(ancestors.flat()).toContain(stage.ancestor ?? process.ppid);
});

test("a dialog names its owner, and change returns when it opens", async () => {
  const changed = caller.request("change", { waitMs: 600_000 }, { timeoutMs: 20_000 });
  await back.tell({ do: "press", name: "Open dialog…" });
  await changed;
  const dialog = await caller.window("Question");
  expect(await dialog.listed()).toMatchObject({ kind: "dialog", owner: back.window, pid: back.pid });
  expect((await dialog.listed())?.modal).toBe(platform.limits?.noModality ? undefined : true);
  await dialog.act([{ do: "window", action: "close" }]);
  await back.saw({ event: "dialog", open: false });
  await fails(dialog.read(), "window_not_found");
});

test("change returns when the app announces one", async () => {
  await inBack.read();
  let [returned, count] = [false, 0];
  const changed = caller
    .request("change", { pid: back.pid, waitMs: 600_000 }, { timeoutMs: 20_000 })
    .finally(() => (returned = true));
  await expect
    .poll(() => back.set("Status", `Status: ${count++}`).then(() => returned), { timeout: 20_000 })
    .toBe(true);
  await changed;
});

test("a window is not reached under another process's name, nor an element through another window", async () => {
  await fails(new InWindow(caller, { ...inFront.scope, window: back.window }).read(), "window_not_found");
  await fails(new InWindow(caller, { ...inBack.scope, start: "earlier" }).capture(), "window_not_found");
  const handle = await inBack.handle("Count");
  await fails(inFront.inspect(handle), "element_not_found");
  await fails(inFront.act([{ do: "action", handle, action: "press" }]), "element_not_found", "none");
});

describe("a covered window", () => {
  test("is captured with nothing of the window on top", async () => {
    if (platform.limits?.noCapture) return fails(inBack.capture(), "screenshot_failed");
    await cover();
    const { x, y } = await back.middle("Mark");
    if (platform.limits?.noCoveredCapture) {
      const image = decodeImage((await inBack.capture({ region: { x: 70, y: 0, width: 800, height: 570 } })).data);
      expect(image.find([128, 128, 128], 0)).toEqual({ x: 0, y: 0, width: 800, height: 570 });
      for (const colour of [magenta, [255, 255, 255] as const]) expect(image.find([...colour])).toBeUndefined();
      return;
    }
    expect(decodeImage((await inBack.capture()).data).find(magenta)).toEqual({
      x: x - 15,
      y: y - 15,
      width: 30,
      height: 30,
    });
  });

  test("gets a click, or nothing does", async () => {
    await cover();
    const outcome = await inBack.act([click(await back.middle("Mark"))], { foreground: false }).then(
      () => "sent",
      ({ code }) => code,
    );
    expect(["sent", "window_not_focused"]).toContain(outcome);
    if (outcome === "sent") await back.saw({ event: "click", onMark: true });
    await front.sync();
    expect(front.events({ event: "button" })).toEqual([]);
    expect(await stage.person.focus()).toBe(front.window);
  });

  test("is raised for a click when foreground allows, and the pointer stays", async () => {
    await cover();
    await inBack.act([click(await back.middle("Mark"))], { foreground: true });
    await back.saw({ event: "click", onMark: true });
    expect(front.events({ event: "button" })).toEqual([]);
    await expect.poll(() => stage.person.pointer()).toEqual(pointer);
  });
});

test("the window primitive returns when its change shows", async () => {
  await cover();
  for (const [action, bounds, facts] of [
    ["move", { x: 300, y: 200 }, { bounds: { x: 300, y: 200 } }],
    ["resize", { width: 950, height: 700 }, { bounds: { x: 300, y: 200, width: 950, height: 700 } }],
    ["maximize", undefined, { state: "maximized" }],
    ["restore", undefined, { state: "normal" }],
    ["minimize", undefined, { state: "minimized" }],
    ["focus", undefined, { state: "normal", focused: true }],
  ] as const) {
    const acting = inBack.act([{ do: "window", action, ...(bounds && { bounds }) }], { foreground: true });
    if (action === "maximize" && platform.limits?.noMaximize) {
      await fails(acting, "unsupported_capability", "none");
      continue;
    }
    await acting;
    expect(await inBack.listed(), action).toMatchObject(facts);
  }
  expect(await stage.person.focus()).toBe(back.window);
});

test("a suspended app fails its own calls, and answers again once it runs", async () => {
  const handle = await inBack.handle("Name");
  await caller.rejoin({ hungMs: 1500 });
  const resume = await stage.suspend(back.pid);
  onTestFinished(async () => void (await resume()));
  await fails(inBack.read(), "action_timeout");
  await fails(inBack.inspect(handle), "action_timeout");
  expect(await inBack.listed()).toBeDefined();
  await resume();
  await caller.rejoin(patience);
  await back.sync();
  await inBack.shows(handle, { name: "Name" });
});

test("other calls are answered while one waits for a busy app", async () => {
  const busy = await stage.form(toolkit, { title: "Busy" });
  onTestFinished(() => busy.close());
  const patient = await Caller.visit(stage, "Patient", { hungMs: 60_000 });
  const [inBusy, other] = [await patient.window(busy.title), await patient.window(front.title)];
  await inBusy.read();
  await busy.tell({ do: "freeze", ms: 600_000 });
  const waiting = inBusy.read().then(
    () => "read",
    () => "failed",
  );
  await other.find("Count");
  expect(await Promise.race([waiting, "still waiting"])).toBe("still waiting");
});

test("an installed app is listed and launched", async () => {
  const env = await stage.install("Installed");
  const { apps } = await caller.request("installed", {});
  const { entry } = apps.find(({ name }) => name === "Installed")!;
  await caller.request("control", { epoch: caller.epoch, waitMs: 0 });
  await caller.request("launch", { epoch: caller.epoch, entry, env, background: false });
  await (await caller.window("Installed")).find("Count");
});
