// Cases that a soak meets only by chance.
import { expect, test } from "vitest";
import { id } from "../rig/index.ts";
import { ChurningApp } from "./app.ts";
import { emptyRecord } from "./record.ts";
import { testSeat } from "./test-seat.ts";

const seat = await testSeat();
const { agent, desktop } = seat;
const qt = new ChurningApp(desktop, "qt5", { x: 100, y: 100 }, emptyRecord());
await qt.start();
const app = `pid:${qt.pid}`;
await agent.ok("wait_for", { app, name: "Ship" });

test("a button in a plain box that now shows another row is not pressed", async () => {
  const element = id(await agent.ok("get_app_state", { app }), /button "Ship"/);
  await qt.tell({ do: "recycle", kind: "row", index: 0 });
  expect((await agent.call("click", { element })).text).toMatch(/^element_not_found: .*something else/);
  await qt.tell({ do: "sync" });
  expect(qt.log.filter(({ event }) => event === "press")).toEqual([]);
});

test("what is read back from a box that has been reused meanwhile verifies nothing", async () => {
  const element = id(await agent.ok("get_app_state", { app }), /checkbox/);
  expect(await agent.ok("set_value", { element, value: "true" })).toMatch(/^verified/);
  await qt.tell({ do: "reuse", when: "toggled" });
  expect(await agent.ok("set_value", { element, value: "false" })).toMatch(/^unverified .*reused/);
  await qt.tell({ do: "reuse", when: "toggled" });
  const expecting = { element, value: "true", expect: { value: "false" } };
  expect(await agent.ok("set_value", expecting)).toMatch(/^unverified .*reused/);
});

test.each([
  ["focused", "type_text", { text: "stray" }],
  ["focused", "type_text", { text: "stray", keystrokes: true }],
  ["focused", "press_key", { key: "x" }],
  ["offered text", "paste_text", { text: "stray" }],
])("a field that is reused as it is %s gets nothing of %s %o", async (when, tool, args) => {
  const fields = (await agent.ok("get_app_state", { app })).split("\n").filter((line) => line.includes("textbox"));
  const [element, other] = fields.map((line) => id(line, /textbox/));
  await agent.ok("click", { element: other });
  await qt.tell({ do: "reuse", when });
  const { text } = await agent.call(tool, { element, ...args });
  await qt.tell({ do: "sync" });
  expect(qt.log.filter(({ event }) => event === "text")).toEqual([]);
  expect(text).toMatch(/^element_not_found: .*something else[^]*delivery: none$/);
});

test.each([
  ["type_text", "a field", { text: "stray", keystrokes: true }],
  ["paste_text", "a field", { text: "stray" }],
  ["press_key", "a field", { key: "x" }],
  ["paste_text", "the app", { text: "stray" }],
  ["press_key", "the app", { key: "x" }],
])("if the app moves the focus just before %s reaches %s, no field gets it", async (tool, aim, args) => {
  const element = id(await agent.ok("get_app_state", { app }), /textbox/);
  await agent.ok("press_key", { element, key: "End" });
  const key = /textbox "Note (\w+)"/.exec(await agent.ok("get_app_state", { app }))![1];
  let text = "";
  const call = async () => (text = await seat.call(tool, { ...(aim === "the app" ? { app } : { element }), ...args }));
  await seat.hold.during({ among: ["act"], nth: 1 }, call, () => qt.tell({ do: "refocus", kind: "field", key }));
  await qt.tell({ do: "sync" });
  expect(qt.log.filter(({ event }) => event === "text")).toEqual([]);
  expect(text).toMatch(/^focus_unverified: .*moved the focus[^]*delivery: none$/);
});

test("text after a tab goes to the field that has the focus by then, however late that shows", async () => {
  const state = await agent.ok("get_app_state", { app });
  const [first, second] = [...state.matchAll(/textbox "Note (\w+)"/g)].map(([, key]) => key);
  const element = id(state, /textbox/);
  await agent.ok("press_key", { element, key: "End" });
  const from = qt.log.length;
  const call = () => agent.ok("type_text", { element, text: "\tx", keystrokes: true });
  await seat.hold.during({ among: ["act"], nth: 2 }, call, () =>
    qt.tell({ do: "refocus", kind: "field", key: second }),
  );
  await qt.tell({ do: "sync" });
  expect(qt.log.slice(from)).toMatchObject([{ event: "churn" }, { event: "text", key: first, value: "x" }]);
});

test("a button that has another name only under the pointer is clicked", async () => {
  const state = await agent.ok("get_app_state", { app });
  const [element, key] = [id(state, /button "Send/), /button "Send (\w+)"/.exec(state)![1]];
  await qt.tell({ do: "rename on hover" });
  const from = qt.log.length;
  for (let round = 0; round < 5; round++) {
    await agent.ok("hover", { element: id(state, /checkbox/) });
    await agent.ok("get_app_state", { app });
    await agent.ok("click", { element });
  }
  await qt.tell({ do: "sync" });
  expect(qt.log.slice(from)).toMatchObject(Array(5).fill({ event: "press", key }));
});

test("a click finds a button that has been moved but not yet laid out", async () => {
  const gtk = new ChurningApp(desktop, "gtk4", { x: 700, y: 100 }, emptyRecord());
  await gtk.start();
  await agent.ok("wait_for", { app: `pid:${gtk.pid}`, name: "Ship" });
  const state = await agent.ok("get_app_state", { app: `pid:${gtk.pid}` });
  const [element, key] = [id(state, /button "Ship"/), /listitem "Order (\w+)"/.exec(state)![1]];
  for (let round = 0; round < 20; round++) {
    // The first change is drawn at once, so the second waits for a whole frame.
    await gtk.tell({ do: "recycle", kind: "button", index: 0 });
    await gtk.tell({ do: "reorder", kind: "row", index: 1 });
    await agent.ok("click", { element });
  }
  await gtk.tell({ do: "sync" });
  expect(gtk.log.filter(({ event }) => event === "press").map((line) => line.key)).toEqual(Array(20).fill(key));
});
