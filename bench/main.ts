import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { Desktop } from "../scripts/desktop/desktop.ts";
import { Arena } from "./arena.ts";
import { tally } from "./figures.ts";
import { cpu, memory, start } from "./footprint.ts";
import { stop, typing } from "./input.ts";
import { jobs } from "./jobs/list.ts";
import { doJobs } from "./jobs/section.ts";
import { installPeer, peerVersion } from "./peer.ts";
import { privateDesktop } from "./private.ts";
import { reads, scaling } from "./reads.ts";
import { steps } from "./steps.ts";
import { tasks } from "./tasks.ts";
import { tools } from "./tools.ts";
import { subjects } from "./windows.ts";

// Memory is measured first, on a helper that has read nothing else.
const sections = { start, memory, cpu, reads, scaling, tools, typing, steps, tasks, stop, private: privateDesktop };

const usage = `Usage: npm run bench -- [SECTION...] [WINDOW...] [JOB...] [--rounds 7] [--starts 2] [--calls 10000]

Sections: ${Object.keys(sections).join(" ")} jobs
Jobs, each of which also prints its calls and results: ${Object.keys(jobs).join(" ")}
Windows, for reads and scaling: ${Object.keys(subjects).join(" ")}
--rounds  samples of a repeated call
--starts  samples of what needs a new app or agent each time, such as a first read or a task
--calls   calls of the memory section

The tables go to stdout as Markdown, and progress to stderr.`;

function refuse(problem: string): never {
  console.error(`${problem}\n\n${usage}`);
  process.exit(2);
}

function parse() {
  const count = (fallback: string) => ({ type: "string", default: fallback }) as const;
  try {
    return parseArgs({
      allowPositionals: true,
      options: { rounds: count("7"), starts: count("2"), calls: count("10000"), help: { type: "boolean" } },
    });
  } catch (error) {
    return refuse(error instanceof Error ? error.message : String(error));
  }
}

const { values, positionals } = parse();
if (values.help) {
  console.log(usage);
  process.exit();
}
const whole = (name: "rounds" | "starts" | "calls") =>
  /^[1-9]\d*$/.test(values[name]) ? Number(values[name]) : refuse(`--${name} takes a whole number above 0.`);
for (const word of positionals) {
  if (word !== "jobs" && ![sections, subjects, jobs].some((known) => Object.hasOwn(known, word)))
    refuse(`There is no section, window or job "${word}".`);
}
const windows = positionals.filter((word) => Object.hasOwn(subjects, word));
const named = positionals.filter((word) => Object.hasOwn(sections, word));
const namedJobs = positionals.filter((word) => Object.hasOwn(jobs, word));
const everything = positionals.length === 0;
const wanted = everything ? Object.keys(sections) : named.length === 0 && windows.length > 0 ? ["reads"] : named;
const options = { rounds: whole("rounds"), starts: whole("starts"), calls: whole("calls"), windows };

async function compare() {
  installPeer();
  const desktop = await Desktop.start({ size: "1920x1080" });
  const arena = new Arena(desktop, options);
  try {
    console.log(`# halohand beside cua-driver ${peerVersion}

${availableParallelism()} cores of ${cpus()[0]?.model ?? "an unknown CPU"}, Node ${process.versions.node}, Xvfb at 1920×1080 and Openbox.
halohand is timed at an MCP client over stdio, with \`approval\` at \`"ask"\` and the apps in \`allowedApps\`. cua-driver is timed
inside its own process, with its defaults. The two take turns on one desktop. A time is the median, with the 95th
percentile in brackets, of ${options.rounds} samples, or of ${options.starts} where each needs a new app.`);
    await arena.peer.call("list_windows");
    for (const [name, section] of Object.entries(sections).filter(([name]) => wanted.includes(name))) {
      console.error(`[${(performance.now() / 1000).toFixed(0)} s] ${name}`);
      try {
        await arena.reconnect();
        await section(arena);
      } catch (error) {
        console.log(`\n**The section ${name} failed:** ${String(error).slice(0, 1000)}`);
        process.exitCode = 1;
      }
    }
    console.log(
      `\nTargets: ${tally.met} met, ${tally.missed} missed. The run took ${(performance.now() / 1000).toFixed(0)} s.`,
    );
  } finally {
    await arena.close();
    await desktop.stop();
  }
}

if (wanted.length > 0) await compare();
if ((everything || positionals.includes("jobs") || namedJobs.length > 0) && !(await doJobs(namedJobs)))
  process.exitCode = 1;
