// Finds this desktop's helper, or starts it.
import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open as openFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Failure, hasCode, tolerate } from "../errors.ts";
import { runtimeFolder, type Environment } from "../files.ts";
import { HelperClient } from "./client.ts";
import { currentPlatform, type Platform } from "./platform.ts";
import { demandRequirements, prepareHelper, readSources, type Sources } from "./prepare.ts";

const startMs = 15_000;
const attempts = 4;

/** Of a private desktop. Once the signal says that it has ended, no helper is started for it. */
interface Address {
  socket: string;
  signal: AbortSignal;
}

export async function connectHelper(env: Environment = process.env, address?: Address): Promise<HelperClient> {
  const platform = currentPlatform();
  const socket = address?.socket ?? join(runtimeFolder(env), `${platform.desktopKey(env)}.sock`);
  const sources = readSources(platform);
  for (let attempt = 0; attempt < attempts; attempt++) {
    const client = (await open(socket)) ?? (await start(platform, sources, socket, env, address?.signal));
    if (client && (await isCurrent(client, sources.version))) return client;
    client?.close();
    await delay(50 * attempt);
  }
  throw new Failure("computer_use_unavailable", "The helper keeps leaving as soon as it starts");
}

/** Every helper of this user that runs now, whatever its desktop or version. */
export async function runningHelpers(): Promise<HelperClient[]> {
  const folder = runtimeFolder();
  const sockets = readdirSync(folder).flatMap((name) => (name.endsWith(".sock") ? join(folder, name) : []));
  const clients = await Promise.all(sockets.map(open));
  return clients.filter((client) => client !== undefined);
}

/** Whether the agent of this private desktop has also joined the person's helper, which then counts it. */
export const isJoinedTwice = (socket: string): boolean => existsSync(`${socket}.twice`);

export function noteJoinedTwice(socket: string, twice: boolean): void {
  if (twice === isJoinedTwice(socket)) return;
  if (twice) writeFileSync(`${socket}.twice`, "");
  else rmSync(`${socket}.twice`, { force: true });
}

/** On Windows the file is no socket. It holds the random name of the helper's pipe, and goes when the helper does. */
async function open(socket: string): Promise<HelperClient | undefined> {
  if (process.platform !== "win32") return HelperClient.open(socket);
  const note = await readFile(socket, "utf8").catch(tolerate("ENOENT", "EPERM", "EBUSY"));
  const pipe = /^(\\\\\.\\pipe\\halohand-\w+)\n$/.exec(note ?? "")?.[1];
  if (!pipe) return undefined;
  // A power cut leaves the file, and another user could then take that name. A helper keeps its own file from writers.
  const held = await openFile(socket, "r+").then(
    (handle) => handle.close().then(() => false),
    (thrown: unknown) => hasCode(thrown, "EBUSY"),
  );
  return held ? HelperClient.open(pipe) : undefined;
}

/** False for a helper that is leaving, or that we have asked to. */
async function isCurrent(client: HelperClient, version: string): Promise<boolean> {
  const gone = tolerate("computer_use_unavailable");
  const hello = await client.request("hello", {}).catch(gone);
  if (!hello || hello.version === version) return hello !== undefined;
  const answer = await client.request("retire", {}).catch(gone);
  if (answer?.retiring !== false) return false;
  client.close();
  throw new Failure("provider_incompatible", "Another agent is using the helper of a different halohand version");
}

async function start(
  platform: Platform,
  sources: Sources,
  socket: string,
  env: Environment,
  signal?: AbortSignal,
): Promise<HelperClient | undefined> {
  const logPath = `${socket}.log`;
  const built = await prepareHelper(platform, sources);
  signal?.throwIfAborted();
  const { command, args, cwd, indirect } = platform.launch(
    built,
    ["--socket", socket, "--version", sources.version],
    logPath,
  );
  const log = openSync(logPath, "w", 0o600);
  const child = spawn(command, args, {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "ignore", log],
  });
  closeSync(log);
  child.unref();
  let spawnError = "";
  child.on("error", (error) => (spawnError = error.message));

  const deadline = performance.now() + startMs;
  while (performance.now() < deadline) {
    const ended = indirect && child.exitCode === 0 ? null : (child.exitCode ?? child.signalCode);
    const client = await open(socket);
    // A clean exit means that another server's helper got there first.
    if (client || ended === 0) return client;
    if (ended !== null) break;
    await delay(5);
  }
  child.kill();
  signal?.throwIfAborted();
  await demandRequirements(platform);
  const lastWords = spawnError || readFileSync(logPath, "utf8").trim().split("\n").at(-1) || "it did not answer";
  throw new Failure("computer_use_unavailable", `The helper did not start: ${lastWords}`);
}
