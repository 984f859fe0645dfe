#!/usr/bin/env node
// The command line. Each command is loaded only when it runs, since a client waits for the server's start.
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };
import { Failure, messageOf } from "./errors.ts";

interface Command {
  usage: string;
  about: string;
  /** How many words may follow it, at least and at most. */
  words?: [number, number];
  run(words: string[], json: boolean): Promise<void>;
}

const brakes = () => import("./cli/brakes.ts");

const commands: Command[] = [
  {
    usage: "serve",
    about: "Speak MCP over stdio. This is the default",
    run: async () => (await import("./cli/serve.ts")).serve(),
  },
  {
    usage: "doctor [--json]",
    about: "Check each requirement, and show its fix",
    run: async (_, json) => (await import("./cli/doctor.ts")).doctor(json),
  },
  {
    usage: "call <tool> [json]",
    about: 'Call one tool, as the provider "other". A - reads the JSON from stdin',
    words: [1, 2],
    run: async ([tool = "", json]) => (await import("./cli/call.ts")).call(tool, json),
  },
  { usage: "stop", about: "Stop every agent, and end their access", run: async () => (await brakes()).stop() },
  { usage: "pause", about: "Hold every agent, later ones too", run: async () => (await brakes()).pause() },
  {
    usage: "resume",
    about: "End a pause",
    run: async () => {
      (await brakes()).resume();
    },
  },
  {
    usage: "hook turn-end",
    about: "For a client's end-of-turn hook: release that client's control",
    // Codex adds a word of its own.
    words: [1, 2],
    run: async ([event = ""]) => (await import("./cli/hook.ts")).hook(event),
  },
  {
    usage: "log [--json]",
    about: "Print the audit log",
    run: async (_, json) => {
      (await import("./cli/log.ts")).log(json);
    },
  },
];

const help = `halohand lets agents work in your desktop apps while you stay in charge.

${commands.map(({ usage, about }) => `  halohand ${usage.padEnd(20)}${about}`).join("\n")}

It is off until the settings file turns it on; \`halohand doctor\` shows how. Then try:

  halohand call list_apps
  halohand call get_app_state '{"app": "Mousepad"}'

Esc or a shake of the mouse stops an agent that has control. Ctrl+Alt+Shift+. stops all at any time.`;

async function main(): Promise<void> {
  const options = {
    help: { type: "boolean", short: "h" },
    version: { type: "boolean", short: "v" },
    json: { type: "boolean" },
  } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [name = "serve", ...words] = positionals;
  if (values.help || values.version || name === "help") {
    console.log(values.version ? manifest.version : help);
    return;
  }
  const command = commands.find(({ usage }) => usage.split(" ")[0] === name);
  if (!command) throw new Error(`There is no command ${JSON.stringify(name)}. See halohand --help.`);
  const [least, most] = command.words ?? [0, 0];
  if (words.length < least || words.length > most || (values.json && !command.usage.includes("--json"))) {
    throw new Error(`Usage: halohand ${command.usage}`);
  }
  await command.run(words, values.json ?? false);
}

main().catch((thrown: unknown) => {
  console.error(thrown instanceof Failure ? thrown.headline : messageOf(thrown));
  process.exitCode = thrown instanceof Failure ? 1 : 2;
});
