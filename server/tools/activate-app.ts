import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import { changeWindow } from "../road/routes/window.ts";
import { label } from "../road/target.ts";
import { quote } from "../view/text.ts";
import { defineTool } from "./define.ts";
import { optionalFlag, optionalInt, optionalText } from "./inputs.ts";

function existing(file: string): string {
  const path = resolve(file.replace(/^~(?=$|[/\\])/, homedir()));
  if (existsSync(path)) return path;
  throw new Failure("invalid_argument", `There is no file ${quote(path)}`, {
    next: "Give the path of a file or folder that exists.",
  });
}

export const activateApp = defineTool({
  name: "activate_app",
  kind: "action",
  description:
    "Launch an installed app, optionally on a file, or bring a running one forward. This takes the person's focus, unless background is true. " +
    "Other tools work on background windows, so do not call it before them.",
  input: z.strictObject({
    app: z.string().check(z.minLength(1), z.maxLength(4096)),
    window: optionalInt,
    file: optionalText,
    background: optionalFlag,
    screenshot: optionalFlag,
  }),
  async run({ app, window, file, background = false, screenshot }, road) {
    const path = file === undefined ? undefined : existing(file);
    if (path !== undefined || !(await road.isRunning(app))) {
      return { lines: [], screenshot, acted: await road.launch({ app, file: path, background }) };
    }
    const acted = await road.act({
      where: { app, window },
      foreground: !background,
      followsFocus: false,
      wholeWindow: true,
      describe: (target) => `${background ? "Use" : "Bring forward"} ${label(target)}`,
      async run({ hand }) {
        if (background) return { verified: true, note: "It is already running." };
        if ((await changeWindow(hand, "focus")).verified) return { verified: true };
        throw new Failure("activation_failed", "The window manager did not give it the focus", {
          next: "Work on it in the background.",
        });
      },
    });
    return { lines: [], screenshot, acted };
  },
});
