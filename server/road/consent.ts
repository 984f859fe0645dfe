// Asks the person. Only the helper's card can answer.
import { Failure, hasCode } from "../errors.ts";
import type { HelperClient } from "../helper/client.ts";
import type { App } from "../policy/apps.ts";
import { holdMs } from "../policy/holds.ts";
import { rulesFor } from "../policy/rules.ts";
import { quote } from "../view/text.ts";
import type { Call } from "./call.ts";

const denial = (app: App): Failure => new Failure("grant_denied", `The person has denied access to ${quote(app.name)}`);

/** Returns whether it had to ask, after which the other gates must be passed again. */
export async function obtainAccess(call: Call, app: App): Promise<boolean> {
  const terms = call.gate();
  const { grants, profile } = call.agent;
  if (grants.isDenied(app)) throw denial(app);
  if (grants.hasAccess(app, terms)) return false;
  let could = "It could see everything in this app's windows, and click and type there as you can.";
  if (terms.approval === "each-action")
    could = "It could see everything in this app's windows, and will ask before each action.";
  if (terms.lookOnly) could = "It could see everything in this app's windows, and cannot act there.";
  const body = `${could} What it sees goes to its model's provider.`;
  await ask(call, app, `${profile.label} wants to use ${bare(app.name)}`, body);
  return true;
}

export function asksEachAction(call: Call, app: App): boolean {
  const terms = call.gate();
  return terms.approval === "each-action" && !call.agent.grants.isTrusted(app, terms);
}

export function approveAction(call: Call, app: App, words: string): Promise<void> {
  return ask(call, app, `${call.agent.profile.label} wants to act in ${bare(app.name)}`, words);
}

/** An app chooses its own name, so it gets one short line of the card. */
const bare = (text: string, limit = 60): string => quote(text, limit).slice(1, -1).replaceAll("\\\\", "\\");

/** No card shows on a private desktop, where the agent is alone. */
async function personsHelper(call: Call, app: App): Promise<HelperClient> {
  const { agent } = call;
  const terms = call.gate();
  if (terms.desktop === "user") return agent.helper(terms);
  return agent.desktops.openPersons(rulesFor(terms)).catch((thrown: unknown) => {
    const setting = `add ${quote(app.identity === undefined ? app.name : app.id)} to "allowedApps", or set "approval" to "allow-all"`;
    const next = agent.grants.wary ? agent.stranding : `Ask the person to ${setting}, in ${agent.settings.path}.`;
    const cause = `${quote(app.name)} needs the person's consent, and there is no desktop to show them a card on`;
    throw new Failure("grant_denied", `${cause}: ${Failure.from(thrown).message}`, { next });
  });
}

const privately = "The app runs out of your sight and can reach your files. halohand's panel shows it.";

async function ask(call: Call, app: App, heading: string, body: string): Promise<void> {
  const { agent } = call;
  const { identity } = app;
  const terms = call.gate();
  const helper = await personsHelper(call, app);
  // Reaching the helper is a wait, in which the agent may have been stopped or moved.
  call.gate();
  const isPrivate = terms.desktop === "private";
  const buttons = identity === undefined ? ["Allow", "Deny"] : ["Allow", "Always allow", "Deny"];
  const card = {
    heading: isPrivate ? `${heading} on its private desktop` : heading,
    identity: identity === undefined ? `Unidentified program, ${app.id}` : bare(identity, 300),
    body: isPrivate ? `${body}\n${privately}` : body,
    buttons,
  };

  async function show(signal: AbortSignal): Promise<void> {
    const { button } = await helper.request("ask", card, { signal, timeoutMs: holdMs }).catch((thrown: unknown) => {
      throw hasCode(thrown, "action_timeout") ? new Failure("grant_denied", "Nobody answered the card") : thrown;
    });
    const answer = buttons[button] ?? "Deny";
    if (answer === "Deny") {
      agent.grants.deny(app);
      throw denial(app);
    }
    if (answer === "Always allow" && identity !== undefined) {
      await agent.settings.allowApp(agent.profile.provider, identity);
      // The settings carry this access now, so taking the app out of them ends it.
      if (!agent.grants.wary) {
        agent.grants.revoke(({ key }) => key === app.key);
        return;
      }
    }
    signal.throwIfAborted();
    agent.grants.allow(app, terms);
  }

  await agent.cards.wait({ key: `${app.key}\n${heading}\n${body}`, app, ask: show }, call.signal, call.patienceMs);
}
