import { Agent, type AgentOptions, type Desktop } from "../rig/index.ts";

/** Its server dies if its heap passes 192 MB. The test's own time limit is the cap on time. */
export const cappedAgent = (desktop: Desktop, options: AgentOptions = {}) =>
  Agent.connect(desktop, { ...options, env: { NODE_OPTIONS: "--max-old-space-size=192" } });
