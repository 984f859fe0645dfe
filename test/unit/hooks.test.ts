import { expect, test } from "vitest";
import { isOurHook, shellLine } from "../../server/setup/launch-line.ts";

const words = ["/opt/my node/bin/node", "/home/o'neil/halohand/dist/halohand.js", "hook", "turn-end"];

test.each([
  [words],
  [{ command: shellLine(words) }],
  [{ command: words[0], args: words.slice(1) }],
  [{ hooks: [{ command: "other" }, { command: "halohand hook turn-end" }] }],
])("%j is our hook", (hook) => {
  expect(isOurHook(hook)).toBe(true);
});

test.each([
  [["sh", "-c", "paplay done.oga; halohand hook turn-end"]],
  [{ command: "git add -A; halohand hook turn-end" }],
  [{ command: "halohand hook turn-end && notify-send done" }],
  [{ command: "other hook turn-end" }],
])("%j is the person's", (hook) => {
  expect(isOurHook(hook)).toBe(false);
});
