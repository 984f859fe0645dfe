import { afterAll } from "vitest";
import { testDesktop } from "../rig/index.ts";
import { emptyRecord } from "./record.ts";
import { Seat } from "./seat.ts";

/** For one test file: a desktop with accessibility on, and an agent whose calls can be held. */
export async function testSeat(): Promise<Seat> {
  const seat = new Seat(await testDesktop(), "claude-code", emptyRecord());
  await seat.connect();
  afterAll(() => seat.agent.close());
  await seat.agent.ok("list_apps");
  return seat;
}
