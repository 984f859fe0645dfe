// The diff that ends an action: what is different from what the agent last saw.
import { hasCode, Failure } from "../errors.ts";
import type { Window } from "../helper/shapes.ts";
import { isListed, usableWindows, type Scene } from "../policy/apps.ts";
import { browsers } from "../policy/lists.ts";
import { frontWindow } from "../policy/modality.ts";
import { diff, printedChange, type Change } from "../view/diff.ts";
import { has } from "../view/outline.ts";
import { fitLines, quote } from "../view/text.ts";
import type { Call } from "./call.ts";
import { isOpenTo } from "./gates.ts";
import type { Place } from "./place.ts";
import { Sight } from "./sight.ts";
import { eventually } from "./verify.ts";

export interface Changes {
  /** Remarks, for the first line. */
  notes: string[];
  lines: string[];
  onlyFocus: boolean;
  /** The window that a screenshot should show. */
  front: Sight | undefined;
}

/** Chromium passes a page's changes on in batches 150 ms apart, and is idle in between. */
const batchMs = 250;

export const areNone = ({ lines, notes }: Changes): boolean => lines.length + notes.length === 0;

/** For an action whose effect only the diff can tell. A browser tells of the focus at once, and of the rest later. */
export async function awaitedChanges(call: Call, budget: number, commands: boolean): Promise<Changes> {
  let all = await changesSince(call, budget);
  const { front } = all;
  const areEarly = (changes: Changes): boolean => areNone(changes) || (commands && changes.onlyFocus);
  if (!areEarly(all) || !front?.place.app.programs.some((program) => isListed(program, browsers))) return all;
  call.lastRead = undefined;
  await eventually(front, batchMs, async () => {
    const late = await changesSince(call, budget - all.lines.join("\n").length);
    all = { ...late, notes: [...new Set([...all.notes, ...late.notes])], lines: [...all.lines, ...late.lines] };
    return !areEarly(late);
  });
  return all;
}

/** The element that has the focus, and at most one more that may have had it. */
const concernOnlyFocus = (changes: Change[]): boolean =>
  changes.length <= 2 &&
  changes.some(({ line }) => has(line.element, "focused")) &&
  changes.every(({ mark, line }) => mark === "~" && !/^(text|paragraph|heading|status)$/.test(line.element.role));

export async function changesSince(call: Call, budget: number): Promise<Changes> {
  const scene = await call.survey();
  const notes = new Set<string>();
  const gone: Change[] = [];
  const places = new Map<number, Place>();
  let front: Place | undefined;

  for (const was of call.actedIn.values()) {
    for (const old of was.app.windows) {
      if (!scene.windows.some(({ id }) => id === old.id)) gone.push(...closed(call, old));
    }
    for (const note of remarks(call, was, scene)) notes.add(note);
    const now = concerned(call, was, scene).filter((place) => isOpenTo(call, place));
    for (const place of now) places.set(place.window.id, place);
    front = now[0] ?? front;
  }

  const { lastRead } = call;
  const read = await Promise.all(
    [...places.values()].map((place) =>
      changesIn(new Sight(call, place), notes, lastRead).catch((thrown: unknown) => {
        if (hasCode(thrown, "window_not_found")) {
          if (front === place) front = undefined;
          return closed(call, place.window);
        }
        if (!hasCode(thrown, "action_timeout", "accessibility_error")) throw thrown;
        notes.add(`The window could not be read afterwards: ${Failure.from(thrown).message}`);
        return [];
      }),
    ),
  );
  const changes = [...gone, ...read.flat()];
  const lines = fitLines(changes.map(printedChange), budget, "call get_app_state");
  changes.forEach((change, index) => {
    if (change.mark !== "-" && lines[index] === printedChange(change))
      call.agent.ids.shown(change.line.id, change.line.element);
  });
  return { notes: [...notes], lines, onlyFocus: concernOnlyFocus(changes), front: front && new Sight(call, front) };
}

/** From front to back: the window that was acted in, new ones, the one that it is a dialog of, or what took its place. */
function concerned(call: Call, was: Place, scene: Scene): Place[] {
  const app = scene.apps.find(({ key }) => key === was.app.key);
  if (!app) return [];
  const successor = app.windows.some(({ id }) => id === was.window.id) ? undefined : frontWindow(app);
  return usableWindows(app)
    .filter(
      (window) =>
        window.id === was.window.id ||
        window === successor ||
        !was.scene.windows.some(({ id }) => id === window.id) ||
        (window.id === was.window.owner && call.agent.views.get(window) !== undefined),
    )
    .map((window) => ({ scene, app, window }));
}

function closed(call: Call, window: Window): Change[] {
  const view = call.agent.views.get(window) ?? [];
  call.agent.views.delete(window);
  return diff(view, []);
}

async function changesIn(fresh: Sight, notes: Set<string>, lastRead: Call["lastRead"]): Promise<Change[]> {
  // With the earlier sight, whatever the person did during that read still counts as unseen.
  const { sight, tree } = lastRead?.sight.window.id === fresh.window.id ? lastRead : { sight: fresh, tree: undefined };
  const known = sight.hasView;
  const { roots, treeless } = tree ?? (await sight.tree());
  // An app forgets a window that is closing before the desktop does.
  if (roots.length === 0 && !treeless && !(await sight.siblings()).some(({ id }) => id === sight.window.id))
    throw new Failure("window_not_found", "The window has closed");
  const after = sight.linesOf(roots);
  const before = sight.adopt(after);
  if (!known && after.length === 0) {
    notes.add(`Window ${String(sight.window.id)} ${quote(sight.window.title, 100)} has no tree.`);
    if (treeless) notes.add(treeless);
  }
  return diff(known ? before : [], after);
}

function remarks(call: Call, was: Place, scene: Scene): string[] {
  const app = scene.apps.find(({ key }) => key === was.app.key);
  const strangers = scene.apps.filter(
    (other) =>
      other !== app &&
      other.windows.some(({ id, owner }) => owner === was.window.id && !was.scene.windows.some((old) => old.id === id)),
  );
  const notes = strangers.map(({ name }) => `${quote(name)} opened a dialog over it.`);
  if (!app) return [...notes, "The app has no window left."];
  const front = frontWindow(app);
  for (const window of usableWindows(app)) {
    const behind =
      window !== front && window.id !== front?.owner && !was.scene.windows.some(({ id }) => id === window.id);
    if (behind)
      notes.push(`The new window is not the app's front one: pass window=${String(window.id)} to act in it by name.`);
  }
  const tookFocus = app.windows.some(({ focused }) => focused) && !was.app.windows.some(({ focused }) => focused);
  return tookFocus && !call.foreground ? [...notes, "The app took the person's focus."] : notes;
}
