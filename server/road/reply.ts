// Builds every result.
import { Failure, hasCode, type Delivery } from "../errors.ts";
import { limits } from "../limits.ts";
import { fitLines } from "../view/text.ts";
import type { Acted } from "./action.ts";
import type { Call } from "./call.ts";
import { areNone, awaitedChanges, changesSince, type Changes } from "./changes.ts";
import type { Picture, Sight } from "./sight.ts";

export interface Reply {
  lines: string[];
  pictures?: Picture[];
  /** Makes it an action's reply, which starts with a verdict and ends with a diff. */
  acted?: Acted;
  /** The action was asked for a screenshot. */
  screenshot?: boolean;
}

export interface Answer {
  text: string;
  pictures: Picture[];
  isError: boolean;
}

export const verdictOf = ({ verified, route, note }: Acted): string =>
  [`${verified ? "verified" : "unverified"} via ${route}${note ? "." : ""}`, note].filter(Boolean).join(" ");

/** A picture that comes along with something else, whose failure does not spoil that. */
export async function pictureBeside(sight: Sight): Promise<Reply> {
  try {
    const picture = await sight.picture();
    return { lines: [picture.caption], pictures: [picture] };
  } catch (thrown) {
    if (
      !hasCode(
        thrown,
        "screenshot_failed",
        "unsupported_capability",
        "window_on_other_space",
        "permission_denied",
        "window_not_found",
      )
    ) {
      throw thrown;
    }
    return { lines: [`No screenshot: ${Failure.from(thrown).message}`] };
  }
}

export function wantsPicture(call: Call, asked: boolean | undefined, thin: boolean): boolean {
  const { screenshots } = call.gate();
  return asked ?? (screenshots === "always" || (screenshots === "auto" && thin));
}

function answer(lines: string[], last: string[], pictures: Picture[], isError: boolean): Answer {
  const budget = limits.resultCharacters - last.join("\n").length;
  const fitted = fitLines(lines, budget, "call get_app_state with an element, or find");
  return { text: [...fitted, ...last].join("\n"), pictures, isError };
}

/** What is left for the diff, beside these lines and the first one. */
const roomAfter = (lines: string[]): number => limits.resultCharacters - lines.join("\n").length - 1500;

export async function success(call: Call, { lines, pictures = [], acted, screenshot }: Reply): Promise<Answer> {
  if (!acted) return answer(lines, [], pictures, false);
  const changes = await (acted.verified
    ? changesSince(call, roomAfter(lines))
    : awaitedChanges(call, roomAfter(lines), acted.commands ?? false));
  const { front } = changes;
  const thin = front !== undefined && isThin(call.agent.views.get(front.window) ?? []);
  const beside = front && wantsPicture(call, screenshot, thin) ? await pictureBeside(front) : undefined;
  const working = call.leftWorking && !acted.verified && "The app may still be working: wait_for what you expect.";
  const quiet = !acted.verified && areNone(changes) && front && !thin;
  const note = [acted.note, ...changes.notes, quiet && "Nothing in view changed.", working].filter(Boolean).join(" ");
  const all = [verdictOf({ ...acted, note }), ...lines, ...changes.lines];
  return answer(all, beside?.lines ?? [], [...pictures, ...(beside?.pictures ?? [])], false);
}

/** Too little to work from: a window and at most one thing in it. */
export const isThin = (lines: unknown[]): boolean => lines.length <= 2;

export async function failure(call: Call, failed: Failure, delivery: Delivery | undefined): Promise<Answer> {
  let changes: Changes | undefined;
  const worthShowing = failed.code === "user_active" || (delivery !== "none" && failed.code !== "action_timeout");
  if (worthShowing && call.actedIn.size > 0) {
    // The gate that failed the call may well forbid this look too, and the first failure is the one to report.
    const [looked] = await Promise.allSettled([changesSince(call, roomAfter(failed.particulars.lines ?? []))]);
    if (looked.status === "fulfilled") changes = looked.value;
  }
  const lines = [
    [failed.headline, ...(changes?.notes ?? [])].join(" "),
    ...(failed.particulars.lines ?? []),
    ...(changes?.lines ?? []),
  ];
  return answer(lines, delivery ? [`delivery: ${delivery}`] : [], failed.particulars.pictures ?? [], true);
}
