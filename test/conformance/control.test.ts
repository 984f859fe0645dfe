// The lock, the fence, the stop gestures and the card, with a real person's input.
import { beforeEach, describe, expect, test } from "vitest";
import { until } from "../../scripts/desktop/until.ts";
import type { Relayed, Rules } from "../../server/helper/protocol.ts";
import { Caller, click, fails, key } from "./caller.ts";
import { framingCases } from "./framing.ts";
import { platform } from "./stage.ts";

const stage = await platform.start();
const { person } = stage;
const toolkit = Object.keys(platform.toolkits)[0]!;
const observer = await Caller.join(stage, "Observer");
const [form, theirs] = [await stage.form(toolkit), await stage.form(toolkit, { title: "The person's" })];
await person.place(form.window, { x: 40, y: 40 });
await person.place(theirs.window, { x: 1000, y: 40 });

beforeEach(async () => {
  await person.activate(theirs.window);
  await Promise.all([form.forget(), theirs.forget()]);
});

async function agent(label?: string, rules?: Partial<Rules>) {
  const caller = await Caller.visit(stage, label, rules);
  return { caller, window: await caller.window(form.title) };
}

/** Starts typing more than any case lets it finish. */
async function startTyping(options = {}) {
  const { caller, window } = await agent();
  await window.act([click(await form.middle("Name"))]);
  const steps = Array.from({ length: 20_000 }, () => key("x", "shift"));
  const outcome = window.send(steps, {}, { timeoutMs: 50_000, ...options }).catch((failure) => failure);
  await form.saw({ event: "key", key: "X" });
  return { caller, outcome };
}

const nothingHeld = () =>
  expect
    .poll(
      async () => {
        await form.sync();
        return form.events({ event: "key", down: true }).length - form.events({ event: "key", down: false }).length;
      },
      { timeout: 15_000 },
    )
    .toBe(0);

describe("the connection", () => {
  test("clients share one helper, which stays while another needs it", async () => {
    const { caller } = await agent();
    const hello = await caller.request("hello", {});
    expect(hello.capabilities).not.toEqual({});
    expect(await caller.request("retire", {})).toEqual({ retiring: false });
    expect(await observer.request("hello", {})).toEqual(hello);
  });

  test("an unknown operation or a wrong argument fails alone", async () => {
    const { caller, window } = await agent();
    const refused = { code: expect.stringMatching(/protocol_error|invalid_argument/) };
    await expect(caller.request("dance" as "hello", {})).rejects.toMatchObject(refused);
    await expect(window.read({ reach: 7 as never })).rejects.toMatchObject(refused);
    await expect(window.act([{ do: "dance" } as never])).rejects.toMatchObject(refused);
    await window.find("Count");
  });

  test("the helper ends a request at its deadline, and answers others meanwhile", async () => {
    const waiting = observer.request("change", { waitMs: 600_000 }, { timeoutMs: 200 }).catch((failure) => failure);
    await observer.request("status", {});
    expect(await waiting).toMatchObject({
      code: "action_timeout",
      message: expect.not.stringContaining("did not answer"),
    });
  });

  framingCases(stage, observer);

  test("with every permission given, none is missing and permit returns", async () => {
    expect(await observer.request("permit", {})).toEqual({});
    expect((await observer.request("status", {})).missing ?? []).toEqual([]);
  });

  test("a relayed message reaches the others, an answer its sender alone, and a departure is told", async () => {
    const clients = [await stage.connect(), await stage.connect(), await stage.connect()] as const;
    const [asker, first, second] = clients.map((client) => {
      const heard: Relayed[] = [];
      client.onRelayed = (event) => heard.push(event);
      return heard;
    });
    await clients[0].request("relay", { message: "who is there" });
    await expect
      .poll(() => [first, second])
      .toMatchObject([[{ message: "who is there" }], [{ message: "who is there" }]]);
    const { from } = first![0]!;
    await clients[1].request("relay", { to: from, message: "me" });
    await expect.poll(() => asker).toMatchObject([{ message: "me" }]);
    clients[0].close();
    await expect.poll(() => second!.slice(1)).toEqual([{ event: "relay", from }]);
    for (const client of clients) client.close();
  });

  test("a cancelled action stops, and leaves no key down", async () => {
    const abort = new AbortController();
    const { outcome } = await startTyping({ signal: abort.signal });
    abort.abort();
    expect(await outcome).toMatchObject({ particulars: { delivery: "maybe" } });
    await nothingHeld();
    expect(form.events({ key: "X", down: true }).length).toBeLessThan(20_000);
  });

  test("a client that goes while typing leaves no key down and no lock", async () => {
    const { caller } = await startTyping();
    caller.client.close();
    await expect.poll(() => observer.request("status", {})).toEqual({ mine: false });
    await nothingHeld();
  });
});

