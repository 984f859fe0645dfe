// The clients that setup knows: where each keeps its configuration, and what goes in it.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { readIfThere } from "../files.ts";
import { valueAt } from "../json-text.ts";
import type { Provider } from "../policy/settings.ts";
import { codexEntry, hasOtherNotify } from "./codex-entry.ts";
import type { Entry } from "./entry.ts";
import { jsonHook, jsonServer } from "./json-entries.ts";
import { hookWords, shellLine, type LaunchLine } from "./launch-line.ts";

export interface Client {
  /** Its word on the command line. */
  id: string;
  name: string;
  provider: Provider;
  isInstalled: boolean;
  /** The server's entry comes first. */
  entries(line: LaunchLine): Entry[];
  /** What the person still has to do there. */
  advice?(): string | undefined;
}

function onPath(program: string): string | undefined {
  const names = process.platform === "win32" ? [`${program}.exe`, `${program}.cmd`] : [program];
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}

const found = (folder: string, program: string): boolean => existsSync(folder) || onPath(program) !== undefined;
const xdgConfig = (): string => process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
const shellHook = (line: LaunchLine) => ({ type: "command", command: shellLine(hookWords(line)) });

function claudeCode(): Client {
  const moved = process.env.CLAUDE_CONFIG_DIR;
  const folder = moved || join(homedir(), ".claude");
  const path = join(moved || homedir(), ".claude.json");
  const program = onPath("claude");
  return {
    id: "claude",
    name: "Claude Code",
    provider: "claude",
    isInstalled: found(folder, "claude"),
    entries(line) {
      // Without it, the first turn does not wait for the tools, and the model has to search for them.
      const server = jsonServer(path, "mcpServers", { type: "stdio", ...line }, { alwaysLoad: true });
      // Running sessions keep rewriting this file, under a lock that its own command takes too.
      const byClient = async (wanted: boolean, present: boolean): Promise<boolean> => {
        if (!program) return false;
        const { execa } = await import("execa");
        const mcp = (...words: string[]) =>
          execa(program, ["mcp", ...words, "--scope", "user"], { cwd: homedir(), stdin: "ignore", timeout: 60_000 });
        const json = JSON.stringify(valueAt(server.add(textOf(path)), ["mcpServers", "halohand"]));
        const old = present && JSON.stringify(valueAt(textOf(path), ["mcpServers", "halohand"]));
        if (present) await mcp("remove", "halohand");
        if (!wanted) return true;
        await mcp("add-json", "halohand", json).catch(async (thrown: unknown) => {
          if (old) await mcp("add-json", "halohand", old);
          throw thrown;
        });
        return true;
      };
      // On Windows its shell may be Git Bash or PowerShell, and a hook with `args` needs neither.
      const [command, ...args] = hookWords(line);
      const hook = process.platform === "win32" ? { type: "command", command, args } : shellHook(line);
      return [{ ...server, byClient }, jsonHook(join(folder, "settings.json"), "Stop", hook, { grouped: true })];
    },
  };
}

const textOf = (path: string): string => new TextDecoder().decode(readIfThere(path));

function claudeDesktopFolder(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "Claude");
  if (process.platform !== "win32") return join(xdgConfig(), "Claude");
  // An MSIX package reads its own copy of the roaming folder.
  const packages = join(process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "Packages");
  const packaged = (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache", "Roaming", "Claude"));
  return packaged.find(existsSync) ?? join(process.env.APPDATA || join(homedir(), "AppData", "Roaming"), "Claude");
}

function claudeDesktop(): Client {
  const folder = claudeDesktopFolder();
  return {
    id: "claude-desktop",
    name: "Claude Desktop",
    provider: "claude",
    isInstalled: existsSync(folder),
    entries: (line) => [jsonServer(join(folder, "claude_desktop_config.json"), "mcpServers", line)],
    advice: () => "It has no end-of-turn hook, so its control ends after 60 idle seconds.",
  };
}

