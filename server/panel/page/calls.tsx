import type { Calls } from "../shapes.ts";
import { Section } from "./parts.tsx";
import { plain, providerNames, type Tone } from "./words.ts";

const names = new Map(Object.entries(providerNames));
const tones = new Map<string, Tone>([
  ["verified", "good"],
  ["ok", "quiet"],
  ["unverified", "quiet"],
]);
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

function when(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return plain(time);
  return (date.toDateString() === new Date().toDateString() ? clock : calendar).format(date);
}

export function LatestCalls({ calls }: { calls: Calls }) {
  const seen = new Map<string, number>();
  // With a steady key, the row that somebody is reading stays the same element as new ones come.
  const keyOf = (time: string): string => `${time} ${String(seen.set(time, (seen.get(time) ?? 0) + 1).get(time))}`;
  return (
    <Section title="Latest calls">
      {calls.length === 0 ? (
        <p class="empty">No call has been made yet.</p>
      ) : (
        <div class="scroller" tabIndex={0} role="group" aria-label="Calls, newest first">
          <table>
            <thead>
              <tr>
                {["Time", "Agent", "App", "Tool", "Outcome"].map((column) => (
                  <th key={column} scope="col">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {calls.map(({ time, agent, app = "", tool, outcome }) => (
                <tr key={keyOf(time)}>
                  <td class="muted">
                    <time dateTime={time}>{when(time)}</time>
                  </td>
                  <td>{names.get(agent) ?? plain(agent)}</td>
                  <td class="wraps">{plain(app)}</td>
                  <td>
                    <code>{plain(tool)}</code>
                  </td>
                  <td>
                    <span class={`badge ${tones.get(outcome) ?? "warning"}`}>{plain(outcome)}</span>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <p class="muted foot">
        The last 200. <code>halohand log</code> prints them all. No text, value, key or title is ever logged.
      </p>
    </Section>
  );
}
