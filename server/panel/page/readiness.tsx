import { useEffect, useRef, useState } from "preact/hooks";
import { readiness, type Readiness as Requirements } from "../shapes.ts";
import { get, wordsOf } from "./api.ts";
import { Section } from "./parts.tsx";

/** `dependsOn` differs whenever something has changed that the checks look at. */
export function Readiness({ dependsOn }: { dependsOn: string }) {
  const [requirements, setRequirements] = useState<Requirements>([]);
  const [checking, setChecking] = useState(true);
  const [round, setRound] = useState(0);
  const lastCheck = useRef<Promise<void>>(Promise.resolve());

  useEffect(() => {
    const outdated = new AbortController();
    setChecking(true);
    // After the check that is under way, which the server would otherwise answer this one with.
    lastCheck.current = lastCheck.current.then(async () => {
      if (outdated.signal.aborted) return;
      setRequirements(
        await get("readiness", readiness).catch((thrown: unknown) => [
          { what: "The checks run", met: false, fix: wordsOf(thrown) },
        ]),
      );
      setChecking(outdated.signal.aborted);
    });
    return () => outdated.abort();
  }, [dependsOn, round]);

  const met = requirements.filter((each) => each.met);
  const unmet = requirements.filter((each) => !each.met);
  const needed = unmet.filter((each) => !each.optional).length;
  const verdict = needed === 0 ? "Everything is ready." : `Not ready: ${String(needed)} to fix.`;
  return (
    <Section title="Readiness" action={<button onClick={() => setRound(round + 1)}>Check again</button>}>
      <p role="status" class={`verdict ${checking ? "quiet" : needed === 0 ? "good" : "bad"}`}>
        {checking ? "Checking…" : verdict}
      </p>
      {unmet.length > 0 && (
        <ul class="lines" aria-label="To fix">
          {unmet.map(({ what, fix, optional }) => (
            <li key={what}>
              <span class={optional ? "badge quiet" : "badge bad"}>{optional ? "Optional" : "Needed"}</span> {what}
              <code class="fix">{fix}</code>
            </li>
          ))}
        </ul>
      )}
      {met.length > 0 && (
        <details>
          <summary>What is in place</summary>
          <ul class="met">
            {met.map(({ what }) => (
              <li key={what}>{what}</li>
            ))}
          </ul>
        </details>
      )}
    </Section>
  );
}
