// How things stand: the agents, the settings and the latest calls, once or as a stream.
import { once } from "node:events";
import { statSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { Failure, messageOf } from "../errors.ts";
import { AuditLog } from "../policy/audit.ts";
import { isPaused } from "../policy/holds.ts";
import type { SettingsFile } from "../policy/settings-file.ts";
import type { Lookout } from "./lookout.ts";
import type { Calls, Status } from "./shapes.ts";

const shownCalls = 200;
/** More than an entry has, even for an app with the longest file name. */
const entryBytes = 1024;

function settingsIn(file: SettingsFile): Status["settings"] {
  try {
    return { path: file.path, values: file.read() };
  } catch (thrown) {
    return { path: file.path, problem: Failure.from(thrown).message };
  }
}

export const statusOf = (lookout: Lookout, settings: SettingsFile): Status => ({
  paused: isPaused(),
  settings: settingsIn(settings),
  agents: lookout.sightings.map(({ agent }) => agent),
  troubles: lookout.troubles,
});

const audit = new AuditLog();

export function latestCalls(): Calls {
  const { entries } = audit.read(shownCalls * entryBytes);
  return entries.slice(-shownCalls).reverse();
}

function auditStamp(): string {
  const found = statSync(audit.path, { throwIfNoEntry: false });
  return JSON.stringify([found?.ino, found?.size]);
}

/** Sends each event now and whenever it differs, until the reader leaves. */
export async function streamEvents(response: ServerResponse, lookout: Lookout, settings: SettingsFile): Promise<void> {
  if (response.destroyed) return;
  const sent = new Map<string, string>();
  const offer = (event: string, stamp: string, data: () => string): void => {
    // Each event is the whole truth, so a slow reader skips to the latest and nothing piles up.
    if (sent.get(event) === stamp || response.writableNeedDrain) return;
    sent.set(event, stamp);
    response.write(`event: ${event}\ndata: ${data()}\n\n`);
  };
  const update = (): void => {
    try {
      const status = JSON.stringify(statusOf(lookout, settings));
      offer("status", status, () => status);
      offer("calls", auditStamp(), () => JSON.stringify(latestCalls()));
      sent.delete("failure");
    } catch (thrown) {
      const failure = JSON.stringify({ error: messageOf(thrown) });
      offer("failure", failure, () => failure);
    }
  };
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  update();
  await once(response, "close").finally(lookout.listen(update));
}
