// Who a program is: the thing that access follows across relaunches.
import { posix, win32 } from "node:path";
import type { InstalledApp, Process } from "../helper/shapes.ts";

export type Program = InstalledApp | Process;

interface Interpreter {
  names: RegExp;
  /** Options after which the program is on the command line itself, and so has no identity. */
  inline?: string[];
  /** Options that take the next argument. */
  valued?: string[];
  /** Options whose argument is a module's name and not a path. */
  module?: string[];
  /** Its options are the same in any letter case. */
  caseless?: boolean;
}

const interpreters: Interpreter[] = [
  { names: /^(python|pypy)w?[\d.]*$/, inline: ["-c"], valued: ["-W", "-X"], module: ["-m"] },
  {
    names: /^javaw?$/,
    valued: [
      "-cp",
      "-classpath",
      "--class-path",
      "-p",
      "--module-path",
      "--add-opens",
      "--add-exports",
      "--add-modules",
    ],
    module: ["-m", "--module"],
  },
  {
    names: /^(node(js)?|bun|deno|electron\d*)$/,
    inline: ["-e", "--eval", "-p"],
    valued: ["-r", "--require", "--import"],
  },
  { names: /^(perl|ruby|lua(jit)?|php)[\d.]*$/, inline: ["-e", "-E", "-r"], valued: ["-I"] },
  { names: /^(gjs(-console)?|cjs|(ba|z|da)?sh)$/, inline: ["-c"], valued: ["-I"] },
  { names: /^(wish|tclsh|mono(-sgen)?|dotnet|qml(scene)?|wine(64)?(-preloader)?|ld-linux.*)[\d.]*$/ },
  {
    names: /^(powershell|pwsh|[wc]script|osascript)$/,
    inline: ["-c", "-command", "-encodedcommand", "-enc", "-ec", "-e"],
    valued: ["-executionpolicy", "-windowstyle"],
    caseless: true,
  },
];

/** These run anyone's code, and their command lines do not say whose. */
const anonymousHosts = /^(rundll32|dllhost|mshta)$/;

export const fileName = (path: string): string => win32.basename(path);

/** The package id, else the script that an interpreter runs, else the executable. */
export function identityOf(program: Program): string | undefined {
  const { packageId, executable } = program;
  if (packageId !== undefined || executable === undefined) return packageId;
  const name = fileName(executable)
    .toLowerCase()
    .replace(/\.exe$/, "");
  if (anonymousHosts.test(name)) return undefined;
  const interpreter = interpreters.find(({ names }) => names.test(name));
  // An AppImage is mounted at a new place on each start.
  if (!interpreter) return executable.replace(/(\/\.mount_[^/]*)[^/]{6}\//, "$1/");
  return scriptOf(program, interpreter, name);
}

function scriptOf(program: Program, interpreter: Interpreter, name: string): string | undefined {
  const args = program.argv.slice(1);
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const option = interpreter.caseless ? arg.toLowerCase() : arg;
    if (arg === "-" || interpreter.inline?.includes(option)) return undefined;
    if (interpreter.module?.includes(arg)) return args[index + 1];
    if (interpreter.valued?.includes(option)) index++;
    else if (!arg.startsWith("-"))
      return name.startsWith("java") && args[index - 1] !== "-jar" ? arg : located(arg, program);
  }
  return undefined;
}

function located(script: string, program: Program): string | undefined {
  const paths = program.executable?.startsWith("/") ? posix : win32;
  if (win32.isAbsolute(script)) return paths.normalize(script);
  return "directory" in program && program.directory ? paths.join(program.directory, script) : undefined;
}

const knownNames = new WeakMap<Program, string[]>();

/** Every name that a program goes by, in the form in which lists are matched. */
export function namesOf(program: Program): string[] {
  const known = knownNames.get(program);
  if (known) return known;
  const identity = identityOf(program);
  const paths = [identity, program.executable, program.argv[0]].filter((path) => path !== undefined);
  const all = [...paths.slice(0, 1), ...paths.map(fileName), program.name, ...program.aliases].map(plainName);
  const distinct = [...new Set(all)];
  knownNames.set(program, distinct);
  return distinct;
}

export function plainName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/^\.(.*)-wrapped$/, "$1")
    .replace(/\.(exe|app|desktop|appimage|bin|real)$/, "");
}
