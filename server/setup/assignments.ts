// `--set key=value`.
import { valueAt } from "../json-text.ts";
import { parseSettings, withChanges, type Change } from "../policy/settings-text.ts";
import { providers, termsFor, type Settings } from "../policy/settings.ts";

function valueOf(key: string, text: string): unknown {
  if (/^([[{"]|(true|false|-?\d+)$)/.test(text)) return valueAt(text, []);
  return key.endsWith("Apps") ? text.split(",").flatMap((app) => app.trim() || []) : text;
}

/** A value is JSON, a bare word, or apps with commas between. */
export function parseAssignment(assignment: string): Change {
  const [, key, text] = /^([\w$.]+)=(.*)$/s.exec(assignment) ?? [];
  if (key === undefined || text === undefined) throw new Error(`--set ${assignment}: expected key=value.`);
  try {
    const change: Change = [key.split("."), valueOf(key, text)];
    parseSettings(withChanges("", [change]), "");
    return change;
  } catch (thrown) {
    const cause = thrown instanceof Error ? thrown.message.replace(/^:?\d+:\d+: /, "") : "";
    throw new Error(`--set ${assignment}: ${cause}`, { cause: thrown });
  }
}

/** The changes in turn. A provider that is only `true` or `false` becomes an object for a key of its own. */
export function inTurn(settings: Settings, changes: Change[]): { changes: Change[]; settings: Settings } {
  let text = JSON.stringify(settings);
  const made = changes.flatMap((change): Change[] => {
    const owner = change[0].slice(0, 2);
    const was = change[0].length > 2 ? valueAt(text, owner) : {};
    const steps: Change[] = typeof was === "object" ? [change] : [[owner, was ? {} : { enabled: false }], change];
    text = withChanges(text, steps);
    return steps;
  });
  return { changes: made, settings: parseSettings(text, "the settings") };
}

/** The providers that will never ask, and did not have that right before. */
export function newlyUnasked(before: Settings, after: Settings): string[] {
  const never = (settings: Settings, provider: (typeof providers)[number]): boolean =>
    termsFor(settings, provider)?.approval === "allow-all";
  return providers.filter((provider) => never(after, provider) && !never(before, provider));
}
