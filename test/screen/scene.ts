// Two monitors of different sizes, with an app on each.
import { expect, onTestFinished } from "vitest";
import type { Point } from "../../server/helper/shapes.ts";
import { Agent, decodeImage, Person, startFixture, testDesktop, type Fixture } from "../rig/index.ts";

export const monitors = [
  { x: 0, y: 0, width: 1600, height: 1000, scale: 0.8 },
  { x: 1600, y: 200, width: 1000, height: 800, scale: 1 },
];

export async function scene() {
  const desktop = await testDesktop({ size: "2600x1000" });
  const person = new Person(desktop);
  for (const [index, { x, y, width, height }] of monitors.entries()) {
    const [name, output] = index === 0 ? ["*left", "screen"] : ["right", "none"];
    await desktop.run("xrandr", ["--setmonitor", name, `${width}/300x${height}/200+${x}+${y}`, output]);
  }
  const [form, other] = await Promise.all([
    startFixture(desktop, "gtk3", { title: "Left form" }),
    startFixture(desktop, "qt5", { title: "Right form" }),
  ]);

  async function arrange() {
    await person.place(form.window, { x: 30, y: 60 });
    await person.place(other.window, { x: 1640, y: 250 });
    await person.activate(form.window);
    await Promise.all([form.forget(), other.forget()]);
  }

  async function connect(settings = {}, name?: string) {
    const agent = await Agent.connect(desktop, { name, settings: { screenTool: true, ...settings } });
    onTestFinished(() => agent.close());
    const run = async (...actions: object[]) => {
      const reply = await agent.call("computer", { actions });
      return { ...reply, image: (index = -1) => decodeImage(reply.images.at(index)!.data) };
    };
    const ok = async (...actions: object[]) => {
      const reply = await run(...actions);
      expect(reply.isError, reply.text).toBe(false);
      return reply;
    };
    return { agent, run, ok };
  }

  /** A point of a window, in the pixels of its monitor's screenshot. */
  async function pixel(window: number, at: Point, { x, y, scale } = monitors[0]!) {
    const bounds = await desktop.bounds(window);
    return [Math.floor((bounds.x + at.x - x) * scale), Math.floor((bounds.y + at.y - y) * scale)] as [number, number];
  }

  const on = async (app: Fixture, name: string, monitor = monitors[0]) =>
    pixel(app.window, await app.middle(name), monitor);

  return { desktop, person, form, other, arrange, connect, pixel, on };
}

export const screenshot = { action: "screenshot" };
export const leftClick = (coordinate: number[]) => ({ action: "left_click", coordinate });
export const type = (text: string) => ({ action: "type", text });
export const key = (text: string) => ({ action: "key", text });
