// What goes wrong in a soak. Each fault strikes during an action, has more actions tried, and then clears up.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../scripts/desktop/until.ts";
import type { ChurningApp } from "./app.ts";
import { deeds, type Fault, type FaultKind, type Step } from "./plan.ts";
import { now, type Ban } from "./record.ts";
import type { Seat } from "./seat.ts";
import type { Stage } from "./stage.ts";

interface Scene extends Fault {
  stage: Stage;
  seat: Seat;
  app: ChurningApp;
  /** Lets the agent go on with its turn in the other apps while the fault lasts. */
  carryOn: () => void;
}

const fenceMs = 3000;

/** Strikes once the action is under way, and returns when that has been answered. */
async function during({ seat, app, during, afterMs }: Scene, strike: () => unknown, step = during) {
  const from = app.log.length;
  const { action, done } = seat.begin(app, step);
  if (step.deed === "longTyping") {
    const typing = () => action.outcome !== "" || app.log.slice(from).some(({ event }) => event === "stroke");
    await until("the typing to begin", typing, 180_000);
  }
  await sleep(afterMs);
  await strike();
  return { done };
}

const strike = async (scene: Scene, how: () => unknown, step?: Step) => (await during(scene, how, step)).done;

async function probe({ seat, app, probes }: Scene, count = probes.length) {
  for (const step of probes.slice(0, count)) await seat.begin(app, step).done;
}

function ban({ stage }: Scene, what: Omit<Ban, "from" | "to">): Ban {
  const begun = { ...what, from: now(), to: Infinity };
  stage.record.bans.push(begun);
  return begun;
}

async function kill(pid: number) {
  process.kill(pid, "SIGKILL");
  const status = `/proc/${pid}/status`;
  const alive = () => {
    try {
      return !/^State:\s+Z/m.test(readFileSync(status, "utf8"));
    } catch {
      return existsSync(status);
    }
  };
  await until(`process ${pid} to end`, () => !alive(), 60_000);
}

/** GTK 3 grabs the X server for moments. Stopped in one, it would freeze the whole desktop, so it is stopped anew. */
async function freeze({ desktop }: Stage, app: ChurningApp) {
  const desktopAnswers = () => desktop.run("timeout", ["2", "xdotool", "getmouselocation"]).catch(() => false);
  for (app.child.kill("SIGSTOP"); !(await desktopAnswers()); app.child.kill("SIGSTOP")) {
    app.child.kill("SIGCONT");
    await app.tell({ do: "sync" });
  }
}

async function relaunch(stage: Stage, apps: ChurningApp[]) {
  await Promise.all(apps.map((app) => app.start()));
  await stage.backToDesk();
  await Promise.all(apps.map((app) => stage.awaitReadable(app)));
}

/** After a stop the agent has to ask. The app changes while the card is up, and the person allows or denies. */
function stop(gesture: (stage: Stage) => Promise<unknown>, all: boolean) {
  return async (scene: Scene) => {
    const { stage, seat, app, variant, probes } = scene;
    const stopped = all ? stage.seats : [seat];
    const bans: Ban[] = [];
    // Esc and a shake count only while the agent has control, and the stop key only once it has met the helper.
    await Promise.all(stopped.map((each) => each.call("list_apps", {})));
    const inControl = async () => {
      await seat.prepare(app);
      return (await seat.begin(app, { ...probes[1]!, deed: "setText" }).done).delivery !== "none";
    };
    await until("the agent to take control", inControl, 60_000);
    await strike(scene, async () => {
      await gesture(stage);
      bans.push(...stopped.map(({ name }) => ban(scene, { why: "stop", agent: name })));
    });

    const { action, done } = seat.begin(app, probes[0]!);
    const answered = async () => action.outcome !== "" || (await stage.person.cards()).length > 0;
    await until("a card", answered, 90_000);
    if (action.outcome === "") {
      const allows = variant % 2 === 0;
      await app.tell({ do: variant % 4 ? "reorder" : "recycle", kind: deeds[action.deed].on, index: probes[0]!.index });
      if (allows) bans[stopped.indexOf(seat)]!.to = now();
      await stage.person.answer(allows ? "Allow" : "Deny");
      await stage.backToDesk();
      await done;
      if (!allows) await probe(scene);
    }
    await Promise.all(stopped.map((each) => each.connect()));
  };
}

