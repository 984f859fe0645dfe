// What the apps of a private desktop get: the user's files, and nothing of the person's session.
import { copyFileSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { tolerate } from "../errors.ts";
import type { Environment } from "../files.ts";
import type { Variables } from "./session.ts";
import { withoutServices } from "./x11.ts";

/** All else of the server's environment stays out, since a session has more ways to be found than could be listed. */
const inherited =
  /^(PATH|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\w+|TZ|XDG_CONFIG_DIRS|SSL_CERT_\w+|(https?|all|no)_proxy)$/i;

/** What a shell has to drop, or its app would find the person's session, or not be readable. */
// prettier-ignore
const personsVariables = [
  "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "AT_SPI_BUS_ADDRESS", "NO_AT_BRIDGE", "GTK_A11Y", "SESSION_MANAGER",
  "XDG_CURRENT_DESKTOP", "XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE",
];

/** Of the user's data folder, what belongs to no one app. What is put in the trash has to outlive the desktop. */
const sharedData = ["Trash", "applications", "flatpak", "fonts", "icons", "mime", "themes"];
const copiedSettings = ["user-dirs.dirs", "mimeapps.list"];

export function inheritedFrom(env: Environment): Variables {
  const names = [...Object.keys(env).filter((name) => inherited.test(name)), "XDG_DATA_DIRS"];
  const kept = names.flatMap((name) => (env[name] ? [[name, env[name]] as const] : []));
  return { PATH: "/usr/local/bin:/usr/bin:/bin", LANG: "C.UTF-8", ...Object.fromEntries(kept), HOME: homedir() };
}

/**
 * Makes the desktop's own folders, and gives the variables that lead there. An app finds its running instance by its
 * bus, its profile or a lock in the temporary folder, so with all of these apart, none meets the person's.
 */
export function furnish(folder: string, env: Environment): Variables {
  const folders = {
    XDG_RUNTIME_DIR: join(folder, "run"),
    XDG_CONFIG_HOME: join(folder, "config"),
    XDG_DATA_HOME: join(folder, "data"),
    XDG_STATE_HOME: join(folder, "state"),
    XDG_CACHE_HOME: join(folder, "cache"),
    TMPDIR: join(folder, "tmp"),
    // Firefox keeps its profiles in the home folder itself.
    XRE_PROFILE_PATH: join(folder, "mozilla"),
  };
  for (const path of Object.values(folders)) mkdirSync(path, { mode: 0o700 });

  const data = env.XDG_DATA_HOME || join(homedir(), ".local/share");
  const config = env.XDG_CONFIG_HOME || join(homedir(), ".config");
  try {
    mkdirSync(join(data, "Trash"), { recursive: true, mode: 0o700 });
  } catch (thrown) {
    // The link then leads nowhere, and apps say that there is no trash.
    tolerate("EACCES", "EROFS", "ENOENT")(thrown);
  }
  for (const name of sharedData) symlinkSync(join(data, name), join(folders.XDG_DATA_HOME, name));
  for (const name of copiedSettings.filter((each) => existsSync(join(config, each)))) {
    copyFileSync(join(config, name), join(folders.XDG_CONFIG_HOME, name));
  }
  return {
    ...folders,
    ...withoutServices,
    GDK_BACKEND: "x11",
    QT_QPA_PLATFORM: "xcb",
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
    GNOME_ACCESSIBILITY: "1",
    ACCESSIBILITY_ENABLED: "1",
  };
}

const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** What goes before a command, in any POSIX shell, to run it with these variables. */
export function shellPrefix(variables: Variables): string {
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${shellWord(value)}`);
  return ["env", ...personsVariables.map((name) => `-u ${name}`), ...settings].join(" ");
}
