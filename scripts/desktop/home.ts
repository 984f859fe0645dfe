// A session with a home folder of its own, which shares nothing with the user's.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Session } from "../../server/private/session.ts";

export class Home extends Session {
  constructor(folder: string) {
    // Tests give programs any part of the variables, so each path in the folder marks a process as the desktop's.
    super(folder, `=${folder}/`, join(folder, "home"));
    const folders = {
      HOME: this.home,
      TMPDIR: join(folder, "tmp"),
      XDG_RUNTIME_DIR: join(folder, "run"),
      XDG_CONFIG_HOME: join(this.home, ".config"),
      XDG_CACHE_HOME: join(this.home, ".cache"),
      XDG_STATE_HOME: join(this.home, ".local/state"),
      XDG_DATA_HOME: join(this.home, ".local/share"),
    };
    for (const path of Object.values(folders)) mkdirSync(path, { recursive: true, mode: 0o700 });
    Object.assign(this.env, { PATH: process.env.PATH ?? "/usr/bin:/bin", LANG: "C.UTF-8" }, folders);
  }

  /** Writes a file under the desktop's home, and gives its path. */
  write(name: string, content: string | Uint8Array): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }
}
