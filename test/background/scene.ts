// A desktop on which the person works in one app, in front of whatever the agent works in.
import { afterAll } from "vitest";
import { connectHelper } from "../../server/helper/connect.ts";
import { Caller } from "../conformance/caller.ts";
import { Person, startFixture, testDesktop } from "../rig/index.ts";
import type { App, DesktopOptions, FixtureOptions, Toolkit } from "../rig/index.ts";

export async function scene(options: DesktopOptions = {}, personsToolkit: Toolkit = "gtk3") {
  const desktop = await testDesktop(options);
  const person = new Person(desktop);
  const theirs = await startFixture(desktop, personsToolkit, { title: "The person's" });
  await person.place(theirs.window, { x: 300, y: 200 });
  const caller = new Caller(await connectHelper(desktop.env), "Agent");
  await caller.rejoin({});
  afterAll(() => {
    caller.client.close();
  });

  /** Puts an app partly behind the person's, and gives the agent's way into it. */
  async function behind(app: Pick<App, "title" | "window">) {
    const inside = await caller.window(app.title);
    await inside.act([{ do: "window", action: "move", bounds: { x: 40, y: 80 } }]);
    await person.activate(theirs.window);
    return inside;
  }

  return {
    desktop,
    person,
    theirs,
    caller,
    behind,

    form: async (toolkit: Toolkit, fixture: FixtureOptions = {}) => {
      const app = await startFixture(desktop, toolkit, fixture);
      // Some window managers focus a new window only once it has drawn, which may be after the person has gone back.
      await person.activate(app.window);
      return Object.assign(app, { inside: await behind(app) });
    },

    release: async () => {
      caller.epoch = (await caller.request("release", {})).epoch;
    },

    hasOwnDevices: async () => (await desktop.run("xinput", ["list", "--name-only"])).includes("halohand"),
  };
}

export const type = (text: string) => ({ do: "type" as const, text });
export const paste = (text: string) => ({ do: "paste" as const, text, key: "v", modifiers: ["ctrl" as const] });
