// Installs what a fresh clone lacks. It runs before any dependency is there, so it is plain JavaScript.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

/** @typedef {{ what: string, why: string, for?: string[], apt: string, dnf: string, pacman: string }} Need */

export const checkout = join(import.meta.dirname, "..");

/** @type {(path: string) => Need[]} */
const readNeeds = createRequire(join(checkout, "package.json"));

/** @type {(command: string, ...args: string[]) => string} */
const output = (command, ...args) => spawnSync(command, args, { encoding: "utf8" }).stdout;

/** @type {{ column: "apt" | "dnf" | "pacman", command: string, installed: () => string, install: (names: string[]) => string[][] }[]} */
const packageManagers = [
  {
    column: "apt",
    command: "apt-get",
    installed: () => output("dpkg-query", "-Wf", "${db:Status-Status}:${Package}\\n").replaceAll(/^installed:/gm, ""),
    install(names) {
      const apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"];
      return [
        [...apt, "update"],
        [...apt, "-o", "Dpkg::Use-Pty=0", "install", "--no-install-recommends", ...names],
      ];
    },
  },
  {
    column: "dnf",
    command: "dnf",
    installed: () => output("rpm", "-qa", "--qf", "%{NAME}\\n"),
    install: (names) => [["dnf", "install", "-y", ...names]],
  },
  {
    column: "pacman",
    command: "pacman",
    installed: () => output("pacman", "-Qq"),
    install: (names) => [["pacman", "-S", "--needed", "--noconfirm", ...names]],
  },
];

/** @param {string} command */
const onPath = (command) =>
  (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, command)));

/**
 * Runs a command in the checkout, on this terminal, and tells whether it succeeded.
 * @param {string[]} words
 */
export function succeeds([command = "", ...args], { cwd = checkout, quiet = false } = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd,
    // On Windows, npm is a batch file.
    shell: process.platform === "win32" && command === "npm",
    stdio: ["inherit", quiet ? "ignore" : "inherit", "inherit"],
  });
  if (error) console.error(error.message);
  return status === 0;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function giveUp(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string} purpose */
export function installSystemPackages(purpose) {
  const needs = [...readNeeds("./helper-linux/requirements.json"), ...readNeeds("./scripts/packages.json")].filter(
    (need) => need.for?.includes(purpose) ?? true,
  );
  const manager = packageManagers.find(({ command }) => onPath(command));
  /** @type {(need: Need) => string} */
  const line = (need) => `  ${need.what} (${need[manager?.column ?? "apt"]}) ${need.why}`;
  if (!manager) {
    console.log("There is no apt, dnf or pacman here, so these are yours to install (under Debian's names):");
    console.log(needs.map(line).join("\n"));
    return;
  }

  const installed = new Set(manager.installed().split("\n"));
  /** @type {(need: Need) => string[]} */
  const lacking = (need) => need[manager.column].split(" ").filter((name) => !installed.has(name));
  const missing = needs.filter((need) => lacking(need).length > 0);
  if (missing.length === 0) return;

  const root = process.getuid?.() === 0;
  const commands = manager.install([...new Set(missing.flatMap(lacking))]);
  const byHand = `Run this as root, and try again:\n${commands.map((words) => `  ${words.join(" ")}`).join("\n")}`;
  console.log(
    `Installing system packages${root ? "" : " through sudo"}, which can take a few minutes:\n${missing.map(line).join("\n")}\n`,
  );
  if (!root && !onPath("sudo")) giveUp(`There is no sudo here. ${byHand}`);
  // One unreachable source fails the refresh, and need not fail the installation.
  const outcomes = commands.map((words) => succeeds(root ? words : ["sudo", ...words], { quiet: true }));
  if (!outcomes.at(-1)) giveUp(`The packages could not be installed. ${byHand}`);
}

export function installNodePackages() {
  /** @param {string} path */
  const modified = (path) => statSync(join(checkout, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const installedAt = modified("node_modules/.package-lock.json");
  // A newer lock file is often the same one checked out again, which npm can tell.
  const fits = () =>
    spawnSync("npm", ["ls", "--include=dev"], { cwd: checkout, shell: process.platform === "win32" }).status === 0;
  if (installedAt > 0 && (installedAt >= modified("package-lock.json") || fits())) return;
  console.log("Installing the npm packages of package-lock.json, which build and run halohand.");
  if (!succeeds(["npm", "ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"]))
    giveUp("`npm ci` failed.");
}
