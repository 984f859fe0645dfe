// cua-driver, which is installed for the benchmark alone, outside the project's dependencies.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import type { App } from "../scripts/desktop/apps.ts";
import { checkout, type Child, type Desktop } from "../scripts/desktop/desktop.ts";

export const peerVersion = "0.37.0";
const folder = join(checkout, ".tools", `cua-driver-${peerVersion}`);
const entry = join(folder, "node_modules/@trycua/cua-driver/dist/index.js");

const timedReply = z.object({ ms: z.number(), text: z.string(), isError: z.boolean(), images: z.number() });
export type TimedReply = z.infer<typeof timedReply>;

export function installPeer(): void {
  if (existsSync(entry)) return;
  console.error(`Installing @trycua/cua-driver ${peerVersion} from npm into .tools, to compare with.`);
  mkdirSync(folder, { recursive: true });
  const args = [
    "install",
    "--prefix",
    folder,
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    `@trycua/cua-driver@${peerVersion}`,
  ];
  execFileSync("npm", args, { stdio: ["ignore", process.stderr, process.stderr] });
}

export const peerScope = ({ pid, window }: App) => ({ pid, window_id: window });

export class Peer {
  readonly child: Child;
  readonly #lines: AsyncIterator<string>;

  constructor(readonly desktop: Desktop) {
    this.child = desktop.spawn(process.execPath, [join(import.meta.dirname, "peer-host.js"), entry], {
      CUA_DRIVER_RS_TELEMETRY_ENABLED: "false",
      CUA_DRIVER_RS_UPDATE_CHECK: "false",
    });
    this.#lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  async call(tool: string, args: object = {}): Promise<TimedReply> {
    this.child.stdin.write(`${tool}\t${JSON.stringify(args)}\n`);
    const line = await this.#lines.next();
    if (line.done) throw new Error(`cua-driver ended.\n${this.desktop.log().slice(-2000)}`);
    return timedReply.parse(JSON.parse(line.value));
  }

  read(app: App, more: object = {}): Promise<TimedReply> {
    return this.call("get_window_state", { ...peerScope(app), include_screenshot: false, ...more });
  }

  close(): void {
    this.child.stdin.end();
  }
}

/** The token of the element on the first line of a read that matches. */
export function token(text: string, line: RegExp): string {
  const index = /\[(\d+)\]/.exec(text.split("\n").find((candidate) => line.test(candidate)) ?? "")?.[1];
  const snapshot = /snapshot_id=(\w+)/.exec(text)?.[1];
  if (!index || !snapshot) throw new Error(`cua-driver shows no ${String(line)} in:\n${text.slice(0, 2000)}`);
  return `${snapshot}:${index}`;
}
