import { AuditLog, type AuditEntry } from "../policy/audit.ts";
import { counted, quote } from "../view/text.ts";

/** An app names itself, and a terminal obeys control characters. */
const shown = (text: string): string => (/^[\w.:+-]+$/.test(text) ? text : quote(text, 100));

const lineOf = ({ time, agent, app = "-", tool, outcome }: AuditEntry): string =>
  [shown(time), shown(agent).padEnd(8), shown(app).padEnd(20), shown(tool).padEnd(14), shown(outcome)].join("  ");

export function log(json: boolean): void {
  const audit = new AuditLog();
  const { entries, damaged } = audit.read();
  if (entries.length > 0)
    console.log(entries.map((entry) => (json ? JSON.stringify(entry) : lineOf(entry))).join("\n"));
  else console.error(`Nothing is recorded yet in ${audit.path}.`);
  if (damaged > 0) console.error(`${counted(damaged, "damaged line")} left out.`);
}
