import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import { parseChord, spell, type Chord } from "../policy/chords.ts";
import { refuseIfLeaving } from "../policy/shortcuts.ts";
import { aimKeys } from "../road/routes/focus.ts";
import { label } from "../road/target.ts";
import { defineAction } from "./define.ts";
import { actionInput, targetInput } from "./inputs.ts";

export function chordToPress(spelling: string): Chord {
  const chord = parseChord(spelling, process.platform);
  refuseIfLeaving(chord, process.platform);
  if (chord.key === "") throw new Failure("invalid_argument", "A chord needs a key besides its modifiers");
  return chord;
}

export const pressKey = defineAction({
  name: "press_key",
  description:
    "Press one key or chord, such as Return, Escape or CmdOrCtrl+S, in a target or the focused element. Copy and Paste use a clipboard of your own.",
  aim: "focus",
  input: z.strictObject({ ...targetInput, key: z.string().check(z.minLength(1), z.maxLength(100)), ...actionInput }),
  check: ({ key }) => void chordToPress(key),
  describe: ({ key }, target) => `Press ${spell(parseChord(key, process.platform))} in ${label(target)}`,
  async run({ key }, { target, hand }) {
    await aimKeys(hand, target);
    await hand.send([{ do: "key", ...parseChord(key, process.platform) }]);
    return { commands: true };
  },
});
