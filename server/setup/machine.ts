// Makes this machine ready: the packages, the helper, the system's permissions and a first read.
import { existsSync } from "node:fs";
import { log } from "@clack/prompts";
import { connectHelper } from "../helper/connect.ts";
import { installCommand, pythonScript } from "../helper/linux.ts";
import { currentPlatform, type Requirement } from "../helper/platform.ts";
import { prepareHelper, readSources } from "../helper/prepare.ts";
import { confirm, during, hasTerminal } from "./dialogue.ts";
import {
  attempt,
  checkDesktop,
  checkHelper,
  checkPrivateDesktop,
  requirementsFor,
  type DesktopKinds,
} from "./readiness.ts";

const unmetOf = (requirements: Requirement[]): Requirement[] => requirements.filter(({ met }) => !met);
const missingNow = async (kinds: DesktopKinds): Promise<Requirement[]> =>
  unmetOf(await during("Checking this system", () => attempt("This system", () => requirementsFor(kinds))));

function tell(unmet: Requirement[]): boolean {
  for (const { what, fix = "" } of unmet) log.error(`Missing: ${what}\n${fix}`);
  return unmet.length === 0;
}

async function installPackages(yes: boolean, kinds: DesktopKinds): Promise<boolean> {
  const unmet = await missingNow(kinds);
  const packages = unmet.flatMap((requirement) => requirement.package ?? []);
  if (packages.length === 0) return tell(unmet);
  const [command = "", ...args] = installCommand(packages, !hasTerminal());
  const line = [command, ...args].join(" ");
  log.warn(`halohand needs ${unmet.map(({ what }) => what).join(", ")}.`);
  if (!yes && !(await confirm(`Run ${line}?`, true))) return tell(unmet);
  log.step(line);
  const { execa } = await import("execa");
  const { failed } = await execa(command, args, { stdio: "inherit", reject: false });
  // Without Python, the other packages could not be looked for.
  const left = await missingNow(kinds);
  const isNew = left.some((requirement) => requirement.package && !packages.includes(requirement.package));
  return !failed && isNew ? installPackages(yes, kinds) : tell(left);
}

async function askForPermissions(): Promise<void> {
  const helper = await connectHelper();
  try {
    const { missing = [] } = await helper.request("status", {});
    if (missing.length > 0) await helper.request("permit", {}, { timeoutMs: 60_000 });
  } finally {
    helper.close();
  }
}

/** Takes back what the helper has installed, or been allowed, on a Linux desktop. Whether that went well. */
export async function withdrawFromMachine(): Promise<boolean> {
  const [command, ...args] = pythonScript("withdraw.py");
  if (process.platform !== "linux" || !existsSync(command)) return true;
  const { execa } = await import("execa");
  const { stdout, stderr, failed } = await execa(command, args, { lines: true, reject: false });
  for (const line of stdout) log.success(line);
  if (failed) log.error(`What was set up on the desktop could not be taken back: ${stderr.at(-1) ?? ""}`);
  return !failed;
}

/** Whether nothing is left for the person to fix. */
export async function prepareMachine(yes: boolean, kinds: DesktopKinds): Promise<boolean> {
  if (!(await installPackages(yes, kinds))) return false;
  const built = await attempt("The helper", async () => {
    const platform = currentPlatform();
    await during("Building the helper", () => prepareHelper(platform, readSources(platform)));
    return [];
  });
  if (!tell(built)) return false;
  if (kinds.has("private")) {
    const own = await during("Trying a private desktop", () => attempt("A private desktop", checkPrivateDesktop));
    if (!tell(unmetOf(own))) return false;
    log.success("A private desktop starts, and a test window there was read.");
  }
  // Setup may run over ssh or in a script, ahead of the desktop.
  if (unmetOf(await checkDesktop()).length > 0) {
    log.warn(
      kinds.has("user")
        ? "The helper is built, and not tried: there is no one desktop here. Run `halohand doctor` on yours."
        : 'There is no desktop of yours to show cards on, so agents can use only\n"allowedApps", unless "approval" is "allow-all".',
    );
    return true;
  }
  const tried = await during("Reading a test window", () =>
    attempt("The helper", async () => {
      await askForPermissions();
      return checkHelper(true);
    }),
  );
  if (!tell(unmetOf(tried))) return false;
  log.success("The helper is ready, and has read a test window.");
  return true;
}
