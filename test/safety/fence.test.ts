import { expect, test } from "vitest";
import { scene } from "./scene.ts";

const { person, form, other, count, longTyping, connect } = await scene();

async function presses(): Promise<number> {
  await form.sync();
  return form.events({ event: "press", name: "Count" }).length;
}

test("a key from before control began makes the action wait for quiet, and then run", async () => {
  const agent = await connect();
  await person.activate(form.window);
  await person.press("F9");
  const key = await form.saw({ event: "key", key: "F9", down: true });
  await agent.ok("click", count);
  const press = await form.saw({ event: "press", name: "Count" });
  // A bound that load can only widen.
  expect(press.time - key.time).toBeGreaterThan(2000);
  await person.activate(other.window);
});

test("typing in another app and moving the mouse over this one hold nobody off", async () => {
  const agent = await connect();
  await agent.ok("click", count);
  await person.click(await other.middle("Name"), other.window);
  await person.type("mine");
  await person.move(await form.middle("Canvas"), form.window);
  await person.xdotool("mousemove_relative", 10, 10);
  await agent.ok("click", count);
  expect(await presses()).toBe(2);
  await other.holds("Name", "mine");
});

test("answering a card that lies over the app holds nobody off", async () => {
  await person.place(form.window, { x: 1000, y: 0 });
  const agent = await connect({ settings: { approval: "each-action" } });
  await Promise.all([agent.ok("get_app_state", { app: form.app }), person.answer("Allow")]);
  for (const expected of [1, 2]) {
    const click = agent.ok("click", count);
    await person.answer("Allow");
    await click;
    expect(await presses()).toBe(expected);
  }
  await person.place(form.window, { x: 30, y: 60 });
});

test("a click in the app holds the agent off, and it learns what changed", async () => {
  const agent = await connect();
  await agent.ok("click", count);
  await person.click(await form.middle("Subscribe"), form.window);
  expect((await agent.call("click", count)).text).toMatch(/^user_active:.*"Subscribe" .*checked.*delivery: none$/s);
  expect(await presses()).toBe(1);
  await agent.ok("click", count);
  expect(await presses()).toBe(2);
});

test("a key in the app holds the agent off, and it learns what changed", async () => {
  const agent = await connect();
  await person.activate(form.window);
  await form.tell({ do: "focus", name: "Name" });
  await agent.ok("click", count);
  await form.tell({ do: "focus", name: "Name" });
  await person.type("Ada");
  expect((await agent.call("click", count)).text).toMatch(/^user_active:.*"Name" = "Ada"/s);
  expect(await presses()).toBe(1);
});

test("scrolling over the app ends a typing run", async () => {
  const agent = await connect();
  await person.activate(other.window);
  const typing = agent.call("type_text", longTyping);
  const canvas = await form.middle("Canvas");
  await form.saw({ event: "key", key: "w" });
  await person.click(canvas, form.window, 5);
  expect((await typing).text).toMatch(/^user_active:.*delivery: maybe$/s);
  expect(String(await form.value("Notes")).length).toBeLessThan(longTyping.text.length);
});
