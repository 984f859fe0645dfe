// What is Windows' own, through the built server on Windows' Node.
import { once } from "node:events";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { until } from "../../scripts/desktop/until.ts";
import { decodeImage, magenta } from "../rig/image.ts";
import { bin, connect, enter, startAgent, startPerson } from "./pc.ts";

const person = await startPerson();
const [form, theirs] = [await person.form("Ours"), await person.form("Theirs")];
await person.place(form.window, { x: 40, y: 40 });
await person.place(theirs.window, { x: 1000, y: 40 });
const { windows } = await person.look();
afterAll(async () => {
  await Promise.all([form.close(), theirs.close()]);
  person.hands.socket.destroy();
});
beforeEach(async () => {
  await person.activate(theirs.window);
  await Promise.all([form.set("Name", ""), form.forget(), theirs.forget()]);
});

const inForm = { app: form.app, window: form.window };
const field = { ...inForm, role: "textbox", name: "Name" };

async function visit(settings?: object) {
  const agent = await startAgent(settings);
  onTestFinished(async () => {
    agent.close();
    const watcher = await connect();
    await expect.poll(() => watcher.request("status", {})).toEqual({ mine: false });
    watcher.close();
  });
  return agent;
}

/** The halo and the named pointer, which are the helper's untitled windows. */
async function marks() {
  const client = await connect();
  const { pid } = await client.request("hello", {}).finally(() => client.close());
  return async () => (await person.look()).windows.filter((window) => window.pid === pid && window.title === "");
}

test("the person's Allow on the card lets the agent read", async () => {
  const reading = (await visit({ approval: "ask" })).ok("get_app_state", inForm);
  await person.answer("Allow");
  expect(await reading).toContain('button "Count"');
  expect(await person.focus()).toBe(theirs.window);
});

test("text goes into a window behind, and keys only with restore_window", async () => {
  const agent = await visit();
  await agent.ok("type_text", { ...field, text: "é👍" });
  await form.holds("Name", "é👍");
  expect((await agent.call("press_key", { ...field, key: "Backspace" })).text).toMatch(
    /^window_not_focused:[^]*delivery: none$/,
  );
  expect(await person.focus()).toBe(theirs.window);
  await agent.ok("type_text", { ...field, text: "語", keystrokes: true, restore_window: true });
  await form.holds("Name", "é👍語");
  await theirs.sync();
  expect(theirs.events({ event: "key" })).toEqual([]);
});

test("a paste puts back every format, and leaves a concealed one alone", async () => {
  const agent = await visit();
  const paste = () => agent.call("paste_text", { ...field, text: "pasted", restore_window: true });
  await person.hands.tell({ do: "copy", formats: { UnicodeText: "theirs", "An app's own": "x" } });
  await paste();
  await form.holds("Name", "pasted");
  expect(await person.hands.tell({ do: "clipboard" })).toMatchObject({
    text: "theirs",
    formats: expect.arrayContaining(["An app's own", "CanUploadToCloudClipboard"]),
  });
  const secret = { UnicodeText: "secret", ExcludeClipboardContentFromMonitorProcessing: "1" };
  await person.hands.tell({ do: "copy", formats: secret });
  onTestFinished(async () => void (await person.hands.tell({ do: "copy", formats: { UnicodeText: "plain" } })));
  expect((await paste()).text).toMatch(/^unsupported_capability:/);
  expect(await form.value("Name")).toBe("pasted");
});

test("the halo follows its window, lets clicks through, is in no screenshot, and goes with `halohand stop`", async () => {
  const [agent, shown] = [await visit(), await marks()];
  const halo = async () => (await shown()).find(({ bounds }) => bounds.width > 880)?.bounds;
  // The named pointer shows for a moment only, so the agent clicks until it has been seen.
  let seen = false;
  const pointer = async () => (await shown()).some(({ bounds }) => bounds.width < 880);
  const watching = until("the named pointer", pointer, 45_000).finally(() => (seen = true));
  while (!seen) await agent.ok("click", { ...inForm, role: "button", name: "Count" });
  await watching;
  const [before, home] = [await until("the halo", halo), windows.find(({ id }) => id === form.window)!.bounds];
  expect([before.x < home.x, before.x + before.width > home.x + home.width]).toEqual([true, true]);
  const { images } = await agent.call("screenshot", inForm);
  expect(decodeImage(images[0]!.data).find([0x7c, 0x4d, 0xff], 30)).toBeUndefined();

  await person.place(form.window, { x: 70, y: 40 });
  await expect.poll(halo).toEqual({ ...before, x: before.x + 30 });
  expect(await person.focus()).toBe(theirs.window);
  await person.click(await form.middle("Mark"), form.window);
  await form.saw({ event: "click", onMark: true });

  await once((await enter({ run: ["node", bin, "stop"] })).socket.resume(), "close");
  await expect.poll(shown).toEqual([]);
});

test("the helper outlives the server that started it", async () => {
  const old = await connect();
  await expect.poll(() => old.request("retire", {})).toEqual({ retiring: true });
  await until("the helper to leave", () => old.closed);
  const starter = await startAgent();
  await starter.ok("list_apps");
  const client = await connect();
  onTestFinished(() => client.close());
  starter.close();
  await expect.poll(async () => (await client.request("windows", {})).ancestors).toEqual([]);
  expect(await client.request("status", {})).toEqual({ mine: false });
});

test("the whole-screen tool clicks and types where its image shows, and masks an app that is not allowed", async () => {
  const stranger = await visit({ screenTool: true, approval: "ask" });
  const agent = await visit({ screenTool: true });
  await expect
    .poll(async () => (await agent.call("get_app_state", inForm)).text, { timeout: 60_000 })
    .toContain("Count");
  const shot = await agent.call("computer", { action: "screenshot" });
  const [left, top, right] = JSON.parse(/"Ours" .* (\[.*\])/.exec(shot.text)![1]!);
  const image = decodeImage(shot.images[0]!.data);
  const mark = image.find(magenta)!;
  expect(mark.x).toBeGreaterThan(left);
  expect(mark.x).toBeLessThan(right);
  expect(mark.y).toBeGreaterThan(top);
  const click = { action: "left_click", coordinate: [mark.x + 8, mark.y + 8] };
  await agent.ok("computer", { actions: [click, { action: "key", text: "F5" }] });
  await form.saw({ event: "click", onMark: true });
  await form.saw({ event: "key", key: "F5" });

  const masked = await stranger.call("computer", { action: "screenshot" });
  expect(decodeImage(masked.images[0]!.data).find(magenta)).toBeUndefined();
  expect(masked.text).toContain("not allowed yet");
});
