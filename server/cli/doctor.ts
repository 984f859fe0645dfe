import { Failure } from "../errors.ts";
import { settingsPath } from "../files.ts";
import { connectHelper } from "../helper/connect.ts";
import { currentPlatform, type Requirement } from "../helper/platform.ts";
import { isPaused } from "../policy/holds.ts";
import { SettingsFile } from "../policy/settings-file.ts";
import { providers, termsFor } from "../policy/settings.ts";

async function attempt(what: string, check: () => Requirement[] | Promise<Requirement[]>): Promise<Requirement[]> {
  try {
    return await check();
  } catch (thrown) {
    const { message, particulars } = Failure.from(thrown);
    return [{ what, met: false, fix: [message, particulars.next].filter(Boolean).join(" ") }];
  }
}

function settings(): Requirement[] {
  const read = new SettingsFile(settingsPath).read();
  const on = providers.filter((provider) => termsFor(read, provider));
  const fix = `Put {"enabled": true, "providers": {"claude": true}} in ${settingsPath}, naming any of ${providers.join(", ")}.`;
  return [
    on.length > 0
      ? { what: `Settings: on for ${on.join(", ")}`, met: true }
      : { what: "Settings turn an agent on", met: false, fix },
  ];
}

async function helper(): Promise<Requirement[]> {
  const client = await connectHelper();
  try {
    const { capabilities } = await client.request("hello", {});
    const { windows } = await client.request("windows", {});
    const { missing = [] } = await client.request("status", {});
    return [
      ...missing.map((permission) => ({ ...permission, met: false })),
      { what: `The helper runs and sees ${String(windows.length)} of this desktop's windows`, met: true },
      ...Object.entries(capabilities).map(([what, how]) => ({ what: `${what}: ${how}`, met: true })),
    ];
  } finally {
    client.close();
  }
}

export async function doctor(json: boolean): Promise<void> {
  const packages = await attempt("This system is supported", () => currentPlatform().requirements());
  const desktop = await attempt("A desktop", () => [
    { what: `A desktop (${currentPlatform().desktopKey(process.env)})`, met: true },
  ]);
  const ready = [...packages, ...desktop].every(({ met }) => met);
  const requirements = [
    ...packages,
    ...desktop,
    ...(ready ? await attempt("The helper runs", helper) : []),
    ...(await attempt("Settings are valid", settings)),
    ...(await attempt("The runtime folder", () =>
      isPaused() ? [{ what: "Agents are not paused", met: false, fix: "halohand resume" }] : [],
    )),
  ];
  const ok = requirements.every(({ met }) => met);
  const lines = requirements.map(({ what, met, fix = "" }) =>
    met ? `ok       ${what}` : `MISSING  ${what}\n         ${fix}`,
  );
  console.log(json ? JSON.stringify({ ok, requirements }, undefined, 2) : lines.join("\n"));
  process.exitCode = ok ? 0 : 1;
}
