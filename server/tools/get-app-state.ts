import * as z from "zod/mini";
import type { Detail } from "../helper/shapes.ts";
import { isThin, pictureBeside } from "../road/reply.ts";
import type { Target } from "../road/target.ts";
import { quote } from "../view/text.ts";
import { defineRead } from "./define.ts";
import { elementInput, optionalFlag } from "./inputs.ts";
import { windowLine } from "./list-windows.ts";

const restarting =
  process.platform === "linux" ? "A browser or Electron app has one once the person has restarted it." : "";
const withoutTree = (why = restarting): string =>
  `It has no accessibility tree: work from screenshots, with pixels and keys. ${why}`.trim();

function particularsOf({ actions, range, formatting }: Detail): string {
  return [
    range && `range=${String(range.min)}..${String(range.max)}`,
    formatting?.length && `formatting=[${formatting.map((each) => quote(each, 60)).join(",")}]`,
    actions.length && `actions=[${actions.map((action) => quote(action, 60)).join(",")}]`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function stateOf({ sight, element }: Target, room: number): Promise<{ lines: string[]; thin: boolean }> {
  // What a closed menu or drop-down holds is the reason to ask for it.
  const closed = element && (/^(combobox|menu.*)$/.test(element.role) || !element.bounds);
  const { roots, truncated, treeless } = await sight.tree({ root: element?.handle, reach: closed ? "all" : "visible" });
  const shown = sight.linesOf(roots, room);
  const lines = sight.show(shown);
  if (element) {
    sight.reported();
    lines[0] = [lines[0], particularsOf(element)].filter(Boolean).join(" ");
  } else {
    sight.adopt(sight.linesOf(roots));
  }
  if (truncated || shown.some(({ text }) => / omitted=\d+$/.test(text))) {
    lines.push("… Some elements are left out for size; call get_app_state with an element, or find.");
  }
  if (lines.length === 0) lines.push(windowLine(sight.window), withoutTree(treeless));
  return { lines, thin: !element && isThin(shown) };
}

export const getAppState = defineRead({
  name: "get_app_state",
  description:
    'Read what is on screen in an app\'s window, open menus included, as one line per element: [id] role "name" = "value" states. ' +
    "`more` means that content is scrolled away: use find, read_text or scroll. With an element, reads under it and lists its actions and options. " +
    "Not needed after an action, which returns what changed.",
  input: z.strictObject({ ...elementInput, screenshot: optionalFlag }),
  async run({ screenshot }, target, road) {
    const wanted = road.wantsPicture(screenshot, false);
    const [{ lines, thin }, early] = await Promise.all([
      stateOf(target, road.room),
      wanted ? pictureBeside(target.sight) : undefined,
    ]);
    const beside = early ?? (road.wantsPicture(screenshot, thin) ? await pictureBeside(target.sight) : undefined);
    return { lines: [...lines, ...(beside?.lines ?? [])], pictures: beside?.pictures };
  },
});
