import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import needed from "../../helper-linux/requirements.json" with { type: "json" };
import { Failure } from "../errors.ts";
import { packageFolder, shortHash } from "../files.ts";
import type { Platform, Requirement } from "./platform.ts";

// The distribution's packages load only in its own Python, whichever comes first on PATH.
const python = "/usr/bin/python3";
const isolated = ["-E", "-s"];
const folder = join(packageFolder, "helper-linux");

const installers = [
  { program: "/usr/bin/apt-get", command: "sudo apt-get install", key: "apt" },
  { program: "/usr/bin/dnf", command: "sudo dnf install", key: "dnf" },
  { program: "/usr/bin/pacman", command: "sudo pacman -S", key: "pacman" },
] as const;

function requirement(what: string, met: boolean, packages: Record<"apt" | "dnf" | "pacman", string>): Requirement {
  if (met) return { what, met };
  const installer = installers.find(({ program }) => existsSync(program));
  const fix = installer
    ? `${installer.command} ${packages[installer.key]}`
    : `install what Debian calls ${packages.apt}`;
  return { what, met, fix };
}

export const linux: Platform = {
  sources: { folder, files: /^halohand_helper\/(?!.*__pycache__).*\.\w+$/ },

  desktopKey(env) {
    const display = /^(?:unix)?(.*):(\d+)(?:\.\d+)?$/.exec(env.DISPLAY ?? "");
    if (!display) {
      throw new Failure("computer_use_unavailable", "DISPLAY does not name an X11 desktop", {
        next: "Pass DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS and XDG_RUNTIME_DIR to halohand in the client's MCP configuration.",
      });
    }
    const [, host, number = ""] = display;
    return host ? `x11-${shortHash(host).slice(0, 8)}-${number}` : `x11-${number}`;
  },

  async requirements() {
    const found = requirement(python, existsSync(python), { apt: "python3", dnf: "python3", pacman: "python" });
    if (!found.met) return [found];
    const { execa } = await import("execa");
    const { stdout } = await execa(python, [...isolated, join(folder, "requirements_check.py")]);
    const missing = z.array(z.int()).parse(JSON.parse(stdout));
    return [found, ...needed.map((entry, index) => requirement(entry.what, !missing.includes(index), entry))];
  },

  async build(copy) {
    const { execa } = await import("execa");
    await execa(python, [...isolated, "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", copy]);
  },

  launch: (copy, args) => ({ command: python, args: [...isolated, "-m", "halohand_helper", ...args], cwd: copy }),
};
