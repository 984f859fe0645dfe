import type { App } from "../scripts/desktop/apps.ts";
import { interleave, sample, type Arena } from "./arena.ts";
import {
  allRight,
  appTime,
  characters,
  durations,
  figure,
  geometricMean,
  median,
  rightness,
  sideBySide,
  speedup,
  spread,
  table,
  times,
  verdict,
  type Sample,
} from "./figures.ts";
import type { TimedReply } from "./peer.ts";
import { rested, withAppTime } from "./usage.ts";
import { subjects, type Subject } from "./windows.ts";

const chosen = ({ options }: Arena) =>
  Object.entries(subjects).flatMap(([name, subject]) =>
    options.windows.length === 0 || options.windows.includes(name) ? [subject] : [],
  );

function readers(arena: Arena, { shows }: Subject, screenshot = false) {
  const judge = (reply: TimedReply) =>
    sample([reply], shows.every((text) => reply.text.match(text)) && reply.images >= Number(screenshot));
  return {
    ours: ({ app, window, pid }: App) =>
      withAppTime(pid, async () => judge(await arena.call("get_app_state", { app, window, screenshot }))),
    theirs: async (app: App) => judge(await arena.peer.read(app, { include_screenshot: screenshot })),
  };
}

async function measure(arena: Arena, subject: Subject) {
  console.error(subject.label);
  const { ours, theirs } = readers(arena, subject);
  // An app builds its tree for whoever asks first, so each first read gets an app that nobody has read.
  const open = () => arena.admit(subject.open(arena.desktop, 1));
  let [app, unread] = [await open(), true];
  async function anew() {
    if (!unread) app = await app.close().then(open);
    unread = false;
    return app;
  }
  async function repeat(screenshot: boolean) {
    const { ours, theirs } = readers(arena, subject, screenshot);
    const rounds = (count: number) =>
      interleave(
        count,
        () => ours(app),
        () => theirs(app),
      );
    await rounds(1);
    return rounds(arena.options.rounds);
  }
  try {
    const first = await interleave(
      arena.options.starts,
      () => anew().then(ours),
      () => anew().then(theirs),
    );
    return { subject, first, repeated: await repeat(false), pictured: await repeat(true) };
  } finally {
    await app.close();
  }
}

const kinds = [
  ["first", "First read", "Each sample is the first read of a newly started app, without a screenshot."],
  ["repeated", "Repeated read", "The same window again, without a screenshot."],
  ["pictured", "Repeated read with a screenshot", "Each in its default image format and size."],
] as const;

export async function reads(arena: Arena) {
  // What each loads on its very first read belongs to no window.
  const form = await arena.form("gtk3");
  await arena.call("get_app_state", { app: form.app });
  await arena.peer.read(form);
  await form.close();

  const results = [];
  for (const subject of chosen(arena)) results.push(await measure(arena, subject));

  for (const untuned of [false, true]) {
    const group = results.filter(({ subject }) => Boolean(subject.untuned) === untuned);
    for (const [kind, title, method] of group.length > 0 ? kinds : []) {
      const rows: Record<string, string>[] = group.map(({ subject, [kind]: [ours, theirs] }) => ({
        Window: subject.label,
        ...sideBySide(ours, theirs),
        "2x, and right": verdict(speedup(ours, theirs) >= 2 && allRight(ours)),
        "The app's CPU in ours, ms": appTime(ours),
      }));
      const right = group.every(({ [kind]: [ours] }) => allRight(ours));
      const mean = geometricMean(group.map(({ [kind]: [ours, theirs] }) => speedup(ours, theirs)));
      rows.push({
        Window: "Geometric mean",
        Speed: times(mean),
        "2x, and right": untuned ? "" : `5x: ${verdict(mean >= 5 && right)}`,
      });
      table(untuned ? `${title}, in further apps` : title, method, rows);
    }
  }

  table(
    "A window's text",
    "Characters of a repeated read. The target holds where both show what is on screen.",
    results.map(({ subject, repeated: [ours, theirs] }) => ({
      Window: subject.label,
      halohand: figure(characters(ours)),
      "cua-driver": figure(characters(theirs)),
      Share: `${figure((characters(ours) / characters(theirs)) * 100)}%`,
      "At most half":
        allRight(theirs) || !allRight(ours)
          ? verdict(allRight(ours) && characters(ours) * 2 <= characters(theirs))
          : "it shows less",
    })),
  );
}

export const scaling = (arena: Arena) => arena.withoutPeer(() => readLarger(arena));

async function readLarger(arena: Arena) {
  const rows = [];
  for (const subject of chosen(arena).filter(({ scales }) => scales)) {
    console.error(subject.label);
    const { ours } = readers(arena, subject);
    async function at(scale: number) {
      const app = await arena.admit(subject.open(arena.desktop, scale), 40_000);
      // The first read makes a browser build its whole tree.
      await ours(app);
      await rested(app.pid, 40_000);
      const samples: Sample[] = [];
      for (let round = 0; round <= arena.options.rounds; round++) samples.push(await ours(app));
      await app.close();
      return samples.slice(1);
    }
    const [small, large] = [await at(1), await at(10)];
    const growth = median(durations(large)) / median(durations(small));
    rows.push({
      Window: subject.label,
      "As above, ms": spread(durations(small)),
      "Ten times, ms": spread(durations(large)),
      Growth: times(growth),
      "The app's CPU, ms": [small, large].map(appTime).join(" / "),
      Right: rightness([...small, ...large]),
      "Under 1.5x": verdict(growth < 1.5 && allRight([...small, ...large])),
    });
  }
  table(
    "Ten times the rows, files or text",
    "halohand's repeated read of the visible part. cua-driver is not running.",
    rows,
  );
}