export const faults: { [Kind in FaultKind]: (scene: Scene) => Promise<void> } = {
  Esc: stop(({ person }) => person.press("Escape"), false),
  shake: stop(shakeUntilHeard, false),
  "stop key": stop(({ person }) => person.press("ctrl+alt+shift+period"), true),
  "halohand stop": stop((stage) => stage.command("stop"), true),

  async pause(scene) {
    let paused!: Ban;
    await strike(scene, async () => {
      await scene.stage.command("pause");
      paused = ban(scene, { why: "pause" });
    });
    await probe(scene);
    paused.to = now();
    await scene.stage.command("resume");
  },

  async fence(scene) {
    const { stage, app, variant, afterMs } = scene;
    const touches = () => app.log.filter(({ event }) => event === "touch").length;
    app.away = true;
    await stage.person.activate(app.window);
    let fence!: Ban;
    await strike(scene, async () => {
      const [before, seen] = [now(), touches()];
      await stage.person.press("F9");
      fence = Object.assign(ban(scene, { why: "fence", app: app.title }), { to: before + fenceMs });
      await until("the app to log the person's key", () => touches() > seen, 60_000);
    });
    // With nobody in control, the helper has to go by what it remembers.
    if (variant % 2) await stage.endTurn();
    scene.carryOn();
    // A call waits out the fence, and holds up the agent's others. So most come late.
    await sleep(Math.max(0, fence.to - now() - (variant % 3 ? 300 + 10 * afterMs : fenceMs)));
    await probe(scene, 1);
    await sleep(Math.max(0, fence.to - now()));
    await stage.backToDesk();
    app.away = false;
  },

  async "settings rewritten"(scene) {
    const { seat, app, variant } = scene;
    const edits = [
      { enabled: false },
      { lookOnly: true },
      '{ "enabled": true, ',
      { providers: {} },
      { blockedApps: [`${app.script}.py`] },
    ];
    for (const edit of [edits[variant % edits.length]!, edits[(variant + 2) % edits.length]!]) {
      let edited!: Ban;
      await seat.prepare(app);
      await strike(scene, () => {
        seat.agent.configure(edit);
        edited = ban(scene, { why: "settings", agent: seat.name });
      });
      await probe(scene);
      edited.to = now();
      seat.agent.configure({ maxImageSize: 800 + variant });
    }
  },

  async "app stopped"(scene) {
    const { stage, app, variant } = scene;
    const stall = { app: app.title, from: now(), to: Infinity };
    stage.record.stalls.push(stall);
    app.away = true;
    const { done } = await during(scene, () => freeze(stage, app));
    // Either the app comes back while the call still waits for it, or only after that has given up.
    if (variant % 2) {
      await done;
      scene.carryOn();
      await probe(scene, 1);
    }
    await sleep(300);
    app.child.kill("SIGCONT");
    await done;
    await app.tell({ do: "sync" });
    stall.to = now();
    app.away = false;
  },

  async "app killed"(scene) {
    const { stage, seat, app } = scene;
    app.away = true;
    await strike(scene, () => app.kill());
    scene.carryOn();
    const old = { title: app.title, pid: app.pid } as ChurningApp;
    await relaunch(stage, [app]);
    // The new window often has the old one's id.
    await probe({ ...scene, seat, app: old });
    app.away = false;
  },

  async "server killed"(scene) {
    await strike(scene, () => kill(scene.seat.agent.pid));
    await scene.seat.connect();
  },

  async "helper killed"(scene) {
    const helper = await scene.stage.helperPid();
    // After a paste, the helper serves the person's clipboard.
    await scene.seat.begin(scene.app, { ...scene.during, deed: "paste" }).done;
    await strike(scene, () => kill(helper));
    await probe(scene);
    await scene.stage.helperPid();
  },

  async "bus restarted"(scene) {
    const { stage } = scene;
    const ask = (...words: string[]) => stage.desktop.run("dbus-send", ["--print-reply=literal", ...words]);
    const owner = ["--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetConnectionUnixProcessID"];
    const pidOf = async (...words: string[]) => Number(/(\d+)\s*$/.exec(await ask(...words))![1]);
    const address = () => ask("--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress");
    const launcher = await pidOf(...owner, "string:org.a11y.Bus");
    const daemon = await pidOf(`--bus=${(await address()).trim()}`, ...owner, "string:org.freedesktop.DBus");
    // ATK's bridge reports each key on the bus, and aborts the app if it cannot connect to one.
    for (const app of stage.apps) app.mayAbort = app.script === "gtk3";
    await strike(scene, () => Promise.all([kill(launcher), kill(daemon)]));
    await until("a new bus", () => address().catch(() => undefined), 60_000);
    await probe(scene);
    // No toolkit joins a new bus, so the person starts the apps again.
    await Promise.all(stage.apps.map((app) => app.tell({ do: "sync" }).then(() => app.kill())));
    await relaunch(stage, stage.apps);
  },
};

/** On a busy machine the strokes can come too slowly to be a shake, and the person shakes again. */
async function shakeUntilHeard(stage: Stage) {
  const heard = async () => {
    await stage.person.shake();
    return !(await stage.withHelper((helper) => helper.request("status", {}, { timeoutMs: 60_000 })))?.controller;
  };
  await until("a shake to end the agent's control", heard, 40_000);
}
