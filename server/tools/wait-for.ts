import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod/mini";
import { Failure, hasCode, tolerate } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Where } from "../road/place.ts";
import type { Road } from "../road/road.ts";
import { lookUp, searchLimit } from "../road/search.ts";
import type { Sight } from "../road/sight.ts";
import { checkWhere, queryOf } from "../road/target.ts";
import { contentOf, meets } from "../road/verify.ts";
import { walk, type Node } from "../view/outline.ts";
import { quote } from "../view/text.ts";
import { defineTool } from "./define.ts";
import { boundedText, elementInput, optionalFlag } from "./inputs.ts";
import { windowLine } from "./list-windows.ts";

const unannouncedMs = 250;

interface Sighting {
  sight?: Sight;
  /** What fits, as a line, if anything does. */
  line?: string;
  /** What is there but does not hold the value. */
  near?: string;
  /** It may be in a part that was too large to search. */
  unsearched?: boolean;
}

async function lookOnce(road: Road, where: Where, value: string | undefined): Promise<Sighting> {
  const query = queryOf(where);
  const { sight, node } = await road.look({ ...where, name: undefined, role: undefined });
  if (!query && !node) {
    if (value === undefined) return { sight, line: windowLine(sight.window) };
    const holds = (each: Node): boolean => [each.name, each.value].some((text) => text && meets(text, { value }));
    const { roots, truncated } = await sight.tree();
    const holder = [...walk(roots)].find(holds);
    return { sight, line: holder && sight.line(holder), unsearched: truncated };
  }
  const { best: nodes, unsearched } = node ? { best: [node] } : await lookUp(sight, query ?? {});
  for (const each of nodes) {
    const content = value === undefined ? "" : await contentOf(sight, each.element.handle);
    if (content === undefined) throw new Failure("password_field", "A password field's value cannot be waited for");
    if (value === undefined) return { sight, line: withContent(sight, each) };
    // The node was read before the content was.
    if (meets(content, { value })) return { sight, line: sight.line(await sight.inspect(each.element.handle)) };
  }
  return { sight, near: nodes[0] && sight.line(nodes[0]), unsearched };
}

const dialogRoom = 4000;

/** Whoever waits for a dialog wants to know what is in it. */
function withContent(sight: Sight, node: Node): string {
  if (node.element.role !== "dialog" && node.element.role !== "alert") return sight.line(node);
  return sight.show(sight.linesOf([node], dialogRoom)).join("\n");
}

export const waitFor = defineTool({
  name: "wait_for",
  kind: "read",
  description:
    "Wait until an app or element appears, contains value, or with gone, disappears. Use it for slow work; actions already wait for the app to settle. " +
    "timeout_ms is 10000 by default and at most 60000.",
  input: z.strictObject({
    ...elementInput,
    value: z.optional(boundedText),
    gone: optionalFlag,
    timeout_ms: z.optional(z.int().check(z.gte(0), z.lte(limits.waitMs, "the limit is 60000 (60 s)"))),
  }),
  check: checkWhere,
  async run({ value, gone = false, timeout_ms = 10_000, ...where }, road) {
    const started = performance.now();
    const deadline = started + Math.min(timeout_ms, road.patienceMs);
    // Or else a slip in the app's name or in an id would pass for its being gone.
    if (gone && (queryOf(where) ?? (where.element !== undefined && !road.knows(where.element)))) {
      await road.look({ ...where, name: undefined, role: undefined });
    }
    for (;;) {
      const lookedAt = performance.now();
      const seen: Sighting = await lookOnce(road, where, value).catch((thrown: unknown) => {
        // An id that is gone never comes back, but a name, a window or an app may.
        const absent = hasCode(thrown, "app_not_found", "window_not_found", "element_not_found");
        if (!absent || (where.element !== undefined && !gone)) throw thrown;
        return { near: gone ? Failure.from(thrown).message : undefined };
      });
      if (gone && seen.line === undefined && seen.unsearched) {
        throw new Failure("unsupported_capability", `The window is too large to tell that it is gone: ${searchLimit}`, {
          next: "Wait for its id, as element.",
        });
      }
      if ((seen.line === undefined) === gone) return { lines: (seen.line ?? seen.near ?? "It is gone.").split("\n") };
      const left = deadline - performance.now();
      if (left <= 0) {
        const wanted = gone
          ? "is still there"
          : value === undefined
            ? "has not appeared"
            : `does not hold ${quote(value, 100)}`;
        const lines = [seen.line ?? seen.near ?? []].flat();
        throw new Failure(
          "action_timeout",
          `After ${String(Math.round(performance.now() - started))} ms it ${wanted}`,
          { lines },
        );
      }
      // An app that never stops changing is still left half of the time for its own work.
      const rest = delay(Math.min(left, performance.now() - lookedAt));
      const waitMs = Math.min(left, unannouncedMs);
      await Promise.all([
        rest,
        seen.sight ? seen.sight.change(waitMs).catch(tolerate("action_timeout")) : road.windowsChange(waitMs),
      ]);
    }
  },
});
