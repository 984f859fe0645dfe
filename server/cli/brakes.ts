// stop, pause and resume, which act on every agent of this user.
import { setPaused } from "../policy/holds.ts";
import { pauseAll, stopAll } from "../road/brakes.ts";
import { counted } from "../view/text.ts";

export async function stop(): Promise<void> {
  console.log(`Stopped ${counted(await stopAll(), "agent")}. Each now asks before every app.`);
}

export async function pause(): Promise<void> {
  console.log(`Paused ${counted(await pauseAll(), "agent")}, and any that connects, until \`halohand resume\`.`);
}

export function resume(): void {
  setPaused(false);
  console.log("Agents can work again.");
}