describe("the lock", () => {
  test("a second agent is busy and can read, and takes over after a release", async () => {
    const [first, second] = [await agent("First"), await agent("Second")];
    await first.window.control();
    expect(await second.caller.request("status", {})).toEqual({ controller: "First", mine: false });
    await fails(second.window.control(), "busy");
    await fails(second.window.send([key("a")]), "busy");
    await second.window.find("Count");
    await first.caller.request("release", {});
    await second.window.control();
    expect(await second.caller.request("status", {})).toEqual({ controller: "Second", mine: true });
    expect(form.events({ event: "key" })).toEqual([]);
  });

  test("an action from before a release does not run", async () => {
    const { caller, window } = await agent();
    await window.control();
    expect((await caller.request("release", {})).epoch).not.toBe(caller.epoch);
    await fails(window.control(), "cancelled");
    await fails(window.send([key("a")]), "cancelled", "none");
  });

  test("an idle agent loses control", async () => {
    const { window } = await agent("Idle", { idleReleaseMs: 100 });
    await window.control();
    await expect.poll(() => observer.request("status", {}), { timeout: 10_000 }).toEqual({ mine: false });
  });
});

describe("a stop", () => {
  test.each([
    ["escape", () => person.press("Escape")],
    ["shake", () => person.move({ x: 900, y: 900 }).then(() => person.shake())],
    ["stop_key", () => person.press("ctrl+alt+shift+period")],
    ["command", () => observer.request("stop", {})],
    ["pause", () => observer.request("interrupt", {})],
  ])("by %s ends the typing", async (reason, stop) => {
    const { caller, outcome } = await startTyping();
    await stop();
    if (reason === "shake" && (platform.limits?.noShake || platform.limits?.coarseFence)) {
      // The first movement is input to the app in front, which ends the typing too.
      expect((await outcome).code).toMatch(platform.limits.noShake ? "user_active" : /user_active|cancelled/);
      await expect.poll(() => caller.interruptions).toMatchObject(platform.limits.noShake ? [] : [{ reason }]);
      return nothingHeld();
    }
    expect(await outcome).toMatchObject({ code: "cancelled", particulars: { delivery: "maybe" } });
    expect(caller.interruptions).toMatchObject([{ reason }]);
    await nothingHeld();
    await theirs.sync();
    expect([...form.events({ key: "Escape" }), ...theirs.events({ key: "Escape" })]).toEqual([]);
  });

  test("is not the agent's own Esc, nor an Esc while nobody has control", async () => {
    const { caller, window } = await agent();
    await person.press("Escape");
    await theirs.saw({ key: "Escape", down: true });
    await window.act([key("Escape")]);
    await form.saw({ key: "Escape", down: true });
    expect(await caller.request("status", {})).toMatchObject({ mine: true });
    expect(caller.interruptions).toEqual([]);
  });
});

describe("the card", () => {
  const buttons = ["Allow", "Always allow", "Deny"];
  const card = { heading: "Agent wants to use Form", identity: "form", body: "It can read and act.", buttons };

  test.each(buttons)("answers %s, and takes no focus", async (button) => {
    const answer = (await agent()).caller.request("ask", card, { timeoutMs: 30_000 });
    await until("a card", async () => (await person.cards()).length === 1);
    expect(await person.focus()).toBe(theirs.window);
    await person.answer(button);
    expect(await answer).toEqual({ button: buttons.indexOf(button) });
  });

  test("is out of an agent's reach, and goes with its request", async () => {
    const { caller } = await agent();
    const abort = new AbortController();
    const answer = caller.request("ask", card, { signal: abort.signal, timeoutMs: 30_000 }).catch(() => "cancelled");
    const window = await caller.window("halohand");
    const { processes } = await caller.request("windows", {});
    expect(processes.find(({ pid }) => pid === window.scope.pid)?.own).toBe(true);
    await fails(window.send([key("Enter")]), "app_blocked");
    abort.abort();
    expect(await answer).toBe("cancelled");
    await until("the card to go", async () => (await person.cards()).length === 0);
  });
});

describe("the fence", () => {
  const used = form;
  test("closes for a key in the app, and not for another app or the pointer", async () => {
    // On Wayland, the gestures of the cases before were input to the form that they had in front.
    const fresh = platform.limits && (await stage.form(toolkit, { title: "Untouched" }));
    if (fresh) await person.activate(theirs.window);
    const form = fresh ?? used;
    const caller = await Caller.visit(stage);
    const window = await caller.window(form.title);
    await window.control();
    await caller.rejoin({ fenceMs: 30_000 });
    await person.move(await form.middle("Mark"), form.window);
    await person.press("a");
    await theirs.saw({ event: "key", key: "a", down: false });
    expect(await window.control(0)).toEqual({ fenced: false });

    await person.activate(form.window);
    await person.press("b");
    await form.saw({ event: "key", key: "b", down: false });
    expect(await window.control(0)).toEqual({ fenced: true });
    await fails(window.send([key("c")]), "user_active", "none");
    const { processes, now } = await caller.request("windows", {});
    expect(processes.find(({ pid }) => pid === form.pid)?.touchedAt).toBeLessThanOrEqual(now);
  });
});
