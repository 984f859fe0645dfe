import { existsSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { Failure } from "../errors.ts";
import { runtimeFolder, settingsPath, stateFolder } from "../files.ts";
import type { Window } from "../helper/shapes.ts";
import { quote } from "../view/text.ts";
import { isListed, type App } from "./apps.ts";
import { namesOf, plainName } from "./identity.ts";
import * as lists from "./lists.ts";
import type { Terms } from "./settings.ts";

const always: [list: RegExp[], what: string][] = [
  [lists.passwordManagers, "a password manager"],
  [lists.credentialStores, "a credential store or prompt"],
  [lists.systemSurfaces, "a system settings or security surface"],
  [lists.shells, "part of the desktop shell"],
  [lists.otherDevices, "a view of another device"],
  [lists.agentApps, "an agent's app"],
];

const byChoice = [
  { key: "allowBrowsers", list: lists.browsers, category: "WebBrowser", what: "a browser" },
  { key: "allowTerminals", list: lists.terminals, category: "TerminalEmulator", what: "a terminal" },
] as const;

/** Why no agent may read or use this app, if that is so. */
export function whyBlocked({ programs, hostsAgent }: App, terms: Terms): string | undefined {
  const isIn = (list: RegExp[]): boolean => programs.some((program) => isListed(program, list));
  if (programs.some((program) => "own" in program && program.own)) return "halohand itself";
  if (hostsAgent) return "the host of an agent";
  const fixed = always.find(([list]) => isIn(list));
  if (fixed) return fixed[1];
  const names = programs.flatMap(namesOf);
  if (terms.blockedApps.some((blocked) => names.includes(plainName(blocked)))) return "in blockedApps";
  const refused = byChoice.find(
    ({ key, list, category }) =>
      !terms[key] && (isIn(list) || programs.some((each) => each.categories.includes(category))),
  );
  return refused && `${refused.what}, and ${refused.key} is off`;
}

export function refuseIfBlocked(app: App, terms: Terms): void {
  const why = whyBlocked(app, terms);
  if (why) throw new Failure("app_blocked", `${quote(app.name)} is ${why}`);
}

export function whyWindowBlocked({ id }: App, { title }: Window): string | undefined {
  if (/halohand panel/i.test(title)) return "shows halohand's panel";
  if (namesOwnFile(title)) return "shows one of halohand's own files";
  // File Explorer's process is the Windows shell too.
  return plainName(id) === "explorer" && title === "Run" ? "starts any program" : undefined;
}

/** With its own settings or log open in an editor, an agent could loosen the one or clean the other. */
export const namesOwnFile = (text: string): boolean =>
  text.includes(settingsPath) || /halohand[/\\](\w+[/\\])?(settings\.json|audit\.jsonl|panel-\d+\.html)/i.test(text);

export function refuseIfOwnFile(path: string): void {
  const real = (each: string): string => (existsSync(each) ? realpathSync(each) : each);
  const own = [settingsPath, stateFolder, runtimeFolder()].map(real);
  if (namesOwnFile(path) || own.some((each) => `${real(path)}${sep}`.startsWith(`${each}${sep}`))) throw ownFile();
}

export const ownFile = (): Failure => new Failure("app_blocked", "That is one of halohand's own files");

/** Shells, portals and prompts, which `list_apps` leaves out. */
export function isFurniture({ programs }: App): boolean {
  const furniture = [...lists.shells, /polkit|policykit|pinentry|askpass|prompter|xdg-desktop-portal/];
  return programs.some((program) => ("own" in program && program.own) || isListed(program, furniture));
}
