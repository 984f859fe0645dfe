import { serveMcp } from "../mcp/server.ts";

export async function serve(): Promise<never> {
  await serveMcp();
  process.exit(0);
}
