// A Debian 13 system in a folder of the user's cache, for tools that the machine's own packages lack or have too old.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import envPaths from "env-paths";
import { execa } from "execa";

const suite = "trixie";

/** Where the tests keep their toolchains. It is apart from the product's cache, which tests replace. */
export const toolchains = envPaths("halohand-toolchains", { suffix: "" }).cache;

// It runs under a lock, and the marker comes last, so a root that was cut short is made afresh by the next caller.
const make = `
  root=$1 mirror=$2; shift 2
  [ -e "$root/.ready" ] && exit
  rm -rf --one-file-system "$root"
  debootstrap --variant=minbase ${suite} "$root" "$mirror"
  mount -t proc proc "$root/proc"
  for file in /etc/hosts /etc/resolv.conf; do cp -L "$file" "$root$file"; done
  apt-config dump Acquire >"$root/etc/apt/apt.conf.d/50acquire"
  export DEBIAN_FRONTEND=noninteractive
  chroot "$root" apt-get -o Acquire::Retries=3 update
  chroot "$root" apt-get -y -o Acquire::Retries=3 -o DPkg::Options::=--force-unsafe-io install --no-install-recommends "$@"
  chroot "$root" apt-get clean
  touch "$root/.ready"`;

const enter = `
  root=$1; shift
  while [ "$1" != -- ]; do mkdir -p "$root$1"; mount --rbind "$1" "$root$1"; shift; done
  shift
  exec chroot "$root" env --chdir="$PWD" "$@"`;

const isolated = ["unshare", "--mount", "--propagation=private"];
const systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const shell = (script: string) => ["/bin/sh", "-euc", `export PATH=${systemPath}${script}`, "sh"];

async function mirror() {
  const { stdout } = await execa`apt-get indextargets --format ${"$(REPO_URI)"} ${"Label: Debian"}`;
  const [first] = stdout.split("\n");
  if (!first) throw new Error("apt knows no Debian mirror. Run `apt-get update` on a Debian system, and try again.");
  return first;
}

export class DebianRoot {
  readonly path: string;

  private constructor(path: string) {
    this.path = path;
  }

  /** The root that holds these packages. It is made on first use, which needs root's rights and debootstrap. */
  static async with(name: string, packages: string[]) {
    if (process.getuid?.() !== 0) throw new Error(`The ${name} toolchain lives in a chroot. Run this as root.`);
    const hash = createHash("sha256").update(packages.toSorted().join(" ")).digest("hex").slice(0, 8);
    const path = join(toolchains, `${suite}-${name}-${hash}`);
    if (!existsSync(join(path, ".ready"))) {
      console.error(`Making a Debian root with ${packages.join(", ")} in ${path}. This takes a minute or two, once.`);
      mkdirSync(toolchains, { recursive: true });
      const alone = [...isolated, "--pid", "--fork", "--kill-child"];
      await execa("flock", [`${path}.lock`, ...alone, ...shell(make), path, await mirror(), ...packages]);
    }
    return new DebianRoot(path);
  }

  /**
   * The words that run a command inside, with the caller's environment, working folder and process ids.
   * /dev, /proc, the temporary folder and the `shared` folders are there under their own paths, until the command ends.
   */
  command(words: string[], shared: string[] = []): [string, ...string[]] {
    const folders = [...new Set(["/dev", "/proc", "/tmp", tmpdir(), ...shared])];
    return ["/usr/bin/env", ...isolated, ...shell(enter), this.path, ...folders, "--", ...words];
  }

  /** Runs a command inside, in `cwd`, which is shared too. It rejects, with the output, if the command fails. */
  run(words: string[], { cwd = "/tmp", shared = [], env = {}, input = "" }: Run = {}) {
    const [file, ...args] = this.command(words, [cwd, ...shared]);
    return execa(file, args, { cwd, env, input });
  }
}

type Run = { cwd?: string; shared?: string[]; env?: Record<string, string>; input?: string };
