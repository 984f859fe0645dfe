// Runs halohand where it sees only part of this machine, by way of Linux namespaces.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { shellLine } from "../../server/setup/launch-line.ts";
import { bin, type Environment } from "../rig/index.ts";

const isRoot = process.getuid?.() === 0;
const under = (env: Environment, ...words: string[]) =>
  shellLine(["env", "-i", ...Object.entries(env).map((pair) => pair.join("=")), ...words]);

interface Company {
  /** One process runs with each of these environments, as a desktop's session does. */
  sessions?: Environment[];
  /** The environment of the server's parent. */
  client?: Environment;
}

/** A server with exactly this environment and no other process in sight, so it finds nobody else's desktop. */
export async function serverAlone(env: Environment, { sessions = [], client = {} }: Company = {}) {
  // Each session has its environment by the time that it prints its line.
  const script = [
    ...sessions.map((session) => `(${under(session, "/bin/sh", "-c", "echo; sleep 600; exit")} &) | read -r _`),
    under(client, "/bin/sh", "-c", `${under(env, process.execPath, bin)}; exit`),
  ];
  const rights = isRoot ? [] : ["--map-current-user"];
  const args = [...rights, "--pid", "--fork", "--kill-child", "--mount-proc", "/bin/sh", "-c", script.join("\n")];
  const mcp = new Client({ name: "codex-mcp-client", version: "1" });
  onTestFinished(() => mcp.close());
  await mcp.connect(new StdioClientTransport({ command: "unshare", args }));
  return async (name: string, args = {}) => ((await mcp.callTool({ name, arguments: args })) as any).content[0].text;
}

/** What runs a command as root, with an empty folder in the place of this one. */
export const hiding = (folder: string) => [
  ...["unshare", ...(isRoot ? [] : ["--map-root-user"]), "--mount"],
  ...["/bin/sh", "-ec", 'mount -t tmpfs none "$0"; exec "$@"', folder],
];
