// What the panel's routes take and give. The page shares these, so nothing here may need Node.
import * as z from "zod/mini";
import { report } from "../helper/relay.ts";
import { rect } from "../helper/shapes.ts";
import { providers, settingsSchema } from "../policy/settings.ts";

const text = z.string();
const flag = z.boolean();

/** `id` holds for as long as that agent's connection to its helper does. */
const agent = z.extend(report, { id: text });
export type AgentStatus = z.infer<typeof agent>;

export const status = z.object({
  paused: flag,
  /** It has either `values`, or the `problem` that turns everything off. */
  settings: z.object({ path: text, values: z.optional(settingsSchema), problem: z.optional(text) }),
  agents: z.array(agent),
  /** Why agents may be missing from the list. */
  troubles: z.array(text),
});
export type Status = z.infer<typeof status>;

/** `windows` go from back to front. Each has a `jpeg` in base64, or why that is `missing`. */
export const desktopView = z.object({
  width: z.int(),
  height: z.int(),
  windows: z.array(z.object({ bounds: rect, jpeg: z.optional(text), missing: z.optional(text) })),
});
export type DesktopView = z.infer<typeof desktopView>;

/** Newest first. */
export const calls = z.array(z.object({ time: text, agent: text, app: z.optional(text), tool: text, outcome: text }));
export type Calls = z.infer<typeof calls>;

/** halohand works without what is `optional`. */
export const readiness = z.array(
  z.object({ what: text, met: flag, fix: z.optional(text), optional: z.optional(flag) }),
);
export type Readiness = z.infer<typeof readiness>;

/** `blocked` says why, under the settings that all providers share. */
export const runningApps = z.array(
  z.object({ id: text, name: text, identity: z.optional(text), blocked: z.optional(text) }),
);
export type RunningApps = z.infer<typeof runningApps>;

export const refusal = z.object({ error: text });

export const switches = [
  "enabled",
  "lookOnly",
  "allowBrowsers",
  "allowTerminals",
  "screenTool",
  "escapeStops",
] as const;
export const appLists = ["allowedApps", "blockedApps"] as const;
const provider = z.enum(providers);

export const settingsChange = z.discriminatedUnion("change", [
  z.strictObject({ change: z.literal("switch"), key: z.enum(switches), on: flag }),
  z.strictObject({ change: z.literal("provider"), provider, on: flag }),
  z.strictObject({
    change: z.literal("approval"),
    approval: settingsSchema.shape.approval.def.innerType,
    confirmed: z.optional(flag),
  }),
  z.strictObject({
    change: z.enum(["add", "remove"]),
    list: z.enum(appLists),
    app: text.check(z.trim(), z.minLength(1), z.maxLength(4096)),
    provider: z.optional(provider),
  }),
]);
export type SettingsChange = z.infer<typeof settingsChange>;
