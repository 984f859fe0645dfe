import { tolerate } from "../errors.ts";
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

/** Prints nothing, since a client may hand a hook's output to its model. It starts no helper. */
export async function hook(event: string): Promise<void> {
  if (event !== "turn-end") throw new Error("Usage: halohand hook turn-end");
  for (const helper of await runningHelpers()) {
    await tell(helper).catch(tolerate("computer_use_unavailable"));
    helper.close();
  }
}
