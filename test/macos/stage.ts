// The conformance suite's stage for the helper's core on a pretend Mac. The real server builds and starts the helper.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, inject } from "vitest";
import { Agent } from "../../scripts/desktop/agent.ts";
import type { Child } from "../../scripts/desktop/desktop.ts";
import { until } from "../../scripts/desktop/until.ts";
import { HelperClient } from "../../server/helper/client.ts";
import type { Point } from "../../server/helper/shapes.ts";
import type { Platform, Stage } from "../conformance/stage.ts";
import { Witness } from "../rig/fixture.ts";
import { Form } from "./form.ts";
import { german } from "./layout.ts";
import { Mac } from "./mac.ts";

function personAt(mac: Mac): Stage["person"] {
  const appOf = (window: number) => mac.apps.get(mac.surface(window)!.pid)!;

  async function strike(key: string) {
    if (key === "ctrl+alt+shift+period") {
      const claimed = mac.stopKey?.modifiers.join() === "ctrl,alt,meta" && german.plain[mac.stopKey.code] === ".";
      return claimed && mac.gesture("stopKey");
    }
    const gestures = key === "Escape" ? ["escape", "escapeUp"] : ["key"];
    let passes = false;
    for (const kind of gestures) passes = !(await mac.gesture(kind)) || passes;
    const event = key === "Escape" ? { code: 53 } : { code: 0, text: key };
    if (passes) mac.apps.get(mac.front!)?.key?.({ ...event, modifiers: [] });
  }

  async function move(to: Point, window?: number) {
    const origin = window === undefined ? { x: 0, y: 0 } : mac.surface(window)!.frame;
    await mac.gesture("move", (mac.pointer = { x: origin.x + to.x, y: origin.y + to.y }));
  }

  async function press(...keys: string[]) {
    for (const key of keys) await strike(key);
  }

  return {
    press,
    move,
    type: (text) => press(...text),
    async click(at, window) {
      await move(at, window);
      for (const kind of ["press", "lift"]) await mac.gesture(kind, mac.pointer);
    },
    async shake() {
      for (let stroke = 0; stroke < 8; stroke++)
        await move({ ...mac.pointer, x: mac.pointer.x + (stroke % 2 ? -200 : 200) });
    },
    activate: async (window) => mac.bringForward(appOf(window).pid),
    place: async (window, at) => void Object.assign(mac.surface(window)!.frame, at),
    focus: async () => mac.apps.get(mac.front!)!.focusedWindow!.surface!.id,
    pointer: async () => mac.pointer,
    stacking: async () => mac.stack.map(({ id }) => id).reverse(),
    cards: async () => [...mac.cards.keys()],
    async answer(button) {
      const [id, { buttons, pressed }] = await until("a card", () => [...mac.cards][0]);
      await until("the card to take an answer", async () => {
        await mac.callBack(pressed, buttons.indexOf(button));
        return !mac.cards.has(id);
      });
    },
  };
}

/** A pretend Mac that lasts for the test file, with no server yet. */
export function pretendMac() {
  const folder = mkdtempSync("/tmp/halohand-mac-");
  const env = { ...inject("pretendEnvironment"), XDG_RUNTIME_DIR: folder, PRETEND_MAC: join(folder, "mac") };
  const mac = new Mac(env.PRETEND_MAC, join(folder, "Applications"));
  afterAll(() => {
    mac.stop();
    rmSync(folder, { recursive: true, force: true });
  });
  return { mac, folder, env };
}

export async function startStage() {
  const { mac, folder, env } = pretendMac();
  const agent = await Agent.connect({ folder, env });
  const connect = async () => (await HelperClient.open(join(folder, "halohand/macos.sock")))!;
  // The server leaves again, since it would hear and answer the cases' relayed messages. This keeps the helper.
  const keeper = await agent
    .ok("list_apps")
    .then(connect)
    .finally(() => agent.close());
  afterAll(() => keeper.close());
  await until("the server to leave", async () => (await keeper.request("windows", {})).ancestors.length === 0);

  function install(name: string, more = "") {
    const contents = join(mac.applications, `${name}.app`, "Contents");
    mkdirSync(contents, { recursive: true });
    const keys = `<key>CFBundleIdentifier</key><string>test.${name}</string>${more}`;
    writeFileSync(
      join(contents, "Info.plist"),
      `<?xml version="1.0"?><plist version="1.0"><dict>${keys}</dict></plist>`,
    );
    return {};
  }

  const stage = {
    connect,
    async form(toolkit: string, { title = `${toolkit} form` } = {}) {
      const model = new Form(mac, title);
      const close = async () => model.app.quit();
      const facts = { pid: model.app.pid, window: model.window.surface!.id, title, close, model };
      return Object.assign(new Witness(model as unknown as Child), facts);
    },
    person: personAt(mac),
    command: "meta" as const,
    copy: async (text: string) => mac.copy(text),
    clipboard: async () => mac.paste(),
    suspend(pid: number) {
      const app = mac.apps.get(pid)!;
      app.stopped = true;
      return () => app.resume();
    },
    install,
  };
  return { ...stage, mac, folder, env };
}

export const platform: Platform = { toolkits: { pretend: { table: true } }, start: startStage };
