// Starting an installed app, under the same gates as using a running one.
import { Failure } from "../errors.ts";
import type { InstalledApp } from "../helper/shapes.ts";
import { appOf, findApp, usableWindows, type App, type Scene } from "../policy/apps.ts";
import { refuseIfOwnFile } from "../policy/blocklist.ts";
import { namesOf, plainName } from "../policy/identity.ts";
import { quote } from "../view/text.ts";
import type { Acted } from "./action.ts";
import { awaitArrival } from "./arrival.ts";
import type { Call } from "./call.ts";
import { approveAction, asksEachAction } from "./consent.ts";
import { isOpenTo, pass, takeControl } from "./gates.ts";

export interface Launch {
  app: string;
  file: string | undefined;
  background: boolean;
}

/** A client's own variables and keys are not for the apps that its agent opens. */
const privateVariable = /^(HALOHAND_|CLAUDE|CODEX_|ANTHROPIC_|OPENAI_|GEMINI_)|(API_?KEY|TOKEN|SECRET|PASSWORD)(_|$)/i;

function environment(): Record<string, string> {
  const kept = Object.entries(process.env).flatMap(([name, value]) =>
    value === undefined || privateVariable.test(name) ? [] : [[name, value] as const],
  );
  return Object.fromEntries(kept);
}

export async function launch(call: Call, { app: wanted, file, background }: Launch): Promise<Acted> {
  if (file !== undefined) refuseIfOwnFile(file);
  call.foreground ||= !background;
  const { entry, app } = await findInstalled(call, wanted);
  call.app ??= app;
  const isInstance = (other: App): boolean => other.key === app.key || sharesName(other, entry);

  let approved = false;
  let before: Scene;
  for (;;) {
    before = await call.survey();
    // A running instance is what will open the file, so it has to pass too.
    const running = before.apps.filter((other) => isInstance(other) && usableWindows(other).length > 0);
    if (!(await pass(call, [app, ...running]))) continue;
    if (!approved && asksEachAction(call, app)) {
      await approveAction(call, app, file === undefined ? `Start ${quote(app.name)}` : `Open ${quote(file)}`);
      approved = true;
      continue;
    }
    const [instance] = running;
    const window = instance && usableWindows(instance)[0];
    if (await takeControl(call, app, window && { scene: before, app: instance, window })) break;
  }
  await call.deliver(
    call.request("launch", (epoch) => ({
      epoch,
      entry: entry.entry,
      file,
      env: call.agent.desktops.appEnvironment(environment),
      background,
    })),
  );

  const place = await awaitArrival(call, before, isInstance, file);
  if (!place) {
    if (before.apps.some(isInstance)) return { route: "accessibility", note: "The running app was given the file." };
    throw new Failure("activation_failed", `${quote(app.name)} was started, but has shown no window`);
  }
  const shown = isOpenTo(call, place);
  if (shown) call.track(place);
  const note = `It runs as ${quote(place.app.id)}${shown ? "" : "; get_app_state asks for access to it"}.`;
  return { route: "accessibility", verified: true, note };
}

const sharesName = ({ programs }: App, { entry }: InstalledApp): boolean =>
  programs.some((program) => namesOf(program).includes(plainName(entry)));

async function findInstalled(call: Call, wanted: string): Promise<{ entry: InstalledApp; app: App }> {
  const { apps } = await call.request("installed", {});
  const candidates = apps.map((entry) => ({ entry, app: appOf(entry) }));
  const running = findApp((await call.survey()).apps, wanted);
  const name = plainName(wanted);
  const exact =
    candidates.find(({ entry }) => plainName(entry.entry) === name) ??
    candidates.find(({ entry }) => plainName(entry.name) === name) ??
    (running &&
      (candidates.find(({ entry }) => sharesName(running, entry)) ??
        candidates.find(({ app }) => app.key === running.key)));
  if (exact) return exact;

  // Of several entries for one program, the one with the fewest arguments starts it plainly.
  const plainest = new Map(
    candidates.toSorted((a, b) => b.entry.argv.length - a.entry.argv.length).map((each) => [each.app.key, each]),
  );
  const app = findApp(
    [...plainest.values()].map((each) => each.app),
    wanted,
  );
  const found = app && plainest.get(app.key);
  if (found) return found;
  const near = apps.filter((entry) => namesOf(entry).some((each) => each.includes(name))).slice(0, 10);
  throw new Failure("app_not_found", `No running or installed app is called ${quote(wanted, 100)}`, {
    next: near.length > 0 ? "Try one of these." : "Ask the person for its name, or to install it.",
    lines: near.map((entry) => quote(entry.name)),
  });
}
