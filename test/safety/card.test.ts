// The helper's card, asked for directly, so that a test can choose how long it ignores clicks.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectHelper } from "../../server/helper/connect.ts";
import { rulesFor } from "../../server/policy/rules.ts";
import { Person, python, testDesktop, until } from "../rig/index.ts";

const desktop = await testDesktop();
const person = new Person(desktop);
const buttons = ["Allow", "Always allow", "Deny"];

const script = (name: string, ...args: (string | number)[]) =>
  desktop.run(python, [join(import.meta.dirname, name), ...args.map(String)]);

async function ask(cardArmMs: number, text: object = {}) {
  const before = await desktop.windows();
  const helper = await connectHelper(desktop.env);
  await helper.request("join", { label: "Test", rules: { ...rulesFor({ escapeStops: true }), cardArmMs } });
  const card = { heading: "Let it?", identity: "/bin/app", body: "It could type.", buttons, ...text };
  const answer = helper.request("ask", card, { timeoutMs: 60_000 }).then(({ button }) => buttons[button], String);
  const { id } = await desktop.window("halohand", before);
  const withdraw = async () => {
    helper.close();
    await until("the card to go", async () => !(await person.cards()).includes(id));
  };
  onTestFinished(withdraw);
  const allow = async () => {
    const { x, y, width, height } = await desktop.bounds(id);
    return { x: x + Math.round((width * 5) / 6), y: y + height - 34 };
  };
  return { id, answer, withdraw, allow };
}

test("a screen reader can read a card as plain text and answer it", async () => {
  const { answer } = await ask(0, { heading: "<b>Bold</b> &amp; _more" });
  const spoken = await until("the card's text", () => script("screen_reader.py"));
  expect(spoken).toMatch(/alert: halohand.*label: <b>Bold<\/b> &amp; _more.*It could type.*button: Deny/s);
  await script("screen_reader.py", "Always allow");
  expect(await answer).toBe("Always allow");
});

test("a click counts for nothing until the card is armed", async () => {
  const card = await ask(60_000);
  await person.click(await card.allow());
  // The card has handled the click by the time it has been read.
  await script("screen_reader.py");
  await card.withdraw();
  expect(await card.answer).toContain("went away");
});

test("a card that moves into another's place is armed anew", async () => {
  const first = await ask(0);
  const second = await ask(2500, { buttons: ["Yes", "Ever", "No"] });
  await until("the second card to be armed", async () => (await script("screen_reader.py")).includes("Yes (enabled)"));
  const place = await first.allow();
  await person.move(place);
  await first.withdraw();
  await until("the card to move up", async () => (await second.allow()).y === place.y);
  await person.xdotool("click", 1);
  await person.answer("Deny");
  expect(await second.answer).toBe("Deny");
});

test("a click of the agent's pointer is ignored, and that of the person's second pointer is not", async () => {
  const card = await ask(0);
  await until("the card to be armed", async () => (await script("screen_reader.py")).includes("Allow (enabled)"));
  const { x, y } = await card.allow();
  for (const [name, left] of Object.entries({ halohand: 0, tablet: 260 })) {
    await desktop.run("xinput", ["create-master", name]);
    await script("hand_click.py", `${name} pointer`, x - left, y);
  }
  expect(await card.answer).toBe("Deny");
});

test("a megabyte of text leaves the buttons on the screen", async () => {
  const flood = "WWW\n".repeat(1 << 18);
  const { id, answer } = await ask(0, { heading: flood, identity: flood, body: flood });
  const { x, y, width, height } = await desktop.bounds(id);
  expect(x + width).toBeLessThan(1600);
  expect(y + height).toBeLessThan(1000);
  await person.answer("Allow");
  expect(await answer).toBe("Allow");
});
