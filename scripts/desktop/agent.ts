// A real MCP client, connected over stdio to the built server.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { writeFileSync } from "atomically";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { checkout, type Desktop, type Environment } from "./desktop.ts";

export const bin = join(checkout, "dist/halohand.js");

type Json = Record<string, unknown>;

export interface AgentOptions {
  /** The MCP client's name, which decides the provider. */
  name?: string;
  /** Keys that replace those of `openSettings`, or the file's whole text. */
  settings?: Json | string;
  env?: Environment;
}

export interface Reply {
  text: string;
  images: { data: Buffer; mimeType: string }[];
  isError: boolean;
}

/** Every provider is on, and no app asks. */
export const openSettings = {
  enabled: true,
  providers: { claude: true, codex: true, gemini: true, cursor: true, opencode: true, omp: true, other: true },
  approval: "allow-all",
  allowBrowsers: true,
  allowTerminals: true,
};

export class Agent {
  readonly client: Client;
  readonly settingsPath: string;
  /** The server's environment, with which a `halohand` command meets the same desktop and settings. */
  readonly env: Environment;
  /** What the server has written to stderr. */
  stderr = "";
  readonly #transport: StdioClientTransport;

  static async connect(desktop: Pick<Desktop, "folder" | "env">, options: AgentOptions = {}): Promise<Agent> {
    const agent = new Agent(desktop, options);
    try {
      await agent.client.connect(agent.#transport);
    } catch (cause) {
      throw new Error(`The server did not start.\n${agent.stderr}`, { cause });
    }
    return agent;
  }

  private constructor(
    desktop: Pick<Desktop, "folder" | "env">,
    { name = "claude-code", settings = {}, env }: AgentOptions,
  ) {
    this.settingsPath = join(desktop.folder, `settings-${randomUUID()}.json`);
    this.env = { ...desktop.env, HALOHAND_SETTINGS: this.settingsPath, ...env };
    this.configure(settings);
    this.client = new Client({ name, version: "1.0.0" });
    this.#transport = new StdioClientTransport({
      command: process.execPath,
      args: [bin],
      env: this.env,
      cwd: desktop.folder,
      stderr: "pipe",
    });
    this.#transport.stderr?.on("data", (chunk) => (this.stderr += String(chunk)));
  }

  get pid(): number {
    if (this.#transport.pid === null) throw new Error("The server is not running");
    return this.#transport.pid;
  }

  /** Rewrites the settings file, as `settings` does at the start. */
  configure(settings: Json | string): void {
    const text = typeof settings === "string" ? settings : JSON.stringify({ ...openSettings, ...settings });
    writeFileSync(this.settingsPath, text, { fsync: false });
  }

  async call(tool: string, args: Json = {}, options: RequestOptions = {}): Promise<Reply> {
    const request = { method: "tools/call", params: { name: tool, arguments: args } };
    const { content, isError = false } = await this.client.request(request, CallToolResultSchema, {
      timeout: 90_000,
      ...options,
    });
    return {
      text: content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n"),
      images: content.flatMap((part) =>
        part.type === "image" ? [{ data: Buffer.from(part.data, "base64"), mimeType: part.mimeType }] : [],
      ),
      isError,
    };
  }

  /** The text of a call that has to succeed. */
  async ok(tool: string, args: Json = {}): Promise<string> {
    const { text, isError } = await this.call(tool, args);
    if (isError) throw new Error(`${tool} ${JSON.stringify(args).slice(0, 200)} failed:\n${text}`);
    return text;
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

/** The element id on the first line of a result that matches. */
export function id(text: string, line: RegExp): number {
  for (const candidate of text.split("\n")) {
    const found = /^[-+~ ]*\[(\d+)\]/.exec(candidate);
    if (found && line.test(candidate)) return Number(found[1]);
  }
  throw new Error(`No element matches ${String(line)} in:\n${text}`);
}

export function snapshotId(text: string): string {
  const found = /snapshot_id: ([\w-]+)/.exec(text)?.[1];
  if (!found) throw new Error(`No snapshot_id in:\n${text}`);
  return found;
}
