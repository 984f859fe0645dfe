// A model's context outlives a restarted server, so a run goes on counting where its provider's last one stopped.
import { openSync, readSync, writeSync, constants } from "node:fs";

const block = 50;
/** Short ids are cheaper to read, and ids from this far back are long out of any context. */
const startAgainAbove = 99_999;

export function idCounter(path: () => string): () => number {
  let file: number | undefined;
  let last = 0;
  let reserved = 0;
  return () => {
    if (last === reserved) {
      const starting = file === undefined;
      file ??= openSync(path(), constants.O_RDWR | constants.O_CREAT, 0o600);
      const stored = Buffer.alloc(6);
      readSync(file, stored, 0, stored.length, 0);
      const taken = stored.readUIntBE(0, stored.length);
      last = starting && taken > startAgainAbove ? 0 : Math.max(last, taken);
      reserved = last + block;
      stored.writeUIntBE(reserved, 0, stored.length);
      writeSync(file, stored, 0, stored.length, 0);
    }
    return ++last;
  };
}
