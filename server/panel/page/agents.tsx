// Who is connected, who has control, and what each may use.
import { useId, useState } from "preact/hooks";
import { providers, termsFor, type Settings } from "../../policy/settings.ts";
import type { AgentStatus, Status } from "../shapes.ts";
import { Choice, Section, useCommands } from "./parts.tsx";
import { controlledWindow, privateDesktop } from "./frames.ts";
import { View } from "./view.tsx";
import { appName, plain, type Tone } from "./words.ts";

/** The access that an agent has without any card. */
function standingOf({ provider, wary }: AgentStatus, settings: Settings | undefined): string {
  const known = providers.find((each) => each === provider);
  const terms = settings && known && termsFor(settings, known);
  if (!terms) return "It is switched off, and can use nothing.";
  const use = terms.lookOnly ? "look at" : "use";
  if (wary) return "You stopped it, so it asks before every app.";
  if (terms.approval === "allow-all") return `It can ${use} every app that is not blocked, without asking.`;
  const asks = terms.approval === "ask" || terms.lookOnly ? "It asks once for each app" : "It asks before each action";
  if (terms.allowedApps.length === 0) return `${asks}.`;
  return `${asks}, but can ${use} these without asking: ${terms.allowedApps.map(plain).join(", ")}.`;
}

function badgeOf({ control, asking, wary }: AgentStatus): [Tone, string] {
  if (control) return ["active", `In control of ${appName(control.app)}`];
  if (asking.length > 0) return ["warning", "Waiting for you"];
  return ["quiet", wary ? "Stopped" : "Connected"];
}

interface AgentProps {
  agent: AgentStatus;
  settings: Settings | undefined;
  live: boolean;
}

function Agent({ agent, settings, live }: AgentProps) {
  const { command } = useCommands();
  const heading = useId();
  const { id, label, pid, desktop, control, asking, grants } = agent;
  const [tone, badge] = badgeOf(agent);
  return (
    <article class={control ? "agent halo" : "agent"} aria-labelledby={heading}>
      <div class="row">
        <div class="grow title">
          <h3 id={heading} tabIndex={-1}>
            {label} <span class="muted">pid {pid}</span>
          </h3>
          <span class={`badge ${tone}`}>{badge}</span>
          {desktop !== "user" && <span class="badge quiet">Private desktop</span>}
        </div>
        <button
          class="danger"
          aria-label={`Stop ${label}`}
          onClick={() => command("stop", { agent: id }, `Stopped ${label}.`)}
        >
          Stop
        </button>
      </div>
      <p class="muted">{standingOf(agent, settings)}</p>
      {asking.length > 0 && (
        <p class="note warning">
          It asks for {[...new Set(asking.map(appName))].join(", ")}. Only the card on your desktop can answer.
        </p>
      )}
      {grants.length > 0 && (
        <ul class="lines" aria-label={`Access that you gave ${label}`}>
          {grants.map((app) => (
            <li key={app.key} class="row">
              <span class="grow">
                {appName(app)}
                <small>{plain(app.key)}</small>
              </span>
              <button
                aria-label={`Revoke ${appName(app)} from ${label}`}
                onClick={() => command("revoke", { agent: id, key: app.key }, `Revoked ${appName(app)} from ${label}.`)}
              >
                Revoke
              </button>
            </li>
          ))}
        </ul>
      )}
      {desktop === "elsewhere" && <p class="muted">Its desktop starts when it first needs one.</p>}
      {live && desktop === "private" && <View agent={id} of={`${label}'s private desktop`} frame={privateDesktop} />}
      {live && desktop === "user" && control?.in && (
        <View agent={id} of={appName(control.app)} frame={controlledWindow} />
      )}
    </article>
  );
}

export function Agents({ status: { agents, settings } }: { status: Status }) {
  const [live, setLive] = useState(true);
  return (
    <Section title="Agents" action={<Choice label="Live view" on={live} toggle={setLive} />}>
      {agents.length === 0 && (
        <p class="empty">No agent is connected. One that is switched on shows here when its client starts.</p>
      )}
      {agents.map((agent) => (
        <Agent key={agent.id} agent={agent} settings={settings.values} live={live} />
      ))}
      <p class="muted foot">
        <kbd>Ctrl+Alt+Shift+.</kbd> (<kbd>⌃⌥⌘.</kbd> on macOS) stops every agent at any time.
      </p>
    </Section>
  );
}
