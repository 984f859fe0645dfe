// The desktop on which jobs are done, one app at a time, behind a window of the person's.
import { mkdirSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import * as z from "zod/mini";
import { Agent } from "../../scripts/desktop/agent.ts";
import type { App } from "../../scripts/desktop/apps.ts";
import { Desktop } from "../../scripts/desktop/desktop.ts";
import { until } from "../../scripts/desktop/until.ts";
import { startFixture } from "../../test/rig/fixture.ts";
import { Folder, type Job } from "./job.ts";
import { Model } from "./model.ts";
import { settleIn } from "./profiles.ts";

export const outcomeSchema = z.object({
  failure: z.optional(z.string()),
  calls: z.number(),
  characters: z.number(),
  images: z.number(),
  seconds: z.number(),
  transcript: z.string(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export async function* attempts(jobs: Job[]): AsyncGenerator<Outcome> {
  if (jobs.length === 0) return;
  const desktop = await Desktop.start({ size: "1920x1080" });
  try {
    const persons = await startFixture(desktop, "gtk3", { title: "The person's" });
    for (const job of jobs) {
      yield await attempt(desktop, job);
      await endApps(desktop, persons);
    }
  } finally {
    await desktop.stop();
  }
}

async function attempt(desktop: Desktop, job: Job): Promise<Outcome> {
  const folder = new Folder(desktop);
  rmSync(folder.path, { recursive: true, force: true });
  mkdirSync(folder.path);
  settleIn(desktop);
  const agent = await Agent.connect(desktop);
  const model = new Model(agent, job.app);
  let started = performance.now();
  let failure: string | undefined;
  try {
    await job.given?.(folder);
    if (await job.done(folder, undefined)) throw new Error("It counts as done before it has begun");
    started = performance.now();
    const answer = await job.work(model, folder.path);
    await until("the app to have done it", () => job.done(folder, answer));
  } catch (error) {
    failure = error instanceof Error ? error.message : String(error);
  }
  const seconds = (performance.now() - started) / 1000;
  await agent.close();
  const { calls, characters, images, transcript } = model;
  return { failure, calls, characters, images, seconds, transcript: transcript.join("\n") };
}

/** Each was started as a process group of its own. A window can go between the listing and the signal. */
async function endApps(desktop: Desktop, persons: App): Promise<void> {
  await until("the app to end", async () => {
    const left = (await desktop.windows()).filter(({ id }) => id !== persons.window);
    // Tk does not say which process it is, and ends with its connection to the display.
    await Promise.allSettled(
      left.map(({ id, pid }) => (pid ? endGroupOf(pid) : desktop.run("xdotool", ["windowkill", String(id)]))),
    );
    return left.length === 0;
  });
}

async function endGroupOf(pid: number): Promise<void> {
  const stat = await readFile(`/proc/${String(pid)}/stat`, "latin1");
  process.kill(-Number(stat.slice(stat.lastIndexOf(")")).split(" ")[3]), "SIGKILL");
}
