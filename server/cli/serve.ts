import { setFlagsFromString } from "node:v8";
import { serveMcp } from "../mcp/server.ts";

export async function serve(): Promise<never> {
  // Little outlives a call, yet V8 would let its young generation grow by 30 MB over a long session.
  setFlagsFromString("--semi-space-growth-factor=1");
  await serveMcp();
  process.exit(0);
}
