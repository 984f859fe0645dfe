// A step is an action and learning the new state.
import { id } from "../scripts/desktop/agent.ts";
import type { Fixture } from "../test/rig/fixture.ts";
import { Person } from "../test/rig/person.ts";
import { comes, interleave, sample, type Arena } from "./arena.ts";
import { allRight, appTime, characters, figure, median, sideBySide, speedup, table, verdict } from "./figures.ts";
import { peerScope, token } from "./peer.ts";
import { withAppTime } from "./usage.ts";

interface Step {
  tool: string;
  on: "Count" | "Name";
  args: (round: number) => object;
  /** The control that changes, and what it then holds. */
  effect: (round: number) => [string, string];
  /** cua-driver refuses a key in the background under Xvfb, and says to send it this way. */
  peerArgs?: object;
}

const sentence = "The quick brown fox jumps over the lazy dog. ".repeat(5).slice(0, 200);

const kinds: Record<string, Step> = {
  Click: { tool: "click", on: "Count", args: () => ({}), effect: (round) => ["Presses", `Presses: ${round + 1}`] },
  Key: {
    tool: "press_key",
    on: "Name",
    args: () => ({ key: "x" }),
    effect: () => ["Name", "x"],
    peerArgs: { delivery_mode: "foreground" },
  },
  "Set a value": {
    tool: "set_value",
    on: "Name",
    args: (round) => ({ value: `Value ${round}` }),
    effect: (round) => ["Name", `Value ${round}`],
  },
  "Type 200 characters": {
    tool: "type_text",
    on: "Name",
    args: () => ({ text: sentence }),
    effect: () => ["Name", sentence],
  },
};

export async function steps(arena: Arena) {
  const rows = [];
  const shares = [];
  for (const [toolkit, label] of [
    ["gtk3", "GTK 3"],
    ["qt5", "Qt 5"],
  ] as const) {
    // To halohand the peer's input is the person's, and would raise the fence. So each has a form of its own.
    const [mine, its] = [await arena.form(toolkit, "Ours"), await arena.form(toolkit, "Theirs")];
    const person = new Person(arena.desktop);
    await person.place(mine.window, { x: 0, y: 0 });
    await person.place(its.window, { x: 900, y: 0 });

    for (const [name, { tool, on, args, effect, peerArgs }] of Object.entries(kinds)) {
      const took = (form: Fixture, round: number) => comes(form.holds(...effect(round), 1000));
      const wholeReads: number[] = [];
      const [ours, theirs] = await interleave(
        arena.options.rounds,
        async (round) => {
          await mine.set("Name", "");
          const element = id(
            await arena.agent.ok("get_app_state", { app: mine.app }),
            new RegExp(`(button|textbox) "${on}"`),
          );
          const reply = await withAppTime(mine.pid, () => arena.call(tool, { element, ...args(round) }));
          const right = (await took(mine, round)) && reply.text.includes(effect(round)[1].slice(0, 20));
          return { ...sample([reply], right), appMs: reply.appMs };
        },
        async (round) => {
          await its.set("Name", "");
          const { text } = await arena.peer.read(its);
          wholeReads.push(text.length);
          const target = {
            ...peerScope(its),
            element_token: token(text, new RegExp(`\\] (push button|text) "${on}"`)),
          };
          const replies = [
            await arena.peer.call(tool, { ...target, ...args(round), ...peerArgs }),
            await arena.peer.read(its, { since: "latest" }),
          ];
          return sample(replies, await took(its, round));
        },
      );
      shares.push(characters(ours) / median(wholeReads));
      rows.push({
        Step: `${name}, ${label}`,
        ...sideBySide(ours, theirs),
        "5x, and right": verdict(speedup(ours, theirs) >= 5 && allRight(ours)),
        "The app's CPU in ours, ms": appTime(ours),
        "Characters: ours, its diff, its re-read": [characters(ours), characters(theirs), median(wholeReads)]
          .map(figure)
          .join(" / "),
      });
    }
    await Promise.all([mine.close(), its.close()]);
  }
  const method =
    "halohand's one call, against cua-driver's action and its read of the changes (`since`). The fixture's log is the judge.";
  table("A step", method, rows);
  const share = median(shares);
  console.log(
    `\nA step's text is ${figure(share * 100)}% of cua-driver's re-read in the median. At most a tenth: ${verdict(share <= 0.1)}.`,
  );
}
