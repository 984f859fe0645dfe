// A desktop of one agent's own.
import { existsSync, lstatSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { Failure, messageOf } from "../errors.ts";
import { readIfThere, runtimeFolder } from "../files.ts";
import { HelperClient } from "../helper/client.ts";
import { connectHelper } from "../helper/connect.ts";
import { linux } from "../helper/linux.ts";
import { demandRequirements } from "../helper/prepare.ts";
import { furnish, inheritedFrom, shellPrefix } from "./environment.ts";
import { privateRequirements } from "./requirements.ts";
import { Session, type Child, type Variables } from "./session.ts";
import { privateScreen, spawnTied, startX11 } from "./x11.ts";

/** Where X11 has its sockets anyway. TMPDIR may be too long for one. */
const parent = "/tmp";
/** The search for the person's desktop (helper/linux-desktop.ts) knows a private one by this. */
const prefix = "halohand-private-";
const windowManager = ["openbox"];
/** Longer than a start can take. */
const startingMs = 120_000;

/** A file that holds its folder's path. The name alone could be that of a folder of the user's, or of a copy. */
const deedIn = (folder: string): string => join(folder, "deed");

const socketOf = (folder: string): string => join(runtimeFolder(), `${basename(folder).replace("halohand-", "")}.sock`);

/** A shell is never told the mark, so that nothing is ended but what the desktop itself has started. */
function sessionIn(folder: string): Session {
  const session = new Session(folder, `HALOHAND_SUPERVISED=${folder}`, existsSync(homedir()) ? homedir() : folder);
  session.alsoRemove(socketOf(folder));
  return session;
}

/** Clears up after desktops whose server and supervisor were killed together. A living one's bus takes a connection. */
async function removeAbandoned(): Promise<void> {
  for (const name of readdirSync(parent).filter((each) => each.startsWith(prefix))) {
    const folder = join(parent, name);
    const found = lstatSync(folder, { throwIfNoEntry: false });
    if (!found?.isDirectory() || found.uid !== process.getuid?.() || Date.now() - found.mtimeMs < startingMs) continue;
    if (readIfThere(deedIn(folder))?.toString() !== folder) continue;
    const bus = await HelperClient.open(join(folder, "run/bus"));
    if (bus) bus.close();
    else await sessionIn(folder).stop();
  }
}

/** Throws with the fix for all that is missing, the helper's packages included. */
const demandAll = (): Promise<void> =>
  demandRequirements({
    ...linux,
    requirements: async () => [...privateRequirements(), ...(await linux.requirements())],
  });

const endOf = (name: string, child: Child): Promise<string> =>
  new Promise((resolve) => {
    const tell = (): void => resolve(`${name} ended with ${String(child.signalCode ?? child.exitCode)}`);
    if ((child.signalCode ?? child.exitCode) === null) child.once("exit", tell);
    else tell();
  });

export class PrivateDesktop {
  /** Its helper's, beside every other helper of this user. */
  readonly socket: string;
  private readonly ending = new AbortController();

  private constructor(
    private readonly session: Session,
    /** What goes before a shell's command to start it there. */
    readonly shell: string,
    /** Settles with the cause when it has ended, for whatever reason. */
    readonly ended: Promise<string>,
  ) {
    this.socket = socketOf(session.folder);
    void ended.then(() => this.stop());
  }

  static async start(): Promise<PrivateDesktop> {
    if (privateRequirements().some(({ met }) => !met)) await demandAll();
    const session = sessionIn(mkdtempSync(join(parent, prefix)));
    try {
      const { folder, env } = session;
      writeFileSync(deedIn(folder), folder);
      const unshown = { ...inheritedFrom(process.env), HALOHAND_SUPERVISED: folder };
      Object.assign(env, unshown, furnish(folder, process.env), { HALOHAND_PRIVATE: "1" });
      const size = `${privateScreen.width}x${privateScreen.height}` as const;
      const { display, bus, manager } = await startX11(session, { size, windowManager });
      const shown = Object.fromEntries(Object.entries(env).filter(([name]) => !(name in unshown)));
      const ended = Promise.race([endOf("Xvfb", display), endOf("dbus-daemon", bus)]);
      const desktop = new PrivateDesktop(session, shellPrefix(shown), ended);
      // Neither is this desktop's concern if it fails.
      void Promise.allSettled([desktop.keepManaged(manager), removeAbandoned()]);
      return desktop;
    } catch (thrown) {
      await session.stop();
      await demandAll();
      const cause = [messageOf(thrown).trim(), ...session.log().trim().split("\n").slice(-3)].join(" ");
      throw new Failure("computer_use_unavailable", `The private desktop did not start: ${cause.trim()}`);
    }
  }

  /** All that an app there starts with. */
  get env(): Variables {
    return this.session.env;
  }

  connect(): Promise<HelperClient> {
    return connectHelper(this.env, { socket: this.socket, signal: this.ending.signal });
  }

  stop(): Promise<void> {
    this.ending.abort(new Failure("computer_use_unavailable", "The private desktop has ended"));
    return this.session.stop();
  }

  /** The apps outlive their window manager, and so does what they have not saved. */
  private async keepManaged(first: Child): Promise<void> {
    for (let manager = first, restarts = 0; restarts < 5; restarts++) {
      await endOf("openbox", manager);
      if (this.ending.signal.aborted) return;
      manager = spawnTied(this.session, windowManager);
      manager.stdout.resume();
    }
  }
}
