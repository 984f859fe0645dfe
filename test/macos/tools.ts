// Stand-ins for the Apple tools that the server runs. Each notes its call in `calls`, in its own folder.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { swiftRoot } from "../../scripts/swift-root.ts";

const here = import.meta.dirname;
const quoted = (words: string[]) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");

/** The environment of a server on a pretend Mac, whose home is made in `folder`. `changes` replace tools' scripts. */
export async function pretendEnvironment(folder: string, changes: Record<string, string> = {}) {
  const inRoot = quoted((await swiftRoot()).command([], [here]));
  const scripts = {
    sw_vers: "echo 14.6.1",
    "xcode-select": "echo /Library/Developer/CommandLineTools",
    codesign: 'test -x "${@: -1}/Contents/MacOS/halohand"',
    // Debian's compiler gets the server's own options and sources, but for the target, the slow optimizer and the native layer.
    xcrun: `words=()
      while (($#)); do
        case $1 in --sdk | -target) shift ;; -O) ;; native/main.swift) words+=(${quoted([here])}/pretend/*.swift) ;; native/*) ;; *) words+=("$1") ;; esac
        shift
      done
      [[ \${words[1]} != --version ]] || cd /
      exec ${inRoot} "\${words[@]}"`,
    open: `while [[ $1 != --args ]]; do
        case $1 in --stderr) log=$2 ;; -a) app=$2 ;; esac
        shift
      done
      ${inRoot} "$app/Contents/MacOS/halohand" "\${@:2}" </dev/null >/dev/null 2>>"$log" &`,
    ...changes,
  };
  const tools = join(folder, "tools");
  mkdirSync(tools, { recursive: true });
  for (const [name, script] of Object.entries(scripts)) {
    const note = `echo ${name} "$@" >>${quoted([join(tools, "calls")])}`;
    writeFileSync(join(tools, name), `#!/bin/bash\n${note}\n${script}\n`, { mode: 0o755 });
  }
  return {
    PATH: "/usr/bin:/bin",
    HOME: join(folder, "home"),
    NODE_OPTIONS: `--import=${pathToFileURL(join(here, "darwin.js")).href}`,
    PRETEND_TOOLS: tools,
  };
}
