// Registers with one client, and tells whether that is done.
import { homedir } from "node:os";
import { sep } from "node:path";
import { messageOf } from "../errors.ts";
import type { Client } from "./clients.ts";
import { addEntry, removeEntry, stateOf, type Entry } from "./entry.ts";
import { launchLine } from "./launch-line.ts";

export const shortPath = (path: string): string =>
  path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;

function inFile({ path }: Entry, thrown: unknown): Error {
  const place = thrown instanceof SyntaxError ? ":" : ": ";
  return new Error(`${shortPath(path)}${place}${messageOf(thrown)}`, { cause: thrown });
}

function statesOf(client: Client): ReturnType<typeof stateOf>[] {
  return client.entries(launchLine()).map((entry) => {
    try {
      return stateOf(entry);
    } catch (thrown) {
      throw inFile(entry, thrown);
    }
  });
}

/** `outdated` is a registration of another installation, or one without its hook. Throws for a broken file. */
export function registrationOf(client: Client): ReturnType<typeof stateOf> {
  const states = statesOf(client);
  if ((states[0] ?? "absent") === "absent") return "absent";
  return states.every((state) => state === "current") ? "current" : "outdated";
}

async function each(entries: Entry[], change: (entry: Entry) => Promise<boolean>): Promise<string[]> {
  const changed: string[] = [];
  for (const entry of entries) {
    try {
      if (await change(entry)) changed.push(shortPath(entry.path));
    } catch (thrown) {
      throw inFile(entry, thrown);
    }
  }
  return changed;
}

/** The files that changed. None does if one of them is broken. */
export async function register(client: Client): Promise<string[]> {
  statesOf(client);
  return each(client.entries(launchLine()), addEntry);
}

/** The files that changed. The first entry made the folder, so it goes last. */
export async function unregister(client: Client): Promise<string[]> {
  return (await each(client.entries(launchLine()).reverse(), removeEntry)).reverse();
}
