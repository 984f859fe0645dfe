#!/usr/bin/env node
// The command line. Each command is loaded only when it runs, since a client waits for the server's start.
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };
import { Failure, messageOf } from "./errors.ts";
import { findDesktop } from "./helper/linux-desktop.ts";

const options = {
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
  json: { type: "boolean" },
  yes: { type: "boolean", short: "y" },
  set: { type: "string", multiple: true },
  remove: { type: "boolean" },
  "no-open": { type: "boolean" },
} as const;

const parse = () => parseArgs({ options, allowPositionals: true });

interface Command {
  /** It takes the flags that this names. */
  usage: string;
  /** How many words may follow it, at least and at most. */
  words?: [number, number];
  run(words: string[], flags: ReturnType<typeof parse>["values"]): Promise<void>;
}

const brakes = () => import("./cli/brakes.ts");

const commands: Command[] = [
  {
    usage: "setup [client…] [--yes] [--set key=value] [--remove]",
    words: [0, Infinity],
    run: async (words, flags) => (await import("./cli/setup.ts")).setup(words, flags),
  },
  { usage: "doctor [--json]", run: async (_, { json = false }) => (await import("./cli/doctor.ts")).doctor(json) },
  {
    usage: "panel [--no-open]",
    run: async (_, flags) => (await import("./cli/panel.ts")).panel(!flags["no-open"]),
  },
  { usage: "stop", run: async () => (await brakes()).stop() },
  { usage: "pause", run: async () => (await brakes()).pause() },
  { usage: "resume", run: async () => (await brakes()).resume() },
  { usage: "log [--json]", run: async (_, { json = false }) => (await import("./cli/log.ts")).log(json) },
  {
    usage: "call <tool> [json]",
    words: [1, 2],
    run: async ([tool = "", json]) => (await import("./cli/call.ts")).call(tool, json),
  },
  { usage: "serve", run: async () => (await import("./cli/serve.ts")).serve() },
  {
    usage: "hook turn-end",
    // Codex adds a word of its own.
    words: [1, 2],
    run: async ([event = ""]) => (await import("./cli/hook.ts")).hook(event),
  },
];

function commandNamed(name: string): Command {
  const command = commands.find(({ usage }) => usage.split(" ")[0] === name);
  if (!command) throw new Error(`There is no command ${JSON.stringify(name)}. See halohand --help.`);
  return command;
}

async function main(): Promise<void> {
  const { values, positionals } = parse();
  const [name = "serve", ...words] = positionals;
  if (values.version) {
    console.log(manifest.version);
    return;
  }
  if (values.help || name === "help") {
    const topic = name === "help" ? words[0] : positionals[0];
    const { overview, lesson } = await import("./cli/help.ts");
    console.log(topic === undefined ? overview() : await lesson(commandNamed(topic).usage));
    return;
  }
  const command = commandNamed(name);
  const [least, most] = command.words ?? [0, 0];
  const isForeign = Object.keys(values).some((flag) => !command.usage.includes(`[--${flag}`));
  if (words.length < least || words.length > most || isForeign) throw new Error(`Usage: halohand ${command.usage}`);
  if (positionals.length === 0 && process.stdin.isTTY) {
    console.error(
      "halohand now waits for an MCP client on stdin. To get started, press Ctrl+C and run: halohand setup",
    );
  }
  // Before the command loads, since that is when its folders are settled.
  if (process.platform === "linux") findDesktop(process.env);
  await command.run(words, values);
}

main().catch((thrown: unknown) => {
  const isBadFlag = thrown instanceof TypeError && "code" in thrown && /^ERR_PARSE_ARGS/.test(String(thrown.code));
  const message = isBadFlag ? `${messageOf(thrown).split(". ")[0] ?? ""}. See halohand --help.` : messageOf(thrown);
  console.error(thrown instanceof Failure ? thrown.headline : message);
  process.exitCode = thrown instanceof Failure ? 1 : 2;
});
