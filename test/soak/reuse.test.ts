// Cases that a soak meets only by chance.
import { afterAll, expect, test } from "vitest";
import { Agent, id, testDesktop } from "../rig/index.ts";
import { ChurningApp } from "./app.ts";
import { emptyRecord } from "./record.ts";

const desktop = await testDesktop();
const agent = await Agent.connect(desktop);
afterAll(() => agent.close());
await agent.ok("list_apps");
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
  await qt.tell({ do: "reuse when toggled" });
  expect(await agent.ok("set_value", { element, value: "false" })).toMatch(/^unverified .*reused/);
});
