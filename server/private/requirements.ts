// What a private desktop needs besides what the helper does.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { requirement } from "../helper/linux.ts";
import type { Requirement } from "../helper/platform.ts";
import { inheritedFrom } from "./environment.ts";

const programs = {
  Xvfb: { apt: "xvfb", dnf: "xorg-x11-server-Xvfb", pacman: "xorg-server-xvfb" },
  openbox: { apt: "openbox", dnf: "openbox", pacman: "openbox" },
  "dbus-daemon": { apt: "dbus", dnf: "dbus-daemon", pacman: "dbus" },
  "dbus-send": { apt: "dbus", dnf: "dbus-tools", pacman: "dbus" },
  xprop: { apt: "x11-utils", dnf: "xprop", pacman: "xorg-xprop" },
  setpriv: { apt: "util-linux", dnf: "util-linux", pacman: "util-linux" },
};

export function privateRequirements(): Requirement[] {
  const folders = (inheritedFrom(process.env).PATH ?? "").split(":");
  return Object.entries(programs).map(([program, packages]) =>
    requirement(
      `${program} for a private desktop`,
      folders.some((folder) => existsSync(join(folder, program))),
      packages,
    ),
  );
}
