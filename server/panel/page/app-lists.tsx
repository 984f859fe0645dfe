// The allowed and the blocked apps, and picking one from those that run.
import { useEffect, useState } from "preact/hooks";
import { providers, type Provider, type Settings } from "../../policy/settings.ts";
import { runningApps, type appLists, type RunningApps } from "../shapes.ts";
import { get, wordsOf } from "./api.ts";
import { Dialog, Section, useCommands } from "./parts.tsx";
import { appName, plain, providerNames } from "./words.ts";

type List = (typeof appLists)[number];

const wording = {
  allowedApps: {
    title: "Allowed apps",
    verb: "Allow",
    about: "Agents use an allowed app without asking.",
    empty: "None. Agents use an app listed here without asking.",
  },
  blockedApps: {
    title: "Blocked apps",
    verb: "Block",
    about: "No agent can read or use a blocked app.",
    empty: "None of your own. Password managers, system settings and this panel are always blocked.",
  },
};

/** The entry that the list would get, or why that app cannot go in. */
function entryFor(app: RunningApps[number], list: List, listed: string[]): { entry: string } | { why: string } {
  const entry = app.identity ?? app.name;
  if (listed.includes(entry)) return { why: "Listed already" };
  if (list === "blockedApps") return entry.trim() ? { entry } : { why: "It has no name to block it by" };
  if (app.blocked !== undefined) return { why: `Blocked: ${app.blocked}` };
  return app.identity === undefined ? { why: "It has no identity, so it always asks" } : { entry };
}

function Picker({ list, listed, picked }: { list: List; listed: string[]; picked: (entry: string) => void }) {
  const [apps, setApps] = useState<RunningApps | string>();
  useEffect(() => void get("apps", runningApps).catch(wordsOf).then(setApps), []);
  const { verb, about } = wording[list];
  return (
    <Dialog title={`${verb} a running app`} about={about} closed={picked}>
      <div role="status">
        {apps === undefined && <p class="muted">Looking for apps…</p>}
        {typeof apps === "string" && <p class="note bad">{apps}</p>}
        {typeof apps === "object" && <p class="muted">Running now: {apps.length}</p>}
      </div>
      <ul class="lines">
        {(typeof apps === "object" ? apps : []).map((app) => {
          const offer = entryFor(app, list, listed);
          return (
            <li key={app.identity ?? app.id} class="row">
              <span class="grow">
                {appName(app)}
                <small>{"why" in offer ? offer.why : plain(app.identity ?? app.id)}</small>
              </span>
              {"entry" in offer && (
                <button value={offer.entry} aria-label={`${verb} ${appName(app)}`}>
                  {verb}
                </button>
              )}
            </li>
          );
        })}
      </ul>
      <div class="buttons">
        <button value="">Cancel</button>
      </div>
    </Dialog>
  );
}

function entriesOf(settings: Settings, list: List): { app: string; provider?: Provider }[] {
  const own = providers.flatMap((provider) => {
    const overrides = settings.providers?.[provider];
    return [...new Set(typeof overrides === "object" ? overrides[list] : [])].map((app) => ({ app, provider }));
  });
  return [...[...new Set(settings[list])].map((app) => ({ app })), ...own];
}

export function AppList({ settings, list }: { settings: Settings; list: List }) {
  const { change } = useCommands();
  const [picking, setPicking] = useState(false);
  const { title, verb, empty } = wording[list];
  const entries = entriesOf(settings, list);
  const add = (
    <button aria-haspopup="dialog" onClick={() => setPicking(true)}>
      {verb} an app…
    </button>
  );
  return (
    <Section title={title} action={add}>
      {entries.length === 0 ? (
        <p class="muted">{empty}</p>
      ) : (
        <ul class="lines">
          {entries.map(({ app, provider }) => {
            const name = plain(app.split(/[/\\]/).at(-1) || app);
            const only = provider ? ` for ${providerNames[provider]}` : "";
            return (
              <li key={`${provider ?? ""} ${app}`} class="row">
                <span class="grow">
                  {name} <span class="muted">{only}</span>
                  {name !== app && <small>{plain(app)}</small>}
                </span>
                <button
                  aria-label={`Remove ${name} from ${title}${only}`}
                  onClick={() => change({ change: "remove", list, app, provider }, `Removed ${name} from ${title}.`)}
                >
                  Remove
                </button>
              </li>
            );
          })}
        </ul>
      )}
      {picking && (
        <Picker
          list={list}
          listed={settings[list] ?? []}
          picked={(app) => {
            setPicking(false);
            if (app) change({ change: "add", list, app }, `Added ${plain(app)} to ${title}.`);
          }}
        />
      )}
    </Section>
  );
}
