// Each thing that halohand needs, whether it is there, and the fix.
import { Failure, messageOf } from "../errors.ts";
import { settingsPath } from "../files.ts";
import { connectHelper } from "../helper/connect.ts";
import { currentPlatform, type Requirement } from "../helper/platform.ts";
import { isPaused } from "../policy/holds.ts";
import { SettingsFile } from "../policy/settings-file.ts";
import { providers, termsFor } from "../policy/settings.ts";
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

function settings(): Finding[] {
  const read = new SettingsFile(settingsPath).read();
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
  const system = [
    ...(await attempt("This system is supported", () => currentPlatform().requirements())),
    ...(await checkDesktop()),
  ];
  const clients = knownClients()
    .filter(({ isInstalled }) => isInstalled)
    .map((client) => attempt(`${client.name} is registered`, () => registration(client)));
  return [
    ...system,
    ...(system.every(({ met }) => met) ? await attempt("The helper runs", () => checkHelper(proving)) : []),
    ...(await attempt("The settings are valid", settings)),
    ...(await attempt("The runtime folder", () =>
      isPaused() ? [{ what: "Agents are not paused", met: false, fix: "halohand resume" }] : [],
    )),
    // The person may not want halohand in every client that they have.
    ...(await Promise.all(clients)).flat().map((finding) => ({ ...finding, optional: true })),
  ];
}
