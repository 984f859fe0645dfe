// Wine from Debian 13 on a throwaway X11 desktop, with Windows' own builds of Node and .NET from conda-forge.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { DebianRoot, toolchains } from "./debian-root.ts";
import { Desktop } from "./desktop/desktop.ts";

const size = "1920x1000";
const programs = ["dotnet-runtime=10.0.0", "dotnet-desktop=10.0.0", "nodejs=22.22.2"];
const tools = join(toolchains, "windows-10.0.0-22.22.2");
// Debian's Wine aborts when the first is set, and every command has to find the one Wine server in the same place.
const plainly = ["env", "-u", "TMPDIR", "-u", "XDG_RUNTIME_DIR"];

/** Makes a folder of the cache, unless an earlier run has finished it. */
async function once(folder: string, make: () => Promise<unknown>) {
  if (existsSync(join(folder, ".ready"))) return;
  console.error(`Making ${folder}, once.`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(toolchains, { recursive: true });
  await make();
  writeFileSync(join(folder, ".ready"), "");
}

export class Wine {
  readonly #root: DebianRoot;
  readonly #prefix: string;
  readonly #env: Record<string, string>;
  #desktop: Desktop | undefined;

  private constructor(root: DebianRoot) {
    this.#root = root;
    this.#prefix = `${root.path}-prefix`;
    this.#env = {
      WINEPREFIX: this.#prefix,
      WINEDEBUG: "-all",
      // Wine would else offer to download its own browser engine, and add its programs to the user's menus.
      WINEDLLOVERRIDES: "mshtml=;winemenubuilder.exe=",
      DOTNET_ROOT: `Z:${join(tools, "dotnet").replaceAll("/", "\\")}`,
      LANG: "C.UTF-8",
    };
  }

  static async prepare(): Promise<Wine> {
    const channel = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"];
    const [root] = await Promise.all([
      DebianRoot.with("wine", ["wine", "wine64", "fonts-dejavu-core"]),
      once(tools, () =>
        execa("micromamba", ["create", "--yes", "--quiet", "--prefix", tools, ...channel, ...programs]),
      ),
    ]);
    const wine = new Wine(root);
    // In a desktop of its own, Wine stacks and focuses windows by Windows' rules and not by an X11 window manager's.
    const setUp = String.raw`WINEDLLOVERRIDES="mscoree=;$WINEDLLOVERRIDES" wine wineboot --init
      wine reg add 'HKCU\Software\Wine\Explorer' /v Desktop /d Default /f
      wine reg add 'HKCU\Software\Wine\Explorer\Desktops' /v Default /d ${size} /f
      wineserver --wait`;
    await once(wine.#prefix, () => wine.#run(["sh", "-ec", setUp], { DISPLAY: "" }));
    return wine;
  }

  async startNode(args: string[], folder: string) {
    this.#desktop = await Desktop.start({ size });
    // Windows' Node cannot write to a Unix pipe.
    const words = [
      "sh",
      "-c",
      'exec wine cmd /c "$@" </dev/null >>"$0" 2>&1',
      join(folder, "log"),
      `Z:${join(tools, "node.exe").replaceAll("/", "\\")}`,
      ...args,
    ];
    const [command, ...rest] = this.#root.command([...plainly, ...words], [toolchains]);
    return this.#desktop.spawn(command, rest, this.#env);
  }

  /** Ends every process of this prefix. */
  async stop(): Promise<void> {
    const desktop = this.#desktop;
    if (!desktop) return;
    await this.#run(["sh", "-c", "wineserver --kill; wineserver --wait"], {}).finally(() => desktop.stop());
  }

  #run(words: string[], env: Record<string, string>) {
    return this.#root.run([...plainly, ...words], { shared: [toolchains], env: { ...this.#env, ...env } });
  }
}
