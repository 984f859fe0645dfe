import * as z from "zod/mini";
import { pidsOf } from "../policy/apps.ts";
import { counted, quote } from "../view/text.ts";
import { defineTool } from "./define.ts";

export const listApps = defineTool({
  name: "list_apps",
  kind: "read",
  description:
    "List the running apps: id, name, pid. Any of the three serves as `app`. Skip it if you know the app's name.",
  input: z.strictObject({}),
  async run(_, road) {
    const lines = (await road.apps()).map(({ app, windows, blocked }) =>
      [
        /^[\w.:+-]+$/.test(app.id) ? app.id : quote(app.id, 100),
        quote(app.name, 100),
        ...pidsOf(app).map((pid) => `pid:${String(pid)}`),
        ...(windows > 1 ? [counted(windows, "window")] : []),
        ...(blocked ? [`blocked (${blocked})`] : []),
      ].join(" "),
    );
    return { lines: lines.length > 0 ? lines : ["No app is running. activate_app launches one."] };
  },
});
