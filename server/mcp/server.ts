// MCP over stdio, for one agent.
import { join } from "node:path";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  JSONRPCRequestSchema,
  ListToolsRequestSchema,
  McpError,
  type CallToolResult,
  type JSONRPCMessage,
} from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../package.json" with { type: "json" };
import { Failure } from "../errors.ts";
import { runtimeFolder } from "../files.ts";
import { buildProgress } from "../helper/prepare.ts";
import { memoryHolds } from "../policy/holds.ts";
import { Agent } from "../road/agent.ts";
import type { Answer } from "../road/reply.ts";
import { travel } from "../road/road.ts";
import type { DeclaredTool } from "../tools/define.ts";
import { toolNamed, tools } from "../tools/registry.ts";
import { removeOldPictures } from "../tools/saved-pictures.ts";
import { idCounter } from "../view/id-counter.ts";
import { instructions } from "./instructions.ts";
import { listingOf } from "./listing.ts";
import { boundedMessages } from "./messages.ts";
import { profileOf } from "./providers.ts";
import { LineTransport } from "./transport.ts";

const progressMs = 2000;

/** Never `structuredContent`: with it, clients drop the text and the images. */
function resultOf({ text, pictures, isError }: Answer): CallToolResult {
  const images = pictures.map(({ data, mimeType }) => ({
    type: "image" as const,
    data: Buffer.from(data).toString("base64"),
    mimeType,
  }));
  return { content: [{ type: "text", text }, ...images], ...(isError && { isError }) };
}

function refusalOf(envelope: string): JSONRPCMessage {
  const cause = "The limit is 1 MiB of text per call, in a message of at most 8 MiB and 10,000 values";
  const error = { code: ErrorCode.InvalidRequest, message: cause };
  // A batch is refused as a whole.
  if (envelope.trimStart().startsWith("[")) return { jsonrpc: "2.0", error };
  const { id, method } = JSONRPCRequestSchema.parse(JSON.parse(envelope));
  if (method !== "tools/call") return { jsonrpc: "2.0", id, error };
  const text = `${new Failure("invalid_argument", cause).headline}\ndelivery: none`;
  return { jsonrpc: "2.0", id, result: resultOf({ text, pictures: [], isError: true }) };
}

/** Returns when the client has gone. */
export async function serveMcp(): Promise<void> {
  // The high-level server answers bad arguments in its own words, and ours have to start with a code.
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  const server = new Server(
    { name: "halohand", version: manifest.version },
    { capabilities: { tools: { listChanged: true } }, instructions },
  );
  let agent: Agent | undefined;
  /** The names that the client last got, or was told to ask for. */
  let listed: string | undefined;

  function offered(): DeclaredTool[] {
    const terms = theAgent().standing;
    return tools.filter(({ kind, isOffered }) =>
      terms instanceof Failure ? kind === "open" : (isOffered?.(terms) ?? true),
    );
  }
  const names = (): string => String(offered().map(({ name }) => name));
  function theAgent(): Agent {
    if (agent) return agent;
    const profile = profileOf(server.getClientVersion()?.name);
    const nextId = idCounter(() => join(runtimeFolder(), `ids-${profile.provider}`));
    agent = new Agent(profile, { holds: memoryHolds(), nextId, continues: false });
    agent.onSettingsEdited = () => {
      if (listed === undefined || listed === names()) return;
      listed = names();
      server.sendToolListChanged().catch(report);
    };
    return agent;
  }

  server.setRequestHandler(ListToolsRequestSchema, () => {
    listed = names();
    setImmediate(() => {
      theAgent().warmUp();
      removeOldPictures().catch(report);
    });
    return { tools: offered().map(listingOf) };
  });

  // Given the whole schema, the SDK would call malformed parameters an internal error.
  const anyCall = CallToolRequestSchema.pick({ method: true }).loose();
  server.setRequestHandler(anyCall, async (request, { signal, sendNotification }) => {
    const { params } = CallToolRequestSchema.parse(request);
    const tool = toolNamed(params.name);
    if (tool instanceof Failure) throw new McpError(ErrorCode.InvalidParams, tool.headline);
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const ticking = setInterval(() => {
      if (progressToken === undefined) return;
      sendNotification({
        method: "notifications/progress",
        params: { progressToken, progress: ++progress, message: buildProgress() },
      }).catch(report);
    }, progressMs);
    try {
      return resultOf(await travel(theAgent(), tool, params.arguments, signal));
    } finally {
      clearInterval(ticking);
    }
  });

  server.onerror = report;
  const gone = new Promise<unknown>((resolve) => {
    server.onclose = () => {
      resolve(undefined);
    };
    process.stdin.once("end", resolve);
    process.stdout.once("error", resolve);
  });
  const messages = boundedMessages((envelope) => {
    try {
      transport.write(refusalOf(envelope));
    } catch (thrown) {
      // What is no request has nobody to answer.
      report(thrown);
    }
  });
  const transport = new LineTransport(messages, process.stdout);
  await server.connect(transport);
  process.stdin.on("error", report).pipe(messages);
  await gone;
  agent?.close();
}

function report(error: unknown): void {
  console.error(`halohand: ${Failure.from(error).message}`);
}
