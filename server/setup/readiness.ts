// Each thing that halohand needs, whether it is there, and the fix.
import { Failure, messageOf } from "../errors.ts";
import { settingsPath } from "../files.ts";
import { connectHelper } from "../helper/connect.ts";
import { currentPlatform, type Requirement } from "../helper/platform.ts";
import { isPaused } from "../policy/holds.ts";
import { SettingsFile } from "../policy/settings-file.ts";
import { providers, termsFor, type Settings, type Terms } from "../policy/settings.ts";
import { privateRequirements } from "../private/requirements.ts";
import { knownClients, type Client } from "./clients.ts";
import { prove } from "./proof.ts";
import { registrationOf } from "./registration.ts";

export interface Finding extends Requirement {
  /** halohand works without it. */
  optional?: boolean;
}

export async function attempt(what: string, check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (thrown) {
    const next = thrown instanceof Failure ? thrown.particulars.next : undefined;
    return [{ what, met: false, fix: [messageOf(thrown), next].filter(Boolean).join(" ") }];
  }
}

function settings(read: Settings): Finding[] {
  const on = providers.filter((provider) => termsFor(read, provider));
  if (on.length > 0) return [{ what: `On for ${on.join(", ")} in ${settingsPath}`, met: true }];
  const fix = `halohand setup, or put {"enabled": true, "providers": {"claude": true}} in ${settingsPath}`;
  return [{ what: "The settings turn an agent on", met: false, fix }];
}

/** With `proving`, a small window shows for a moment. */
export async function checkHelper(proving: boolean): Promise<Finding[]> {
  const client = await connectHelper();
  try {
    const { capabilities } = await client.request("hello", {});
    const { missing = [] } = await client.request("status", {});
    return [
      { what: "The helper runs", met: true },
      ...missing.map((permission) => ({ ...permission, met: false })),
      ...Object.entries(capabilities).map(([what, how]) => ({ what: `${what}: ${how}`, met: true })),
      ...(proving && missing.length === 0 ? await attempt("A real read", () => prove(client)) : []),
    ];
  } finally {
    client.close();
  }
}

export type DesktopKinds = Set<Terms["desktop"]>;

/** Where the agents that are on work, or where one would that was turned on. */
export function desktopsIn(settings: Settings): DesktopKinds {
  const inUse = providers.flatMap((provider) => termsFor(settings, provider)?.desktop ?? []);
  return new Set(inUse.length > 0 ? inUse : [settings.desktop ?? "user"]);
}

export async function requirementsFor(kinds: DesktopKinds): Promise<Requirement[]> {
  const ofHelper = await currentPlatform().requirements();
  if (!kinds.has("private")) return ofHelper;
  if (process.platform === "linux") return [...ofHelper, ...privateRequirements()];
  const fix = `Set "desktop" to "user" in ${settingsPath}`;
  return [...ofHelper, { what: "Linux, which a private desktop needs", met: false, fix }];
}

/** Starts one, and reads a window there. */
export async function checkPrivateDesktop(): Promise<Finding[]> {
  const { PrivateDesktop } = await import("../private/desktop.ts");
  const desktop = await PrivateDesktop.start();
  try {
    const helper = await desktop.connect();
    const proofs = await prove(helper, desktop.env).finally(() => helper.close());
    return proofs.map((proof) => ({ ...proof, what: `On a private desktop: ${proof.what}` }));
  } finally {
    await desktop.stop();
  }
}

/** Agents that all have private desktops need the person's only for cards and the stop key. */
async function checkPersonsDesktop(kinds: DesktopKinds): Promise<Finding[]> {
  const found = await checkDesktop();
  if (kinds.has("user") || found.every(({ met }) => met)) return found;
  const fix = 'With none, an agent can use only its "allowedApps", unless "approval" is "allow-all".';
  return [{ what: "A desktop of yours to show cards on", met: false, optional: true, fix }];
}

export const checkDesktop = (): Promise<Finding[]> =>
  attempt("A desktop", () => [{ what: `A desktop (${currentPlatform().desktopKey(process.env)})`, met: true }]);

function registration(client: Client): Finding[] {
  const fix = `halohand setup ${client.id}`;
  const state = registrationOf(client);
  if (state === "absent") return [{ what: `${client.name} is installed, and not registered`, met: false, fix }];
  if (state === "outdated") {
    return [{ what: `${client.name} is registered with other paths, or without its hook`, met: false, fix }];
  }
  const isOn = termsFor(new SettingsFile(settingsPath).read(), client.provider) !== undefined;
  if (isOn) return [{ what: `${client.name} is registered`, met: true }];
  return [{ what: `${client.name} is registered, and off in the settings`, met: false, fix }];
}

export async function checkReadiness({ proving = false } = {}): Promise<Finding[]> {
  let kinds = desktopsIn({});
  const ofSettings = await attempt("The settings are valid", () => {
    const read = new SettingsFile(settingsPath).read();
    kinds = desktopsIn(read);
    return settings(read);
  });
  const packages = await attempt("This system is supported", () => requirementsFor(kinds));
  const system = [...packages, ...(await checkPersonsDesktop(kinds))];
  const triesPrivate = proving && kinds.has("private") && packages.every(({ met }) => met);
  const clients = knownClients()
    .filter(({ isInstalled }) => isInstalled)
    .map((client) => attempt(`${client.name} is registered`, () => registration(client)));
  return [
    ...system,
    ...(system.every(({ met }) => met) ? await attempt("The helper runs", () => checkHelper(proving)) : []),
    ...(triesPrivate ? await attempt("A private desktop starts", checkPrivateDesktop) : []),
    ...ofSettings,
    ...(await attempt("The runtime folder", () =>
      isPaused() ? [{ what: "Agents are not paused", met: false, fix: "halohand resume" }] : [],
    )),
    // The person may not want halohand in every client that they have.
    ...(await Promise.all(clients)).flat().map((finding) => ({ ...finding, optional: true })),
  ];
}
