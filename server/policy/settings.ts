// What the settings say, and what that means for one provider.
import * as z from "zod/mini";

export const providers = ["claude", "codex", "gemini", "cursor", "opencode", "omp", "other"] as const;
export type Provider = (typeof providers)[number];

const about = <Schema extends z.ZodMiniType>(description: string, schema: Schema) =>
  z.optional(schema).check(z.describe(description));
const apps = z.array(z.string().check(z.trim(), z.minLength(1)));
const side = z.int().check(z.gte(64), z.lte(8192));

const overridable = {
  approval: about(
    "Ask once per app and agent, before each action, or never.",
    z.enum(["ask", "each-action", "allow-all"]),
  ),
  allowedApps: about("Apps that never ask, by id, name or full identity.", apps),
  blockedApps: about("Apps that are added to the built-in blocklist.", apps),
  allowBrowsers: about("Let agents work in web browsers.", z.boolean()),
  allowTerminals: about("Let agents work in terminals, other than those that host an agent.", z.boolean()),
  lookOnly: about("Reading only.", z.boolean()),
  screenshots: about(
    "auto: when asked for, or when the tree is too thin to work from.",
    z.enum(["auto", "always", "never"]),
  ),
  maxImageSize: about("An image's longer side, in pixels.", side),
  escapeStops: about("Esc stops the agent in control. The shake and the stop key always do.", z.boolean()),
  screenTool: about("Offer the whole-screen computer tool.", z.boolean()),
  screenSize: about(
    "What the computer tool fits a monitor into, in pixels.",
    z.strictObject({ width: side, height: side }),
  ),
  screenCoordinates: about(
    "How the computer tool reads points: as pixels, or on a grid from 0 to 999. auto: the grid for gemini alone.",
    z.enum(["auto", "pixels", "grid"]),
  ),
  desktop: about("private gives each agent a desktop of its own, on Linux.", z.enum(["user", "private"])),
};

const ownSettings = z.strictObject({
  enabled: about("false turns this provider off, and keeps its overrides for later.", z.boolean()),
  ...overridable,
});

export const settingsSchema = z.strictObject({
  $schema: z.optional(z.string()),
  enabled: about("The master switch.", z.boolean()),
  providers: about(
    "Which clients may use halohand. An object turns one on and overrides the other keys for it.",
    z.partialRecord(z.enum(providers), z.union([z.boolean(), ownSettings])),
  ),
  ...overridable,
});
export type Settings = z.infer<typeof settingsSchema>;

/** The settings as they hold for one agent that is on. */
export type Terms = Required<Pick<Settings, keyof typeof overridable>>;

export const defaultTerms: Terms = {
  approval: "ask",
  allowedApps: [],
  blockedApps: [],
  allowBrowsers: false,
  allowTerminals: false,
  lookOnly: false,
  screenshots: "auto",
  maxImageSize: 1568,
  escapeStops: true,
  screenTool: false,
  screenSize: { width: 1280, height: 800 },
  screenCoordinates: "auto",
  desktop: "user",
};

/** That provider's own switch, whatever the master switch says. */
export function isSwitchedOn(settings: Settings, provider: Provider): boolean {
  const own = settings.providers?.[provider];
  return typeof own === "object" ? own.enabled !== false : own === true;
}

/** Nothing, if that provider is off. */
export function termsFor(settings: Settings, provider: Provider): Terms | undefined {
  const own = settings.providers?.[provider];
  if (!settings.enabled || !isSwitchedOn(settings, provider)) return undefined;
  const overrides = typeof own === "object" ? own : {};
  const blockedApps = [...(settings.blockedApps ?? []), ...(overrides.blockedApps ?? [])];
  return { ...defaultTerms, ...settings, ...overrides, blockedApps };
}
