// The person types and moves the mouse in one app, while the agent types with real keystrokes in five others.
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { click, fails, key } from "../conformance/caller.ts";
import { Agent, launch, toolkits, until } from "../rig/index.ts";
import { scene, type } from "./scene.ts";

const name = 'Añb "Zy" 42';
const notes = "First Line, with CAPITALS!\nsecond line: {a|b} @ 5€";
const sentence = "The Person's own words, 1 to 9; typed AS they come";

describe.each([
  ["openbox", "gtk3"],
  ["xfwm4", "web"],
  ["kwin_x11", "qt5"],
] as const)("under %s, with the person in %s", async (windowManager, personsToolkit) => {
  const { desktop, person, theirs, behind, form, release } = await scene({ windowManager }, personsToolkit);

  test("both texts are exact, and pointer, focus and stacking stay the person's", { timeout: 150_000 }, async () => {
    const file = desktop.write("letter.txt", "\n");
    const writer = await launch(desktop, "writer", [file], { title: /^letter.txt/ });
    await behind(writer);
    const forms = [];
    for (const toolkit of toolkits) forms.push(await form(toolkit));
    await release();
    const agent = await Agent.connect(desktop);
    onTestFinished(() => agent.close());

    await theirs.tell({ do: "focus", name: "Notes" });
    await person.move({ x: 700, y: 500 });
    await theirs.forget();
    let hints = "";
    const spy = desktop.spawn("xprop", ["-root", "-spy", "_NET_ACTIVE_WINDOW", "_NET_CLIENT_LIST_STACKING"]);
    spy.stdout.on("data", (chunk) => (hints += String(chunk)));
    await until("the first hints", () => hints.includes("STACKING"));

    const working = { agent: true };
    async function agentWorks(apps: string[]) {
      for (const app of apps) {
        await agent.ok("type_text", { app, name: "Name", role: "textbox", text: name, keystrokes: true });
        await agent.ok("type_text", { app, name: "Notes", role: "textbox", text: notes, keystrokes: true });
      }
      await agent.ok("type_text", { app: writer.app, text: "Dear Ñandú, 5€ is FINE", keystrokes: true });
      await agent.ok("press_key", { app: writer.app, key: "Ctrl+S" });
    }
    async function personWorks() {
      let typed = "";
      for (let step = 1; typed.length < 2000 || working.agent; step++) {
        await person.type(sentence, 8);
        typed += sentence;
        await person.xdotool("mousemove_relative", 1, 1);
        expect(await person.pointer()).toEqual({ x: 700 + step, y: 500 + step });
      }
      return typed;
    }
    const agentDone = agentWorks(forms.map(({ app }) => app)).finally(() => (working.agent = false));
    const [typed] = await Promise.all([personWorks(), agentDone]);

    await theirs.holds("Notes", typed);
    for (const filled of forms) expect(await filled.values()).toMatchObject({ Name: name, Notes: notes });
    await expect.poll(() => readFileSync(file, "utf8"), { timeout: 15_000 }).toContain("Dear Ñandú, 5€ is FINE");
    expect(new Set(hints.trim().split("\n")).size, hints).toBe(2);
    expect(theirs.events({ event: "active" })).toEqual([]);
    await Promise.all([writer, theirs, ...forms].map((app) => app.close()));
  });
});

describe("under mutter, where the agent has no devices of its own", async () => {
  const { person, theirs, form, hasOwnDevices } = await scene({ windowManager: "mutter" });

  test("Qt takes clicks and keys in the background", async () => {
    const app = await form("qt5");
    await app.inside.act([click(await app.middle("Name")), type(name)]);
    await app.holds("Name", name);
    expect(await person.focus()).toBe(theirs.window);
    expect(await hasOwnDevices()).toBe(false);
    const wheel = { do: "wheel", at: await app.middle("Rows"), dx: 0, dy: 200 } as const;
    await fails(app.inside.act([wheel], { foreground: true }), "unsupported_capability", "none");
  });

  test("GTK 4 needs the foreground, and the pointer and Caps Lock are put back", async () => {
    const app = await form("gtk4");
    const steps = [click(await app.middle("Name")), type(name), key("Escape")];
    await person.move({ x: 1400, y: 900 });
    await person.press("Caps_Lock");
    await fails(app.inside.act(steps), "window_not_focused", "none");
    await fails(app.inside.act([type(name)]), "window_not_focused", "none");
    await app.inside.act(steps, { foreground: true });
    await app.holds("Name", name);
    await app.saw({ event: "key", key: "Escape" });
    expect(await person.pointer()).toEqual({ x: 1400, y: 900 });
    // The key of the letter a.
    await person.press("38");
    await app.holds("Name", `${name}A`);
  });
});
