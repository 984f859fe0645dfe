import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { bin, until } from "../rig/index.ts";
import { scene } from "./scene.ts";

const { desktop, person, form, other, marks, count, longTyping, connect } = await scene();

const escape = { event: "key", key: "Escape" };
const gestures = {
  Esc: () => person.press("Escape"),
  "a shake": () => person.shake(),
  "the stop key": () => person.press("ctrl+alt+shift+period"),
};

async function escapesSeen(): Promise<number> {
  await Promise.all([form.sync(), other.sync()]);
  return form.events(escape).length + other.events(escape).length;
}

describe("the brake", () => {
  // Before any use of the stop key, after which `halohand call` asks for five minutes.
  test("in the agent's host, Esc stops the agent and reaches the host too", async () => {
    const agent = await connect();
    const [reply, key] = [desktop.write("reply", ""), desktop.write("key", "")];
    const script = '"$1" "$2" call type_text "$3" >"$4" 2>&1 & stty raw; head -c 1 >"$5"; wait';
    const values = [process.execPath, bin, JSON.stringify(longTyping), reply, key];
    desktop.spawn(
      "xterm",
      ["-T", "Host", "-geometry", "40x5+900+0", "-e", "sh", "-c", script, "sh", ...values],
      agent.env,
    );
    const host = await desktop.window("Host");
    await form.saw({ event: "key", key: "w" });
    await person.activate(host.id);
    await person.press("Escape");
    await until("the call to end", () => readFileSync(reply, "utf8").startsWith("cancelled:"));
    expect(readFileSync(key, "utf8")).toBe("\u001b");
    await person.activate(other.window);
  });

  test.each(Object.entries(gestures))("%s ends a long typing run", async (_, gesture) => {
    const agent = await connect();
    await form.set("Notes", "");
    const typing = agent.call("type_text", longTyping);
    await form.saw({ event: "key", key: "w" });
    await gesture();
    expect((await typing).text).toMatch(/^cancelled:.*delivery: maybe$/s);
    const typed = String(await form.value("Notes"));
    expect(typed).toBe(longTyping.text.slice(0, typed.length));
    expect(typed.length).toBeLessThan(longTyping.text.length);
    expect(await escapesSeen()).toBe(0);
    expect(other.events({ event: "key", key: "greater" })).toEqual([]);
  });

  test.each(["Esc", "a shake"] as const)("%s ends a long batch", async (gesture) => {
    const agent = await connect();
    const press = { tool: "click", args: count };
    const wait = { tool: "wait_for", args: { app: form.app, name: "Never there", timeout_ms: 15_000 } };
    const batch = agent.call("run_steps", { steps: [press, wait, press, press] });
    await form.saw({ event: "press", name: "Count" });
    await gestures[gesture]();
    expect((await batch).text).toMatch(/^cancelled:.*not_executed/s);
    expect(await escapesSeen()).toBe(0);
    expect(form.events({ event: "press", name: "Count" })).toHaveLength(1);
  });

  test("Esc works with NumLock and Caps Lock on", async () => {
    const agent = await connect();
    await person.press("Num_Lock", "Caps_Lock");
    onTestFinished(() => person.press("Num_Lock", "Caps_Lock"));
    await agent.ok("click", count);
    await until("the halo", async () => (await marks()).length > 0);
    await person.press("Escape");
    await until("the halo to go", async () => (await marks()).length === 0);
    expect(await escapesSeen()).toBe(0);
  });

  test("Esc stops the agent while the person has a menu open, and the menu stays open", async () => {
    const agent = await connect();
    await person.click(await other.middle("Options"), other.window, 3);
    await agent.ok("click", count);
    await until("the halo", async () => (await marks()).length > 0);
    await person.press("Escape");
    await until("the halo to go", async () => (await marks()).length === 0);
    await person.press("Down", "Return");
    await other.saw({ event: "press", name: "Archive" });
  });

  test("with nobody in control, Esc reaches the app", async () => {
    const agent = await connect();
    await agent.ok("get_app_state", { app: form.app });
    await person.press("Escape");
    await other.saw(escape);
    await agent.ok("click", count);
  });

  test("the agent's own Esc stops nothing", async () => {
    const agent = await connect();
    await agent.ok("press_key", { app: form.app, name: "Name", key: "Escape" });
    await form.saw(escape);
    await agent.ok("click", count);
  });

  test("with escapeStops off, Esc reaches the app and stops nothing", async () => {
    const agent = await connect({ settings: { escapeStops: false } });
    await agent.ok("click", count);
    await person.press("Escape");
    await other.saw(escape);
    await agent.ok("click", count);
  });
});

describe("one controller", () => {
  test("a second agent is told who has control, can read, and takes over when the first is killed", async () => {
    const [first, second] = [await connect({ name: "claude-code" }), await connect({ name: "codex" })];
    await first.ok("click", count);
    expect((await second.call("click", count)).text).toMatch(/^busy:.*Claude.*delivery: none$/s);
    expect(await second.ok("get_app_state", { app: form.app })).toContain('button "Count"');
    expect(form.events({ event: "press" })).toHaveLength(1);

    const closed = new Promise<void>((resolve) => (first.client.onclose = resolve));
    process.kill(first.pid, "SIGKILL");
    await closed;
    await second.ok("click", count);
    await until("the second press", () => form.events({ event: "press" }).length === 2);
  });
});
