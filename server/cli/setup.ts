import { cancel, intro, log, multiselect, note, outro } from "@clack/prompts";
import { messageOf } from "../errors.ts";
import { settingsPath } from "../files.ts";
import { SettingsFile } from "../policy/settings-file.ts";
import { turn, type Change } from "../policy/settings-text.ts";
import type { Settings } from "../policy/settings.ts";
import { inTurn, newlyUnasked, parseAssignment } from "../setup/assignments.ts";
import { knownClients, type Client } from "../setup/clients.ts";
import { answered, confirm, Declined, during, hasTerminal } from "../setup/dialogue.ts";
import { launchLine } from "../setup/launch-line.ts";
import { prepareMachine, withdrawFromMachine } from "../setup/machine.ts";
import { attempt, desktopsIn } from "../setup/readiness.ts";
import { register, registrationOf, shortPath, unregister } from "../setup/registration.ts";
import { stopKey } from "./help.ts";

export interface SetupOptions {
  yes?: boolean;
  set?: string[];
  remove?: boolean;
}

const risks = [
  "An agent will read, click and type in the apps that you allow.",
  "Their text and screenshots go to the model's provider.",
  "A page or a message on screen can try to mislead the agent.",
  "This is no sandbox for an agent that also has a shell.",
  "",
  "By default a card asks you before each app. Password managers and",
  "password fields stay closed. Esc or a shake of the mouse stops an",
  `agent at work, and ${stopKey} stops all at any time.`,
].join("\n");

const settings = new SettingsFile(settingsPath);
const namesOf = (clients: Client[]): string => new Intl.ListFormat("en").format(clients.map(({ name }) => name));

function named(words: string[]): Client[] {
  const clients = knownClients();
  const wanted = words.map((word) => word.toLowerCase().replace(/^(claude)-code$|^(gemini)-cli$/, "$1$2"));
  const unknown = wanted.find((word) => !clients.some(({ id }) => id === word));
  if (unknown === undefined) return clients.filter(({ id }) => wanted.includes(id));
  throw new Error(
    `There is no client ${JSON.stringify(unknown)}. Name any of ${clients.map(({ id }) => id).join(", ")}.`,
  );
}

async function choose(yes: boolean): Promise<Client[]> {
  const clients = knownClients();
  const installed = clients.filter(({ isInstalled }) => isInstalled);
  if (yes) return installed;
  const options = [...new Set([...installed, ...clients])].map(({ id, name, isInstalled }) => ({
    value: id,
    label: isInstalled || id === "other" ? name : `${name} (not found)`,
  }));
  const initialValues = installed.map(({ id }) => id);
  return named(answered<string[]>(await multiselect({ message: "Which clients may use it?", options, initialValues })));
}

/** Whether it went well for all. */
async function withEach(clients: Client[], work: (client: Client) => Promise<string>): Promise<boolean> {
  let allWell = true;
  for (const client of clients.filter(({ id }) => id !== "other")) {
    try {
      log.success(`${client.name}: ${await during(client.name, () => work(client))}`);
    } catch (thrown) {
      log.error(`${client.name}: ${messageOf(thrown)}\nThat file is as it was. Correct it, and run this again.`);
      allWell = false;
    }
  }
  return allWell;
}

