// Everyday jobs in real apps, done through the tools alone and judged by the apps' files and state.
import { execa } from "execa";
import { join } from "node:path";
import { checkout } from "../../scripts/desktop/desktop.ts";
import { figure, table } from "../figures.ts";
import { jobs } from "./list.ts";
import { attempts, outcomeSchema, type Outcome } from "./workplace.ts";

const nobody = 65534;

async function* asNobody(names: string[]): AsyncGenerator<Outcome> {
  if (names.length === 0) return;
  const args = ["--import=tsx", join(import.meta.dirname, "unprivileged.ts"), ...names];
  const options = { uid: nobody, gid: nobody, cwd: checkout, extendEnv: false, stderr: "inherit" } as const;
  for await (const line of execa(process.execPath, args, { ...options, env: { PATH: "/usr/bin:/bin" } })) {
    yield outcomeSchema.parse(JSON.parse(line));
  }
}

/** Does these jobs, or all. Gives whether each succeeded. */
export async function doJobs(wanted: string[]): Promise<boolean> {
  const chosen = Object.entries(jobs).filter(([name]) => wanted.length === 0 || wanted.includes(name));
  const apart = chosen.filter(([, job]) => job.unprivileged && process.getuid?.() === 0);
  const here = chosen.filter((entry) => !apart.includes(entry));
  const order = [...here, ...apart];
  const outcomes: Outcome[] = [];
  for (const run of [attempts(here.map(([, job]) => job)), asNobody(apart.map(([name]) => name))]) {
    for await (const outcome of run) {
      if (outcome.failure !== undefined || wanted.length > 0) console.error(outcome.transcript);
      console.error(`${String(order[outcomes.length]?.[0])}: ${outcome.failure ?? "done"}`);
      outcomes.push(outcome);
    }
  }

  const costs = (some: Outcome[]) => {
    const sum = (of: (outcome: Outcome) => number) => figure(some.reduce((total, each) => total + of(each), 0));
    return {
      Calls: sum(({ calls }) => calls),
      Characters: sum(({ characters }) => characters),
      Images: sum(({ images }) => images),
      Seconds: sum(({ seconds }) => seconds),
    };
  };
  const done = outcomes.filter(({ failure }) => failure === undefined);
  const rows = order.map(([name, { app, does }], index) => {
    const own = outcomes.slice(index, index + 1);
    const succeeded = own.some((outcome) => done.includes(outcome));
    return { Job: `\`${name}\``, App: app, What: does, Done: succeeded ? "yes" : "**no**", ...costs(own) };
  });
  table(
    "Everyday jobs",
    'halohand alone, with `approval` at `"allow-all"` and another app in front. A job starts its app, and may name only what a ' +
      "result has shown, and menu items. The saved file or the app's own state is the judge. Seconds include the app's start.",
    [...rows, { Job: "All", Done: `${String(done.length)}/${String(order.length)}`, ...costs(outcomes) }],
  );
  return done.length === order.length;
}
