// The conformance suite's stage, on the compositor that HALOHAND_COMPOSITOR names.
import { afterAll } from "vitest";
import type { HelperClient } from "../../server/helper/client.ts";
import { connectHelper } from "../../server/helper/connect.ts";
import { linuxStage } from "../conformance/linux.ts";
import type { Platform } from "../conformance/stage.ts";
import { until } from "../rig/index.ts";
import { chosen, type Setup } from "./compositor.ts";
import { WaylandDesktop } from "./desktop.ts";
import { Person } from "./person.ts";

export const { limits } = await chosen();

/** A desktop and its person, which last for the file or the `describe` block that awaits this. */
export async function waylandStage(setup?: Partial<Setup>) {
  const starting = WaylandDesktop.start(setup);
  let onlooker: HelperClient | undefined;
  afterAll(async () => {
    onlooker?.close();
    await (await starting).stop();
  });
  const desktop = await starting;
  const person = new Person(desktop, async () => {
    if (!onlooker || onlooker.closed) onlooker = await connectHelper(desktop.env);
    return (await onlooker.request("windows", {})).windows.filter(({ title }) => title === "halohand");
  });
  const own = desktop.session.clipboard;
  const clipboard = () => own?.paste() ?? desktop.run("wl-paste", ["--no-newline"]);
  async function copy(text: string) {
    if (own) await own.copy(text);
    else desktop.spawn("wl-copy", ["--foreground"]).stdin.end(text);
    await until("the copy", async () => (await clipboard().catch(String)) === text);
  }
  const shared = linuxStage(desktop);
  async function form(...args: Parameters<typeof shared.form>) {
    const started = await shared.form(...args);
    if (args[0] === "web") await started.tell({ do: "frame", ...(await desktop.bounds(started.window)) });
    return started;
  }
  return { ...shared, form, desktop, person, clipboard, copy };
}

export const platform: Platform = {
  toolkits: {
    gtk3: { table: true },
    gtk4: { table: false, rowsInViewAlone: true },
    qt6: { table: true },
    web: { table: true },
  },
  inputNeedsForeground: true,
  limits,
  start: waylandStage,
};
