// The Windows desktop that scripts/test-windows.ts has made ready: Wine's, or the real one.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { join } from "node:path";
import { Agent, openSettings } from "../../scripts/desktop/agent.ts";
import type { Child } from "../../scripts/desktop/desktop.ts";
import { until } from "../../scripts/desktop/until.ts";
import { HelperClient } from "../../server/helper/client.ts";
import type { Point, Rect } from "../../server/helper/shapes.ts";
import { Witness, type Fixture } from "../rig/fixture.ts";

if (!process.env.HALOHAND_TEST_PC) throw new Error("These tests are started by `npm run test:windows`.");
const { port, token, folder } = JSON.parse(process.env.HALOHAND_TEST_PC);

export const wine = process.platform !== "win32";
const inside = (...parts: string[]) =>
  wine ? `Z:${join(folder, ...parts).replaceAll("/", "\\")}` : join(folder, ...parts);
export const bin = inside("dist", "halohand.js");

export async function enter(wish: { run?: string[]; env?: object }) {
  const socket = createConnection({ port, host: "127.0.0.1", noDelay: true });
  socket.write(JSON.stringify({ token, ...wish }));
  let received = Buffer.alloc(0);
  while (!received.includes("\n")) {
    const chunk = socket.read();
    if (chunk) received = Buffer.concat([received, chunk]);
    else await once(socket, "readable");
  }
  const end = received.indexOf("\n") + 1;
  socket.unshift(received.subarray(end));
  const facts = JSON.parse(received.subarray(0, end).toString());
  if (facts.error) throw new Error(facts.error);
  return { socket, ...(facts as { pid: number; ancestor: number; env: Record<string, string> }) };
}

export async function connect(): Promise<HelperClient> {
  const { socket } = await enter({});
  const client = Reflect.construct(HelperClient, [socket]);
  socket.resume();
  return client;
}

async function witness(...args: string[]) {
  const { socket, ...facts } = await enter({ run: ["dotnet", inside("form", "Form.dll"), ...args] });
  socket.on("error", () => socket.destroy());
  return Object.assign(new Witness({ stdin: socket, stdout: socket } as unknown as Child), facts, { socket });
}

/** A real MCP client, with the built server on Windows' Node. */
export async function startAgent(settings: object = {}) {
  const name = `settings-${randomUUID()}.json`;
  writeFileSync(join(folder, name), JSON.stringify({ ...openSettings, ...settings }));
  const { socket, pid } = await enter({ run: ["node", bin], env: { HALOHAND_SETTINGS: inside(name) } });
  const client = new Client({ name: "claude-code", version: "1.0.0" });
  // It speaks lines of JSON over any two streams, whichever end it is.
  await client.connect(new StdioServerTransport(socket, socket));
  const { call, ok } = Agent.prototype;
  return { client, pid, call, ok, close: () => void socket.destroy() };
}

type Seen = { focus: number; pointer: Point; windows: { id: number; pid: number; title: string; bounds: Rect }[] };
const keys: Record<string, number> = { Escape: 0x1b, ctrl: 0xa2, alt: 0xa4, shift: 0xa0, period: 0xbe };
const cardButtons = ["Allow", "Always allow", "Deny"];

export async function startPerson() {
  const hands = await witness("--person");
  const look = async () => (await hands.tell({ do: "look" })) as unknown as Seen;
  const bounds = async (window: number) => (await look()).windows.find(({ id }) => id === window)!.bounds;
  const person = {
    hands,
    look,
    bounds,
    /** `down` holds the keys, or lets them go. */
    async keys(chord: string, down?: boolean) {
      const codes = chord.split("+").map((key) => keys[key] ?? key.toUpperCase().charCodeAt(0));
      await hands.tell({ do: "keys", keys: codes, down });
    },
    async press(...chords: string[]) {
      for (const chord of chords) await person.keys(chord);
    },
    type: (text: string) => person.press(...text),
    async move(to: Point, window?: number) {
      const origin = window === undefined ? { x: 0, y: 0 } : await bounds(window);
      await hands.tell({ do: "move", x: origin.x + to.x, y: origin.y + to.y });
    },
    async click(at: Point, window?: number) {
      await person.move(at, window);
      await hands.tell({ do: "click" });
    },
    async shake() {
      const { x, y } = await person.pointer();
      for (let step = 1; step <= 16; step++) await person.move({ x: x + 100 * Math.abs(((step + 2) % 4) - 2), y });
    },
    async activate(window: number) {
      await until("the window to take focus", async () => {
        await hands.tell({ do: "activate", window });
        return (await person.focus()) === window;
      });
    },
    async place(window: number, at: Point) {
      await hands.tell({ do: "place", window, ...at });
    },
    focus: async () => (await look()).focus,
    pointer: async () => (await look()).pointer,
    stacking: async () => (await look()).windows.map(({ id }) => id).reverse(),
    cards: async () => (await look()).windows.filter(({ title }) => title === "halohand").map(({ id }) => id),
    /** Clicks the button until the card goes, since it ignores clicks at first. */
    async answer(button: string, buttons = cardButtons) {
      const id = await until("a card", async () => (await person.cards())[0]);
      const { x, y, width, height } = await bounds(id);
      const across = (buttons.length - buttons.indexOf(button) - 0.5) / buttons.length;
      await until("the card to take an answer", async () => {
        await person.click({ x: x + Math.round(width * across), y: y + height - 34 });
        return until("the card to go", async () => !(await person.cards()).includes(id), 700).catch(() => false);
      });
    },
    async form(title = "winforms form"): Promise<Fixture> {
      const form = await witness("--title", title);
      const window = (await form.saw({ event: "ready" }, 60_000)).window as number;
      async function close() {
        form.socket.destroy();
        await until(`${title} to close`, async () => !(await person.stacking()).includes(window));
      }
      return Object.assign(form, { app: `pid:${form.pid}`, window, title, close });
    },
  };
  return person;
}
