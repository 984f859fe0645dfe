// What the person does to one agent. Each returns once the agent has reported that it is done.
import type { Message } from "../helper/relay.ts";
import { Refusal } from "./http.ts";
import type { Lookout, Sighting } from "./lookout.ts";
import type { AgentStatus } from "./shapes.ts";

const sight = (lookout: Lookout, id: string): Sighting | undefined =>
  lookout.sightings.find(({ agent }) => agent.id === id);

function rein(lookout: Lookout, id: string, message: Message, done: (agent: AgentStatus) => boolean): Promise<void> {
  return lookout.during(async () => {
    const found = sight(lookout, id);
    if (!found) throw new Refusal(404, "No such agent is connected.");
    await found.post.say(message, found.number);
    const obeyed = await lookout.until(() => {
      const agent = sight(lookout, id)?.agent;
      return !agent || done(agent);
    });
    if (!obeyed) throw new Refusal(504, `${found.agent.label} did not answer. Stop all works without its help.`);
  });
}

export const stopAgent = (lookout: Lookout, id: string): Promise<void> =>
  rein(
    lookout,
    id,
    { say: "stop" },
    ({ wary, control, grants, asking }) => wary && !control && grants.length + asking.length === 0,
  );

export const revoke = (lookout: Lookout, id: string, key: string): Promise<void> =>
  rein(lookout, id, { say: "revoke", key }, ({ grants }) => grants.every((app) => app.key !== key));

/** The window in which that agent has control. No other window can be asked for. */
export function viewOf(lookout: Lookout, id: string): Promise<Uint8Array> {
  return lookout.during(async () => {
    const found = sight(lookout, id);
    const scope = found?.agent.control?.in;
    if (!scope) throw new Refusal(404, "That agent has control of no window.");
    const picture = { format: "jpeg", maxSize: 1024, maxBytes: 500_000 } as const;
    return (await found.post.helper.request("capture", { ...scope, ...picture }, { timeoutMs: 3000 })).data;
  });
}
