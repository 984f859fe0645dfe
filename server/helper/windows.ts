import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { Failure } from "../errors.ts";
import { packageFolder } from "../files.ts";
import type { Platform } from "./platform.ts";

const sdk = 10;

/** Clients start their servers with few variables, and the working folder is no place to look for a program. */
export function dotnet(): string | undefined {
  const { DOTNET_ROOT, ProgramFiles = "C:\\Program Files", PATH = "" } = process.env;
  return [DOTNET_ROOT ?? "", join(ProgramFiles, "dotnet"), ...PATH.split(delimiter)]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, process.platform === "win32" ? "dotnet.exe" : "dotnet"))
    .find((path) => existsSync(path));
}

function hasSdk(program: string | undefined): boolean {
  const folder = program && join(dirname(program), "sdk");
  return !!folder && existsSync(folder) && readdirSync(folder).some((version) => parseInt(version) >= sdk);
}

export const windows: Platform = {
  sources: {
    folder: join(packageFolder, "helper-windows"),
    files: /^(Directory\.Build\.props|(Core|Helper)\/(?!(bin|obj)\/).*\.(cs|csproj))$/,
  },

  desktopKey: () => "windows",

  requirements() {
    const what = `the .NET SDK, version ${String(sdk)} or later`;
    const fix = `winget install Microsoft.DotNet.SDK.${String(sdk)}`;
    return Promise.resolve([hasSdk(dotnet()) ? { what, met: true } : { what, met: false, fix }]);
  },

  async build(copy) {
    const { execa } = await import("execa");
    // A compiler that stayed behind would hold the folder, which is about to be renamed.
    const args = ["build", "Helper", "-c", "Release", "-o", "app", "--disable-build-servers", "-tl:off", "-v", "q"];
    const env = { DOTNET_CLI_TELEMETRY_OPTOUT: "1", DOTNET_NOLOGO: "1" };
    const { failed, all } = await execa(dotnet() ?? "dotnet", args, { cwd: copy, env, all: true, reject: false });
    if (failed) {
      const cause = /error .*/.exec(all)?.[0] ?? all.trim().slice(-300);
      throw new Failure("computer_use_unavailable", `The helper did not build: ${cause}`, {
        next: "Ask the person to run `halohand setup`. The first build fetches one library through NuGet.",
      });
    }
    await rm(join(copy, "artifacts"), { recursive: true, force: true });
  },

  launch: (copy, args, log) => ({
    command: dotnet() ?? "dotnet",
    args: [join(copy, "app", "halohand-helper.dll"), ...args, "--log", log],
    cwd: copy,
    indirect: true,
  }),
};
