// Who may use halohand, when they ask, and what they may do.
import { useState } from "preact/hooks";
import { defaultTerms, isSwitchedOn, providers, type Provider, type Settings } from "../../policy/settings.ts";
import type { switches } from "../shapes.ts";
import { Choice, Dialog, Section, useCommands } from "./parts.tsx";
import { plain, providerNames } from "./words.ts";

interface Props {
  settings: Settings;
}

const turned = (label: string, on: boolean): string => `${label}: ${on ? "on" : "off"}.`;

function ownSettings({ providers: all }: Settings, provider: Provider): [key: string, value: unknown][] {
  const own = all?.[provider];
  return typeof own === "object" ? Object.entries(own).filter(([key]) => key !== "enabled") : [];
}

/** Names the providers for which the common value of this key does not hold. */
function exceptions(settings: Settings, key: string): string {
  const names = providers
    .filter((provider) => ownSettings(settings, provider).some(([own]) => own === key))
    .map((provider) => providerNames[provider]);
  return names.length > 0 ? `Set separately for ${names.join(", ")}.` : "";
}

interface SwitchProps extends Props {
  name: (typeof switches)[number];
  label: string;
  hint: string;
}

function Switch({ settings, name, label, hint }: SwitchProps) {
  const { change } = useCommands();
  return (
    <Choice
      label={label}
      hint={`${hint} ${exceptions(settings, name)}`}
      on={{ enabled: false, ...defaultTerms, ...settings }[name]}
      toggle={(on) => change({ change: "switch", key: name, on }, turned(label, on))}
    />
  );
}

export function Providers({ settings }: Props) {
  const { change } = useCommands();
  return (
    <Section title="Who may use it">
      <Switch
        settings={settings}
        name="enabled"
        label="Let agents use this desktop"
        hint="The text and images that an agent sees go to its model's provider."
      />
      <div class="lines" role="group" aria-label="Providers">
        {providers.map((provider) => {
          const label = providerNames[provider];
          const own = ownSettings(settings, provider).map(([key, value]) => `${key}=${plain(JSON.stringify(value))}`);
          return (
            <Choice
              key={provider}
              label={label}
              hint={own.length > 0 ? `Overrides, kept while it is off: ${own.join(", ")}` : undefined}
              on={isSwitchedOn(settings, provider)}
              toggle={(on) => change({ change: "provider", provider, on }, turned(label, on))}
            />
          );
        })}
      </div>
      {!settings.enabled && <p class="note quiet">All are off until the first switch is on.</p>}
    </Section>
  );
}

const modes = [
  { approval: "each-action", label: "Ask before each action", hint: "A card shows each action in plain words." },
  { approval: "ask", label: "Ask once for each app", hint: "Access lasts until that agent disconnects." },
  { approval: "allow-all", label: "Never ask", hint: "Every app that is not blocked is open to agents." },
] as const;

export function Approval({ settings }: Props) {
  const { change } = useCommands();
  const [confirming, setConfirming] = useState(false);
  const current = settings.approval ?? defaultTerms.approval;
  const apart = exceptions(settings, "approval");
  return (
    <Section title="Approval">
      <div role="radiogroup" aria-label="When agents ask">
        {modes.map(({ approval, label, hint }) => (
          <Choice
            key={approval}
            group="approval"
            label={label}
            hint={hint}
            on={approval === current}
            toggle={() => {
              if (approval === "allow-all") setConfirming(current !== approval);
              else change({ change: "approval", approval }, `Approval: ${label}.`);
            }}
          />
        ))}
      </div>
      {apart && <p class="note quiet">{apart}</p>}
      {confirming && (
        <Dialog
          title="Let agents in without asking?"
          about="They could read, click and type in every app that is not blocked, and no card would ask you first. Text on a page or in a document can mislead an agent."
          closed={(answer) => {
            setConfirming(false);
            if (answer) change({ change: "approval", approval: "allow-all", confirmed: true }, "Approval: Never ask.");
          }}
        >
          <div class="buttons">
            <button value="">Keep asking</button>
            <button value="confirmed" class="danger solid">
              Never ask
            </button>
          </div>
        </Dialog>
      )}
    </Section>
  );
}

export function Limits({ settings }: Props) {
  const limits = [
    { name: "lookOnly", label: "Look only", hint: "Agents read, and cannot act." },
    { name: "allowBrowsers", label: "Allow browsers", hint: "With every site that you are signed in to." },
    { name: "allowTerminals", label: "Allow terminals", hint: "An agent could run any command there." },
    { name: "screenTool", label: "Offer the whole screen", hint: "An agent could take your focus and raise windows." },
    { name: "escapeStops", label: "Esc stops the agent in control", hint: "A shake of the mouse always does." },
  ] as const;
  return (
    <Section title="Limits">
      {limits.map((limit) => (
        <Switch key={limit.name} settings={settings} {...limit} />
      ))}
    </Section>
  );
}
