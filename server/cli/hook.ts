import { Failure, tolerate } from "../errors.ts";
import type { HelperClient } from "../helper/client.ts";
import { runningHelpers } from "../helper/connect.ts";
import { encodeMessage } from "../helper/relay.ts";
import { rulesFor } from "../policy/rules.ts";
import { defaultTerms } from "../policy/settings.ts";

async function tell(helper: HelperClient): Promise<void> {
  if ((await helper.request("status", {})).controller === undefined) return;
  // A helper tells the ancestors of those who have joined. The client is one of ours, and its server's parent.
  await helper.request("join", { label: "End of turn", rules: rulesFor(defaultTerms) });
  const ancestors = (await helper.request("windows", {})).ancestors.find((line) => line[0] === process.ppid) ?? [];
  await helper.request("relay", { message: encodeMessage({ say: "turn-end", ancestors }) });
}

async function tellEveryHelper(): Promise<void> {
  const told = (await runningHelpers()).map((helper) =>
    tell(helper)
      .catch(tolerate("computer_use_unavailable"))
      .finally(() => helper.close()),
  );
  await Promise.all(told);
}

/** Prints nothing, since a client may hand a hook's output to its model. It starts no helper. */
export async function hook(event: string): Promise<void> {
  if (event !== "turn-end") throw new Error("Usage: halohand hook turn-end");
  // With any other error we would exit with 2, which tells Claude Code and Gemini to go on with the turn.
  await tellEveryHelper().catch((thrown: unknown) => {
    throw Failure.from(thrown);
  });
}
