// Each action of `computer`.
import { Failure } from "../errors.ts";
import type { Point } from "../helper/shapes.ts";
import { limits } from "../limits.ts";
import { parseChord, spell, type Chord } from "../policy/chords.ts";
import { refuseIfLeavingClick } from "../policy/shortcuts.ts";
import type { Acted } from "../road/action.ts";
import type { Reply } from "../road/reply.ts";
import type { Road } from "../road/road.ts";
import type { Click } from "../road/routes/press.ts";
import { write } from "../road/routes/write.ts";
import type { Gesture } from "../road/screen/gestures.ts";
import type { Screen } from "../road/screen/screen.ts";
import { between } from "../view/rectangles.ts";
import { lengthOf, quote, quoteWithLength } from "../view/text.ts";
import { activateApp } from "./activate-app.ts";
import type { ActionArgs } from "./computer-input.ts";
import { chordToPress } from "./press-key.ts";
import { ways } from "./scroll.ts";
import { refuseIfUntypable } from "./type-text.ts";

type Run = (screen: Screen, road: Road) => Promise<Reply>;

interface ComputerAction {
  /** `asks` changes nothing, `watches` is followed by a screenshot, and `acts` passes an app's gates too. */
  kind: "asks" | "watches" | "acts";
  takes: (keyof ActionArgs)[];
  /** Refuses bad arguments, or returns the action ready to run. */
  plan(args: ActionArgs): Run;
}

/** About three lines, which is what a notch of the wheel scrolls. */
const notchPixels = 60;

const pointOf = ([x, y]: number[] = []): Point | undefined =>
  x === undefined || y === undefined ? undefined : { x, y };
const replyOf = (acted: Acted): Reply => ({ lines: [], acted });

function needed<Value>(value: Value | undefined, name: keyof ActionArgs): Value {
  if (value === undefined || value === "") throw new Failure("invalid_argument", `It needs ${name}`);
  return value;
}

function modifiersIn(text: string | undefined): { modifiers: Chord["modifiers"]; held: string } {
  const { key, modifiers } = text ? parseChord(text, process.platform) : { key: "", modifiers: [] };
  if (key !== "") throw new Failure("invalid_argument", "Its text is the modifiers to hold, such as ctrl+shift");
  refuseIfLeavingClick(modifiers, process.platform);
  return { modifiers, held: modifiers.length > 0 ? ` with ${modifiers.join("+")}` : "" };
}

const click = (
  button: Click["button"],
  count: number,
  verb: string,
  onTitleBar?: Gesture["onTitleBar"],
): ComputerAction => ({
  kind: "acts",
  takes: ["coordinate", "text"],
  plan({ coordinate, text }) {
    const { modifiers, held } = modifiersIn(text);
    return (screen) =>
      screen.gestures
        .point({
          at: pointOf(coordinate),
          onTitleBar,
          describe: (where) => `${verb} ${where}${held}`,
          step: (at) => ({ do: "click", at, button, count, modifiers }),
        })
        .then(replyOf);
  },
});

const forward = (launches: boolean): ComputerAction => ({
  kind: "acts",
  takes: ["app", "text"],
  plan({ app, text }) {
    const name = needed(app ?? text, "app");
    const activate = activateApp.parse({ app: name });
    return async (screen, road) => {
      if (!launches && !(await road.isRunning(name))) {
        throw new Failure("app_not_found", `No running app is called ${quote(name, 100)}`, { next: "Use open_app." });
      }
      const reply = await activate(road);
      await screen.gestures.broughtForward();
      return reply;
    };
  },
});

/** As xdotool reads them: chords with spaces between. */
function chordsIn(text: string): Chord[] {
  try {
    return [chordToPress(text)];
  } catch (thrown) {
    const several = text.trim().split(/\s+/);
    if (several.length === 1 || Failure.from(thrown).code !== "invalid_argument") throw thrown;
    return several.map(chordToPress);
  }
}

