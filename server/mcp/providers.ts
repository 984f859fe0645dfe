// Which provider a client is, by the name that it gives.
import type { Profile } from "../road/agent.ts";

/** The SDK's clients give up after a minute. */
const usualMs = 55_000;
/** Enough for the longest `wait_for`. */
const longMs = 120_000;

const clients: [name: RegExp, profile: Profile][] = [
  [/^claude-code$/, { provider: "claude", label: "Claude Code", budgetMs: longMs }],
  [/^(claude(-|$)|local-agent-mode-)/, { provider: "claude", label: "Claude", budgetMs: usualMs }],
  [/^codex(-|$)/, { provider: "codex", label: "Codex", budgetMs: longMs }],
  [/^gemini(-|$)/, { provider: "gemini", label: "Gemini", budgetMs: longMs }],
  [/^cursor(-|$)/, { provider: "cursor", label: "Cursor", budgetMs: usualMs }],
  [/^opencode(-|$)/, { provider: "opencode", label: "OpenCode", budgetMs: usualMs }],
  [/^omp(-|$)/, { provider: "omp", label: "Oh My Pi", budgetMs: 25_000 }],
];

export function profileOf(clientName = ""): Profile {
  const known = clients.find(([name]) => name.test(clientName.toLowerCase()));
  const label =
    clientName
      .replace(/[^\p{L}\p{N} ._-]/gu, "")
      .slice(0, 30)
      .trim() || "An agent";
  return known?.[1] ?? { provider: "other", label, budgetMs: usualMs };
}
