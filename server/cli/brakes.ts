// stop, pause and resume, which act on every agent of this user.
import { tolerate } from "../errors.ts";
import { runningHelpers } from "../helper/connect.ts";
import { markStopOfAll, setPaused } from "../policy/holds.ts";
import { counted } from "../view/text.ts";

async function tellEveryHelper(op: "stop" | "interrupt"): Promise<string> {
  const told = (await runningHelpers()).map(async (helper) => {
    try {
      return (await helper.request(op, {}).catch(tolerate("computer_use_unavailable")))?.agents ?? 0;
    } finally {
      helper.close();
    }
  });
  return counted(
    (await Promise.all(told)).reduce((sum, agents) => sum + agents, 0),
    "agent",
  );
}

export async function stop(): Promise<void> {
  markStopOfAll();
  console.log(`Stopped ${await tellEveryHelper("stop")}. Each now asks before every app.`);
}

export async function pause(): Promise<void> {
  setPaused(true);
  console.log(`Paused ${await tellEveryHelper("interrupt")}, and any that connects, until \`halohand resume\`.`);
}

export function resume(): void {
  setPaused(false);
  console.log("Agents can work again.");
}
