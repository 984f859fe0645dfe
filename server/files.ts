// Where halohand keeps things.
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";
import { Failure, tolerate } from "./errors.ts";

export type Environment = Record<string, string | undefined>;

const folders = envPaths("halohand", { suffix: "" });

/** This file sits one folder down, as a source and in the bundle. */
export const packageFolder = dirname(dirname(fileURLToPath(import.meta.url)));
export const cacheFolder = folders.cache;
export const stateFolder = folders.log;
export const settingsPath = resolve(process.env.HALOHAND_SETTINGS || join(folders.config, "settings.json"));

/** A socket's whole path has to fit in 104 bytes. */
const longestRuntimeFolder = 72;

/** The folder for sockets and for what ends with the login, which only the user can open. */
export function runtimeFolder(env: Environment = process.env): string {
  if (process.platform === "win32") {
    // A profile is its user's alone. Under AppData, a client from the Store would see a private copy and meet no other.
    const folder = join(homedir(), ".halohand", "run");
    mkdirSync(folder, { recursive: true });
    return folder;
  }
  const uid = process.getuid?.() ?? userInfo().username;
  // Some clients strip the variable, and their servers must still meet the others.
  const base = [env.XDG_RUNTIME_DIR, `/run/user/${String(uid)}`].find(
    (path) => path && statSync(path, { throwIfNoEntry: false })?.uid === uid,
  );
  let folder = base ? join(base, "halohand") : `/tmp/halohand-${String(uid)}`;
  if (Buffer.byteLength(folder) > longestRuntimeFolder) folder = `/tmp/halohand-${String(uid)}-${shortHash(folder)}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (!found.isDirectory() || found.uid !== uid || (found.mode & 0o077) !== 0) {
    throw new Failure("computer_use_unavailable", `${folder} is not this user's alone`, {
      next: "Ask the person to remove it.",
    });
  }
  return folder;
}

export function shortHash(...parts: (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 16);
}

export function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (thrown) {
    tolerate("ENOENT")(thrown);
    return undefined;
  }
}
