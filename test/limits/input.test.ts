// Each limit on a call's arguments, at ten times its size, in a server whose heap is capped.
import { afterAll, expect, test } from "vitest";
import { limits } from "../../server/limits.ts";
import { cappedAgent } from "./capped.ts";
import { startFixture, testDesktop } from "../rig/index.ts";

const desktop = await testDesktop();
const [agent, form] = await Promise.all([cappedAgent(desktop), startFixture(desktop, "gtk3")]);
afterAll(() => agent.close());

const notes = { app: form.app, name: "Notes" };
const tooMuch = (unit: string, limit: number) => unit.repeat((10 * limit) / Buffer.byteLength(unit));
const step = (args: object) => ({ tool: "type_text", args: { ...notes, ...args } });
const text = /^invalid_argument: .*1 MiB/;
const many = (count: number, item: unknown) => Array(count).fill(item);

const cases: [what: string, tool: string, args: () => object, answer: RegExp][] = [
  ["typed text", "type_text", () => ({ ...notes, text: tooMuch("x", limits.textBytes) }), text],
  ["pasted text", "paste_text", () => ({ ...notes, text: tooMuch("👍", limits.textBytes) }), text],
  ["a value", "set_value", () => ({ ...notes, value: tooMuch('"}\\]', limits.textBytes) }), text],
  ["an expected value", "click", () => ({ ...notes, expect: { value: tooMuch("x", limits.textBytes) } }), text],
  ["text over a batch", "run_steps", () => ({ steps: many(20, step({ text: "x".repeat(2 ** 19) })) }), text],
  ["a whole message", "type_text", () => ({ ...notes, text: tooMuch("x", limits.messageBytes) }), text],
  ["keystrokes", "type_text", () => ({ ...notes, text: tooMuch("x", limits.keystrokes), keystrokes: true }), /8,000/],
  ["steps", "run_steps", () => ({ steps: many(10 * limits.steps, step({ text: "x" })) }), /^batch_too_large: .*20/],
  ["a wait", "wait_for", () => ({ ...notes, timeout_ms: 10 * limits.waitMs }), /60 s/],
  ["an offset", "read_text", () => ({ ...notes, offset: 10 * limits.documentCharacters }), /8000000/],
  ["clicks", "click", () => ({ ...notes, count: 30 }), /count: .*3/],
  ["modifiers", "click", () => ({ ...notes, modifiers: many(80, "Shift") }), /modifiers: .*8/],
  ["a name", "find", () => ({ app: form.app, name: tooMuch("x", 4096) }), /name: .*4096/],
  ["a key", "press_key", () => ({ ...notes, key: tooMuch("x", 100) }), /key: .*100/],
  ["pages", "scroll", () => ({ ...notes, direction: "down", pages: 1000 }), /pages: .*100/],
  ["a menu's path", "select_menu", () => ({ app: form.app, path: many(100, "File") }), /path: .*10/],
  [
    "a window's size",
    "manage_window",
    () => ({ app: form.app, action: "resize", bounds: { width: 163_840, height: 163_840 } }),
    /width: .*16384/,
  ],
  // These fit into a message, and each wrong item would cost a complaint.
  ["wrong steps by the million", "run_steps", () => ({ steps: many(3e6, 0) }), /^(batch_too_large|invalid_argument)/],
  ["wrong modifiers by the million", "click", () => ({ ...notes, modifiers: many(3e6, 0) }), /^invalid_argument/],
  ["empty maps by the million", "click", () => ({ ...notes, modifiers: many(2.5e6, {}) }), /^invalid_argument/],
  ["a key of a megabyte", "click", () => ({ ...notes, ["k".repeat(1e6)]: 1 }), /unknown key/],
];

test.each(cases)("%s is refused, naming the limit, and the server goes on", async (_, tool, args, answer) => {
  await form.forget();
  const reply = await agent.call(tool, { ...args() });
  expect(reply.text.length).toBeLessThanOrEqual(limits.resultCharacters);
  expect(reply).toMatchObject({ isError: true, text: expect.stringMatching(answer) });
  expect(reply.text).toMatch(/^(invalid_argument|batch_too_large): /);
  expect(await agent.ok("list_apps")).toContain("gtk3");
  await form.sync();
  expect(form.log).toEqual([]);
});

test("the longest text passes even if JSON has to spell out each character", async () => {
  const value = "\u0001".repeat(limits.textBytes);
  expect((await agent.call("set_value", { app: "No such app", name: "x", value })).text).toMatch(/^app_not_found/);
});

test("a request that is no tool call and too long gets an error of the protocol's", async () => {
  const cursor = tooMuch("x", limits.textBytes);
  await expect(agent.client.listTools({ cursor })).rejects.toThrow(/at most 8 MiB/);
  expect((await agent.client.listTools()).tools).not.toEqual([]);
});
