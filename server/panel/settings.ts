// Turns what the person did on the page into edits of the settings file.
import { turn, type Change } from "../policy/settings-text.ts";
import type { Settings } from "../policy/settings.ts";
import { Refusal } from "./http.ts";
import type { SettingsChange } from "./shapes.ts";

type ListChange = Extract<SettingsChange, { list: string }>;

function listEdits(settings: Settings, { change, list, app, provider }: ListChange): Change[] {
  const holder = provider ? settings.providers?.[provider] : settings;
  if (typeof holder !== "object") throw new Refusal(400, `${String(provider)} has no settings of its own.`);
  const path = provider ? ["providers", provider, list] : [list];
  const listed = holder[list];
  if (change === "add") return listed?.includes(app) ? [] : [[[...path, -1], app]];
  // From the end, so that each index still holds.
  return (listed ?? [])
    .flatMap((each, index): Change[] => (each === app ? [[[...path, index], undefined]] : []))
    .reverse();
}

export function editsFor(settings: Settings, wanted: SettingsChange): Change[] {
  switch (wanted.change) {
    case "switch":
      return [[[wanted.key], wanted.on]];
    case "provider":
      return [turn(settings, wanted.provider, wanted.on)];
    case "approval":
      if (wanted.approval === "allow-all" && !wanted.confirmed) {
        throw new Refusal(
          400,
          'With "allow-all" no agent asks before any app. Send "confirmed": true if that is meant.',
        );
      }
      return [[["approval"], wanted.approval]];
    default:
      return listEdits(settings, wanted);
  }
}