function codex(): Client {
  const folder = process.env.CODEX_HOME || join(homedir(), ".codex");
  const [config, hooks] = [join(folder, "config.toml"), join(folder, "hooks.json")];
  // `notify` runs unreviewed, while a hook waits for the person's trust.
  const needsHook = (): boolean => hasOtherNotify(textOf(config));
  return {
    id: "codex",
    name: "Codex",
    provider: "codex",
    isInstalled: found(folder, "codex"),
    entries(line) {
      const hook = jsonHook(hooks, "Stop", shellHook(line), { grouped: true });
      return [codexEntry(config, line), { ...hook, add: (text) => (needsHook() ? hook.add(text) : text) }];
    },
    advice: () =>
      needsHook() ? "Your own `notify` stays. Type /hooks in Codex to trust the end-of-turn hook." : undefined,
  };
}

function gemini(): Client {
  const folder = join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
  const path = join(folder, "settings.json");
  return {
    id: "gemini",
    name: "Gemini CLI",
    provider: "gemini",
    isInstalled: found(folder, "gemini"),
    entries(line) {
      const server = jsonServer(path, "mcpServers", line);
      const hook = jsonHook(path, "AfterAgent", { name: "halohand", ...shellHook(line) }, { grouped: true });
      return [{ path, add: (text) => hook.add(server.add(text)), remove: (text) => server.remove(hook.remove(text)) }];
    },
  };
}

function cursor(): Client {
  const folder = join(homedir(), ".cursor");
  const file = { grouped: false, preamble: '{\n  "version": 1\n}\n' };
  return {
    id: "cursor",
    name: "Cursor",
    provider: "cursor",
    isInstalled: found(folder, "cursor"),
    entries: (line) => [
      jsonServer(join(folder, "mcp.json"), "mcpServers", { type: "stdio", ...line }),
      jsonHook(join(folder, "hooks.json"), "stop", { command: shellHook(line).command }, file),
    ],
  };
}

/** A file that is all ours, for a client whose hooks are code. `body` calls `turnEnd`. */
function plugin(path: string, line: LaunchLine, body: string): Entry {
  const heading = "// Written by `halohand setup`, and removed by `halohand setup --remove`.";
  const [command, ...args] = hookWords(line);
  const code = `${heading}
import { execFile } from "node:child_process";

const turnEnd = () => void execFile(${JSON.stringify(command)}, ${JSON.stringify(args)}, { windowsHide: true });

${body}
`;
  return {
    path,
    add(text) {
      if (text !== "" && !text.startsWith(heading)) throw new Error("halohand did not write it");
      return code;
    },
    remove: (text) => (text.startsWith(heading) ? "" : text),
  };
}

function openCode(): Client {
  const folder = join(xdgConfig(), "opencode");
  const plain = join(folder, "opencode.json");
  // It reads both, and may make the second by itself later on.
  const path = [plain, `${plain}c`].find(existsSync) ?? plain;
  const body = `export const Halohand = async () => ({
  event: async ({ event }) => {
    if (event.type === "session.idle") turnEnd();
  },
});`;
  return {
    id: "opencode",
    name: "OpenCode",
    provider: "opencode",
    isInstalled: found(folder, "opencode"),
    entries: (line) => [
      jsonServer(path, "mcp", { type: "local", command: [line.command, ...line.args], environment: line.env }),
      plugin(join(folder, "plugins", "halohand.js"), line, body),
    ],
  };
}

function ohMyPi(): Client {
  const folder = process.env.PI_CODING_AGENT_DIR || join(homedir(), process.env.PI_CONFIG_DIR || ".omp", "agent");
  const body = 'export default (pi) => pi.on("agent_end", ({ willContinue }) => void (willContinue || turnEnd()));';
  return {
    id: "omp",
    name: "Oh My Pi",
    provider: "omp",
    isInstalled: found(folder, "omp"),
    entries: (line) => [
      jsonServer(join(folder, "mcp.json"), "mcpServers", { type: "stdio", ...line }),
      plugin(join(folder, "extensions", "halohand.js"), line, body),
    ],
  };
}

const other: Client = {
  id: "other",
  name: "Any other client",
  provider: "other",
  isInstalled: false,
  entries: () => [],
};

export const knownClients = (): Client[] => [
  ...[claudeCode, claudeDesktop, codex, gemini, cursor, openCode, ohMyPi].map((client) => client()),
  other,
];
