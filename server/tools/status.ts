import * as z from "zod/mini";
import { Failure } from "../errors.ts";
import type { Terms } from "../policy/settings.ts";
import type { Standing } from "../road/standing.ts";
import { quote } from "../view/text.ts";
import { defineTool } from "./define.ts";

const listed = (apps: string[]): string => apps.map((app) => quote(app)).join(", ") || "none";

function accessLines({ wary, granted }: Standing, terms: Terms): string[] {
  const { approval, lookOnly, allowBrowsers, allowTerminals, screenshots } = terms;
  const switches = Object.entries({ approval, lookOnly, allowBrowsers, allowTerminals, screenshots });
  return [
    `settings: ${switches.map(([key, value]) => `${key}=${String(value)}`).join(" ")}`,
    `access: ${listed(wary ? granted : [...granted, ...terms.allowedApps])}`,
    ...(wary ? ["The person stopped this agent, so every app asks first."] : []),
  ];
}

function desktopLines({ desktop }: Standing): string[] {
  if (!desktop || desktop instanceof Failure) return desktop ? [desktop.headline] : [];
  const { capabilities, controller, mine, missing = [] } = desktop;
  return [
    `control: ${mine ? "you" : controller === undefined ? "nobody" : quote(controller)}`,
    ...missing.map(({ what, fix }) => `missing permission: ${what}. ${fix}`),
    ...Object.entries(capabilities).map(([what, how]) => `${what}: ${how}`),
  ];
}

export const status = defineTool({
  name: "status",
  kind: "open",
  description:
    "Whether desktop control is on (and how to turn it on), what works here, your access, and who has control.",
  input: z.strictObject({}),
  async run(_, road) {
    const standing = await road.standing();
    const { terms, provider, paused } = standing;
    if (terms instanceof Failure) return { lines: [`off for ${provider}`, terms.headline] };
    const first = `on for ${provider}${paused ? ", but paused until the person runs `halohand resume`" : ""}`;
    return { lines: [first, ...accessLines(standing, terms), ...desktopLines(standing)] };
  },
});
