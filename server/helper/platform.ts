import { Failure } from "../errors.ts";
import type { Environment } from "../files.ts";
import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import { windows } from "./windows.ts";

/** Something that the helper needs, and the exact fix for this system when it is not there. */
export interface Requirement {
  what: string;
  met: boolean;
  fix?: string;
  /** The system package that is missing, under this distribution's name for it. */
  package?: string;
}

export interface Launch {
  command: string;
  args: string[];
  cwd: string;
  /** The command only asks the system to start the helper, so its own end says nothing. */
  indirect?: boolean;
}

/** How one system's helper is found, built and started. */
export interface Platform {
  /** The folder of the helper's sources in this package, and which files in it count. */
  sources: { folder: string; files: RegExp };
  /** Names the desktop, so that all who work on it meet at one socket. Throws if there is none. */
  desktopKey(env: Environment): string;
  requirements(): Promise<Requirement[]>;
  /** Makes a copy of the sources ready to run. */
  build(folder: string): Promise<void>;
  /** `args` are for the helper, and `log` is the file that its stderr belongs in. */
  launch(folder: string, args: string[], log: string): Launch;
}

export function currentPlatform(): Platform {
  if (process.platform === "linux") return linux;
  if (process.platform === "darwin") return macos;
  if (process.platform === "win32") return windows;
  throw new Failure("computer_use_unavailable", `halohand has no helper for ${process.platform} yet`, {
    next: "Use it on Linux with X11.",
  });
}
