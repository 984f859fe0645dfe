// Every read and primitive, against each toolkit's fixture, while the person's focus is in another app.
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect } from "vitest";
import { until } from "../../scripts/desktop/until.ts";
import type { Fixture } from "../rig/fixture.ts";
import { accessibility } from "./accessibility.ts";
import { Caller, type InWindow } from "./caller.ts";
import { input } from "./input.ts";
import { reading } from "./reading.ts";
import { platform, type Stage } from "./stage.ts";

export interface Scene {
  stage: Stage;
  form: Fixture;
  window: InWindow;
  /** Where an open dialog is: in a window of its own, or in the form's, as on a web page. */
  dialog(title: string): Promise<InWindow>;
}

const stage = await platform.start();
const caller = await Caller.join(stage);
const theirs = await stage.form(Object.keys(platform.toolkits)[0]!, { title: "The person's" });
await stage.person.place(theirs.window, { x: 1000, y: 40 });
await stage.person.move({ x: 1900, y: 900 });
afterAll(() => caller.client.close());

describe.each(Object.entries(platform.toolkits))("%s", (toolkit, has) => {
  const scene = { stage } as Scene;

  scene.dialog = (title) =>
    until(`the dialog ${title}`, async () => {
      if ((await caller.request("windows", {})).windows.some((window) => window.title === title))
        return caller.window(title);
      return (
        (await scene.window.read()).elements.some(({ role, name }) => role === "dialog" && name === title) &&
        scene.window
      );
    });

  async function open() {
    scene.form = await stage.form(toolkit);
    await stage.person.place(scene.form.window, { x: 40, y: 40 });
    scene.window = await caller.window(scene.form.title);
  }

  beforeAll(open);
  afterAll(() => scene.form.close());
  beforeEach(async () => {
    await stage.person.activate(theirs.window);
    await Promise.all([scene.form.forget(), theirs.forget()]);
  });
  afterEach(async ({ task }) => {
    // A case that fails can leave a menu or a dialog open, which would fail the rest.
    if (task.result?.state === "fail") await scene.form.close().then(open);
    await theirs.sync();
    expect(theirs.log.filter(({ event }) => ["key", "button", "change"].includes(event))).toEqual([]);
    await expect.poll(() => stage.person.pointer(), { timeout: 10_000 }).toEqual({ x: 1900, y: 900 });
  });

  reading(scene, has);
  accessibility(scene, has);
  input(scene);
});
