import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import needed from "../../helper-linux/requirements.json" with { type: "json" };
import { Failure } from "../errors.ts";
import { packageFolder, shortHash, type Environment } from "../files.ts";
import { compositorOf, desktopsFor, displayOf, isXWayland, reachVariables } from "./linux-desktop.ts";
import type { Platform, Requirement } from "./platform.ts";

// The distribution's packages load only in its own Python, whichever comes first on PATH.
const python = "/usr/bin/python3";
const isolated = ["-E", "-s"];
const folder = join(packageFolder, "helper-linux");

/** Runs one of the scripts beside the helper. */
export const pythonScript = (name: string): [string, ...string[]] => [python, ...isolated, join(folder, name)];

const installers = [
  { program: "/usr/bin/apt-get", words: ["install"], unasked: "-y", key: "apt" },
  { program: "/usr/bin/dnf", words: ["install"], unasked: "-y", key: "dnf" },
  { program: "/usr/bin/pacman", words: ["-S", "--needed"], unasked: "--noconfirm", key: "pacman" },
] as const;

const installer = () => installers.find(({ program }) => existsSync(program));

/** What installs these packages. With `unasked`, it waits for no password and no answer. */
export function installCommand(packages: string[], unasked = false): string[] {
  const found = installer();
  if (!found) throw new Error("There is no apt, dnf or pacman here");
  const sudo = process.getuid?.() === 0 ? [] : ["sudo", ...(unasked ? ["-n"] : [])];
  return [...sudo, basename(found.program), ...found.words, ...(unasked ? [found.unasked] : []), ...new Set(packages)];
}

export function requirement(
  what: string,
  met: boolean,
  packages: Record<"apt" | "dnf" | "pacman", string>,
): Requirement {
  if (met) return { what, met };
  const key = installer()?.key;
  if (!key) return { what, met, fix: `install what Debian calls ${packages.apt}` };
  return { what, met, fix: installCommand([packages[key]]).join(" "), package: packages[key] };
}

function noDesktop(env: Environment): Failure {
  const desktops = desktopsFor({ ...env, DISPLAY: undefined, WAYLAND_DISPLAY: undefined });
  const pass = "to halohand in the client's MCP configuration, and restart the client";
  if (desktops.length === 0) {
    return new Failure(
      "computer_use_unavailable",
      "Neither DISPLAY nor WAYLAND_DISPLAY names a desktop, and this user has none",
      {
        next: `Pass ${reachVariables.join(", ")} ${pass}. On a machine with no desktop, set "desktop": "private".`,
      },
    );
  }
  const choices = desktops.map((desktop) =>
    reachVariables.flatMap((name) => (desktop[name] ? `${name}=${desktop[name]}` : [])).join(" "),
  );
  const cause = `Neither DISPLAY nor WAYLAND_DISPLAY names a desktop, and this user has ${desktops.length}`;
  return new Failure("computer_use_unavailable", cause, {
    next: `Pass the variables of the one that the person means ${pass}: ${choices.sort().join("; or ")}`,
  });
}

export const linux: Platform = {
  sources: { folder, files: /^halohand_helper\/(?!.*__pycache__).*\.\w+$/ },

  desktopKey(env) {
    const compositor = compositorOf(env);
    if (compositor) return `wayland-${shortHash(compositor).slice(0, 8)}`;
    const display = displayOf(env);
    // Through XWayland alone, the helper would see neither the other apps nor the person using them.
    if (display === undefined || isXWayland(env)) throw noDesktop(env);
    const colon = display.lastIndexOf(":");
    const [host, number] = [display.slice(0, colon), display.slice(colon + 1)];
    return host ? `x11-${shortHash(host).slice(0, 8)}-${number}` : `x11-${number}`;
  },

  async requirements() {
    const found = requirement(python, existsSync(python), { apt: "python3", dnf: "python3", pacman: "python" });
    if (!found.met) return [found];
    const { execa } = await import("execa");
    const [command, ...args] = pythonScript("requirements_check.py");
    const { stdout } = await execa(command, args);
    const missing = z.array(z.int()).parse(JSON.parse(stdout));
    // GNOME has no layer shell.
    const layered = compositorOf(process.env) && !process.env.XDG_CURRENT_DESKTOP?.includes("GNOME");
    const checked = needed.map((entry, index) => requirement(entry.what, !missing.includes(index), entry));
    return [found, ...checked.filter((_, index) => layered || !needed[index]?.layerShell)];
  },

  async build(copy) {
    const { execa } = await import("execa");
    await execa(python, [...isolated, "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", copy]);
  },

  launch: (copy, args) => ({ command: python, args: [...isolated, "-m", "halohand_helper", ...args], cwd: copy }),
};
