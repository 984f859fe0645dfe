// The audit log. It holds no text, values, keys, titles or coordinates: an entry has no field for them.
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { tolerate } from "../errors.ts";
import { stateFolder } from "../files.ts";

const abandonedMs = 60_000;

const entrySchema = z.object({
  v: z.literal(1),
  time: z.string(),
  agent: z.string(),
  app: z.optional(z.string()),
  tool: z.string(),
  outcome: z.string(),
});
export type AuditEntry = z.infer<typeof entrySchema>;

function tailOf(path: string, bytes: number): string {
  if (!existsSync(path)) return "";
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, bytes));
    return tail.toString("utf8", 0, readSync(file, tail, { position: size - tail.length }));
  } finally {
    closeSync(file);
  }
}

export class AuditLog {
  readonly path: string;

  constructor(
    private readonly folder = stateFolder,
    private readonly rotateAtBytes = 5_000_000,
  ) {
    this.path = join(folder, "audit.jsonl");
  }

  /** Makes sure that an entry can be written, before there is anything to record. */
  open(): void {
    const size = this.size();
    if (size === undefined) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    else if (size >= this.rotateAtBytes) this.rotate();
    appendFileSync(this.path, "", { mode: 0o600 });
  }

  append({ agent, app, tool, outcome }: Omit<AuditEntry, "v" | "time">): void {
    const entry: AuditEntry = { v: 1, time: new Date().toISOString(), agent, app, tool, outcome };
    appendFileSync(this.path, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  }

  /**
   * Oldest first, from the last `tailBytes` of each file. `damaged` counts the lines that are no entry, such as one
   * cut short by a full disk.
   */
  read(tailBytes = Infinity): { entries: AuditEntry[]; damaged: number } {
    const lines = [`${this.path}.1`, this.path]
      .flatMap((path) => tailOf(path, tailBytes).split("\n"))
      .filter((line) => line.trim());
    const entries = lines.flatMap((line) => {
      try {
        return entrySchema.parse(JSON.parse(line));
      } catch {
        return [];
      }
    });
    return { entries, damaged: lines.length - entries.length };
  }

  private size(): number | undefined {
    return statSync(this.path, { throwIfNoEntry: false })?.size;
  }

  /** One server at a time: a second would put the new file in the place of the full one. */
  private rotate(): void {
    const claim = `${this.path}.rotating`;
    try {
      writeFileSync(claim, "", { flag: "wx", mode: 0o600 });
    } catch (thrown) {
      tolerate("EEXIST")(thrown);
      const claimedAt = statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Math.abs(Date.now() - claimedAt) > abandonedMs) rmSync(claim, { force: true });
      return;
    }
    try {
      if ((this.size() ?? 0) >= this.rotateAtBytes) renameSync(this.path, `${this.path}.1`);
    } finally {
      rmSync(claim, { force: true });
    }
  }
}
