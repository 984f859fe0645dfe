// The stop and the pause that act on every agent of this user. Each says how many agents it reached.
import { tolerate } from "../errors.ts";
import { isJoinedTwice, runningHelpers } from "../helper/connect.ts";
import { markStopOfAll, setPaused } from "../policy/holds.ts";

async function tellEveryHelper(op: "stop" | "interrupt"): Promise<number> {
  const told = (await runningHelpers()).map(async (helper) => {
    try {
      const told = await helper.request(op, {}).catch(tolerate("computer_use_unavailable"));
      return told && !isJoinedTwice(helper.path) ? told.agents : 0;
    } finally {
      helper.close();
    }
  });
  return (await Promise.all(told)).reduce((sum, agents) => sum + agents, 0);
}

export function stopAll(): Promise<number> {
  markStopOfAll();
  return tellEveryHelper("stop");
}

export function pauseAll(): Promise<number> {
  setPaused(true);
  return tellEveryHelper("interrupt");
}