async function install(given: Client[], assignments: Change[], yes: boolean): Promise<boolean> {
  const before = settings.read();
  note(risks, "Before you turn it on");
  // `--set` alone turns nobody on.
  const clients = given.length > 0 || assignments.length > 0 ? given : await choose(yes);
  const planFor = (now: Settings) => {
    const switches = clients.flatMap(({ provider }): Change[] => [[["enabled"], true], turn(now, provider, true)]);
    return inTurn(now, [...switches, ...assignments]);
  };
  const question = clients.length > 0 ? `Turn halohand on for ${namesOf(clients)}?` : "Change the settings?";
  if (!yes && !(await confirm(question, true))) throw new Declined();
  const unasked = newlyUnasked(before, planFor(before).settings);
  if (unasked.length > 0 || JSON.stringify(assignments).includes('"allow-all"')) {
    log.warn(
      `With "allow-all", ${unasked.join(", ") || "an agent"} can read and act in any app that\nis not blocked, and no card asks you first.`,
    );
    if (!yes && !(await confirm("Allow every app without asking?", false))) throw new Declined();
  }

  const isReady = await prepareMachine(yes, desktopsIn(planFor(before).settings));
  await settings.change((now) => planFor(now).changes);
  if (clients.length + assignments.length > 0) log.success(`Settings: ${shortPath(settingsPath)}`);
  const isRegistered = await withEach(clients, async (client) => {
    const changed = await register(client);
    const done = changed.length > 0 ? `registered in ${changed.join(" and ")}` : "already registered";
    return [done, client.advice?.()].filter(Boolean).join("\n");
  });

  const isNone = clients.length + assignments.length === 0;
  if (!isReady || !isRegistered) outro("Not ready yet. After the fixes above, `halohand doctor` checks it all.");
  else if (isNone) outro("No client was found, so nothing is on. Name one: halohand setup claude");
  else if (clients.length === 0) outro("The change holds at once.");
  else {
    if (process.platform === "linux")
      log.message("Browsers and Electron apps that are open now need one restart to be readable.");
    log.message("Restart the client, and ask it: “Which apps do I have open?”");
    outro(
      "`halohand panel` shows what agents do. `halohand setup other` has\n   the configuration for any other client.",
    );
  }
  // With nothing in the margin, so that it can be copied.
  if (isNone || clients.some(({ id }) => id === "other")) {
    const snippet = JSON.stringify({ mcpServers: { halohand: launchLine() } }, undefined, 2);
    console.log(`For any other client, which counts as the provider "other":\n\n${snippet}\n`);
  }
  return isReady && isRegistered && !isNone;
}

async function uninstall(given: Client[], yes: boolean): Promise<boolean> {
  const all = knownClients();
  const clients = given.length > 0 ? given : all.filter(({ id, isInstalled }) => isInstalled || id === "other");
  const question = `Take halohand out of ${given.length > 0 ? namesOf(given) : "every client"}?`;
  if (!yes && !(await confirm(question, true))) throw new Declined();
  const isRemoved = await withEach(clients, async (client) => {
    const changed = await unregister(client);
    return changed.length > 0 ? `removed from ${changed.join(" and ")}` : "was not registered";
  });
  // Claude Code and Claude Desktop share a switch.
  const isInUse = ({ provider }: Client): boolean =>
    all.some(
      (other) =>
        other.provider === provider && !clients.some(({ id }) => id === other.id) && registrationOf(other) !== "absent",
    );
  const [failure] = await attempt("The settings", async () => {
    await settings.change((now) =>
      clients.flatMap((client) =>
        now.providers?.[client.provider] && !isInUse(client) ? [turn(now, client.provider, false)] : [],
      ),
    );
    return [];
  });
  if (failure) log.error(failure.fix ?? "");
  const isWithdrawn = given.length > 0 || (await withdrawFromMachine());
  outro(`Your settings stay in ${shortPath(settingsPath)}.`);
  return isRemoved && isWithdrawn && !failure;
}

export async function setup(words: string[], { yes = false, set = [], remove = false }: SetupOptions): Promise<void> {
  const [clients, assignments] = [named(words), set.map(parseAssignment)];
  if (remove && set.length > 0) throw new Error("--set and --remove do not go together.");
  if (!yes && !hasTerminal()) {
    const cause = "There is no terminal to ask in, so nothing was changed. Run this in one, or add --yes.";
    throw new Error(remove ? cause : `${risks}\n\n${cause}`);
  }
  intro(remove ? "halohand setup --remove" : "halohand setup");
  try {
    process.exitCode = (await (remove ? uninstall(clients, yes) : install(clients, assignments, yes))) ? 0 : 1;
  } catch (thrown) {
    if (!(thrown instanceof Declined)) throw thrown;
    cancel("Nothing was changed.");
    process.exitCode = 1;
  }
}