export const computerActions: Record<ActionArgs["action"], ComputerAction> = {
  screenshot: { kind: "watches", takes: [], plan: () => (screen) => screen.screenshot(false) },
  zoom: {
    kind: "asks",
    takes: ["region"],
    plan({ region }) {
      const [left = 0, top = 0, right = 0, bottom = 0] = needed(region, "region");
      if (right <= left || bottom <= top)
        throw new Failure("invalid_argument", "A region is [left, top, right, bottom], and this one is empty");
      return (screen) => screen.zoom(between(left, top, right, bottom));
    },
  },
  left_click: click("left", 1, "Click", "focus"),
  right_click: click("right", 1, "Right-click"),
  middle_click: click("middle", 1, "Middle-click"),
  double_click: click("left", 2, "Double-click", "maximize"),
  triple_click: click("left", 3, "Triple-click"),
  mouse_move: {
    kind: "acts",
    takes: ["coordinate"],
    plan({ coordinate }) {
      const at = pointOf(needed(coordinate, "coordinate"));
      const describe = (where: string): string => `Point at ${where}`;
      return (screen) =>
        screen.gestures.point({ at, passing: true, describe, step: (to) => ({ do: "move", to }) }).then(replyOf);
    },
  },
  left_click_drag: {
    kind: "acts",
    takes: ["start_coordinate", "coordinate"],
    plan({ start_coordinate, coordinate }) {
      const to = pointOf(needed(coordinate, "coordinate"));
      return (screen) =>
        screen.gestures
          .point({
            at: pointOf(start_coordinate),
            to,
            onTitleBar: "move",
            describe: (start, end) => `Drag ${start} to ${end}`,
            step: (from, end) => ({ do: "drag", from, to: end.at, toWindow: end.place.window.id }),
          })
          .then(replyOf);
    },
  },
  scroll: {
    kind: "acts",
    takes: ["coordinate", "scroll_direction", "scroll_amount", "text"],
    plan({ coordinate, scroll_direction, scroll_amount = 3, text }) {
      const { modifiers, held } = modifiersIn(text);
      if (modifiers.includes("alt") && process.platform === "linux")
        throw new Failure("shortcut_refused", "Window managers take the wheel with Alt for themselves");
      const direction = needed(scroll_direction, "scroll_direction");
      const [across, down] = ways[direction];
      const pixels = scroll_amount * notchPixels;
      return (screen) =>
        screen.gestures
          .point({
            at: pointOf(coordinate),
            passing: true,
            describe: (where) => `Scroll ${direction} at ${where}${held}`,
            step: (at) => ({ do: "wheel", at, dx: across * pixels, dy: down * pixels, modifiers }),
          })
          .then(replyOf);
    },
  },
  type: {
    kind: "acts",
    takes: ["text"],
    plan(args) {
      const text = needed(args.text, "text");
      refuseIfUntypable(text);
      const manner = lengthOf(text) > limits.keystrokes ? "any" : "keystrokes";
      const describe = (where: string): string => `Type ${quoteWithLength(text)} into ${where}`;
      return (screen) =>
        screen.gestures.keys(describe, ({ hand, target }) => write(hand, target, text, manner)).then(replyOf);
    },
  },
  key: {
    kind: "acts",
    takes: ["text", "repeat"],
    plan({ text = "", repeat = 1 }) {
      if (text.length > 100) throw new Failure("invalid_argument", "The limit is 100 characters of key names");
      const chords = chordsIn(needed(text, "text"));
      const words = `${chords.map(spell).join(" ")}${repeat > 1 ? ` ${repeat} times` : ""}`;
      return (screen) =>
        screen.gestures
          .keys(
            (where) => `Press ${words} in ${where}`,
            async ({ hand }) => {
              // One at a time, since each can move the focus into a password field.
              for (let round = 0; round < repeat; round++)
                for (const chord of chords) await hand.send([{ do: "key", ...chord }]);
              return { commands: true };
            },
          )
          .then(replyOf);
    },
  },
  wait: {
    kind: "watches",
    takes: ["duration"],
    plan:
      ({ duration = 1 }) =>
      async (screen) => {
        const waited = (await screen.wait(duration * 1000)) / 1000;
        return { lines: waited < duration ? [`This call had time to wait only ${waited.toFixed(0)} s.`] : [] };
      },
  },
  cursor_position: { kind: "asks", takes: [], plan: () => async (screen) => ({ lines: [await screen.cursor()] }) },
  screen_size: { kind: "asks", takes: [], plan: () => async (screen) => ({ lines: await screen.monitors() }) },
  list_windows: {
    kind: "asks",
    takes: [],
    plan: () => async (screen, road) => {
      const { lines, windows } = await screen.showing();
      const others = (await road.windows())
        .filter(({ window }) => !windows.includes(window.id))
        .map(({ app, window }) => `window ${window.id} ${quote(window.title, 100)} app=${quote(app.id)} out of view`);
      return { lines: [...lines, ...others] };
    },
  },
  open_app: forward(true),
  focus_app: forward(false),
  pointing_test: {
    kind: "asks",
    takes: ["coordinate"],
    plan:
      ({ coordinate }) =>
      (screen) =>
        screen.pointingTest(pointOf(coordinate)),
  },
};
