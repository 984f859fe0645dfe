// Groups the desktop's processes and windows into apps, and finds the one that a call means.
import { Failure } from "../errors.ts";
import type { Result } from "../helper/protocol.ts";
import type { Process, Window } from "../helper/shapes.ts";
import { quote } from "../view/text.ts";
import { fileName, identityOf, namesOf, plainName, type Program } from "./identity.ts";
import { dialogHosts } from "./lists.ts";

export interface App {
  /** What `list_apps` shows. */
  id: string;
  name: string;
  identity: string | undefined;
  /** What grants are kept under: the identity, or else this one process. */
  key: string;
  programs: Program[];
  /** From front to back. */
  windows: Window[];
  hostsAgent: boolean;
}

/** The desktop at one moment. */
export interface Scene {
  apps: App[];
  windows: Window[];
  processes: Map<number, Process>;
  now: number;
}

export function appOf(program: Program): App {
  const identity = identityOf(program);
  const run = "pid" in program ? `pid:${String(program.pid)}` : program.entry;
  const key = identity ?? ("start" in program ? `${run}@${program.start}` : run);
  const id = identity === undefined ? run : fileName(identity);
  return { id, name: program.name, identity, key, programs: [program], windows: [], hostsAgent: false };
}

export const isListed = (program: Program, list: RegExp[]): boolean =>
  namesOf(program).some((name) => list.some((pattern) => pattern.test(name)));

export function sceneOf({ windows, processes, ancestors, now }: Result<"windows">): Scene {
  const apps = new Map<string, App>();
  const byPid = new Map<number, App>();
  for (const process of processes) {
    const fresh = appOf(process);
    const known = apps.get(fresh.key);
    known?.programs.push(process);
    apps.set(fresh.key, known ?? fresh);
    byPid.set(process.pid, known ?? fresh);
  }
  // A lent dialog's own dialogs, such as the question whether to replace a file, are lent too.
  const borrowerOf = (window: Window, others: Window[]): number => {
    const owner = others.find(({ id }) => id === window.owner);
    const lent = owner && byPid.get(window.pid)?.programs.every((program) => isListed(program, dialogHosts));
    const rest = () => others.filter((other) => other !== owner);
    return lent ? borrowerOf(owner, rest()) : window.pid;
  };
  for (const window of windows) byPid.get(borrowerOf(window, windows))?.windows.push(window);
  // Only the nearest ancestor with a window can answer an agent's prompts; those above it merely started it.
  for (const line of ancestors) {
    const host = line.map((pid) => byPid.get(pid)).find((app) => app?.windows.length);
    if (host) host.hostsAgent = true;
  }
  return { apps: [...apps.values()], windows, processes: new Map(processes.map((each) => [each.pid, each])), now };
}

export const usableWindows = (app: App): Window[] => app.windows.filter(({ kind }) => kind !== "shell");

export const pidsOf = (app: Pick<App, "programs">): number[] =>
  app.programs.flatMap((program) => ("pid" in program ? program.pid : []));

export function pidIn(wanted: string): number | undefined {
  const digits = /^pid:\s*(-?\d+)$/i.exec(wanted.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** By pid, then by id or identity, then by display name, then by any other name. Nothing, if none is meant. */
export function findApp(apps: App[], wanted: string): App | undefined {
  const pid = pidIn(wanted);
  const name = plainName(wanted);
  const tests: ((app: App) => boolean)[] = [
    (app) => pid !== undefined && pidsOf(app).includes(pid),
    (app) => plainName(app.id) === name || app.identity === wanted,
    (app) => plainName(app.name) === name,
    (app) => app.programs.some((program) => namesOf(program).includes(name)),
  ];
  const [first, ...others] = tests.map((test) => apps.filter(test)).find((found) => found.length > 0) ?? [];
  if (!first || others.length === 0) return first;
  const lines = [first, ...others].map((app) => {
    const pids = pidsOf(app).map((each) => `pid:${String(each)}`);
    return [quote(app.identity ?? app.id), quote(app.name), ...pids].join(" ");
  });
  throw new Failure("app_ambiguous", `${quote(wanted)} fits several apps`, { lines });
}
