import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Point } from "../../server/helper/shapes.ts";
import { decodeImage, until } from "../rig/index.ts";
import { scene } from "./scene.ts";

const { desktop, person, form, other, marks, count, connect, helperPid } = await scene();

/** Whether the screen shows the halo's violet and blue just left of this point of the window's edge. */
async function haloAt({ x, y }: Point): Promise<boolean> {
  const screen = decodeImage(await desktop.screenshot());
  return [2, 3, 4].some((left) => {
    const [red = 0, green = 0, blue = 0] = screen.at({ x: x - left, y });
    return blue > 220 && red < 140 && green < 140;
  });
}

async function edge(): Promise<Point> {
  const { x, y } = await desktop.bounds(form.window);
  return { x, y: y + 150 };
}

describe.each(["without", "with"])("%s a compositor", (kind) => {
  test("the halo follows its window, stays under what covers it, and lets a click through", async () => {
    if (kind === "with") {
      const compositor = desktop.spawn("xcompmgr");
      onTestFinished(async () => {
        compositor.kill();
        await once(compositor, "exit");
      });
    }
    await person.place(form.window, { x: 60, y: 60 });
    await person.place(other.window, { x: 900, y: 330 });
    const agent = await connect();
    await agent.ok("click", count);
    await until("the halo", async () => haloAt(await edge()));
    expect(await person.focus()).toBe(other.window);

    const before = await edge();
    await person.place(form.window, { x: 200, y: 120 });
    await until("the halo to follow", async () => (await haloAt(await edge())) && !(await haloAt(before)));

    await person.place(other.window, { x: 20, y: 100 });
    await until("the halo to be covered", async () => !(await haloAt(await edge())));
    await person.activate(form.window);
    await until("the halo to rise", async () => haloAt(await edge()));
    const { x, y } = await edge();
    await person.click({ x: x - 3, y });
    await other.saw({ event: "button", down: true });

    await person.xdotool("windowminimize", form.window);
    await until("the halo to go with its window", async () => (await marks()).length === 0);
    await person.activate(form.window);
    await until("the halo to come back", async () => (await marks()).length > 0);
    await person.place(other.window, { x: 900, y: 330 });
    await person.activate(other.window);
  });
});

test("a read shows the halo for a moment", async () => {
  const agent = await connect();
  await until("the glance", async () => {
    await agent.ok("get_app_state", { app: form.app });
    return (await marks()).length > 0;
  });
  await until("the glance to end", async () => (await marks()).length === 0);
});

test("a card takes no focus, and ends with the helper", async () => {
  const agent = await connect({ settings: { approval: "ask" } });
  const reading = agent.call("get_app_state", { app: form.app });
  await desktop.window("halohand");
  await person.type("still mine");
  await other.saw({ event: "key", key: "e" });
  expect(await person.focus()).toBe(other.window);
  process.kill(await helperPid(), "SIGKILL");
  expect((await reading).isError).toBe(true);
  await until("the card to go", async () => (await person.cards()).length === 0);
});
