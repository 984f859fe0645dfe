import { connectHelper } from "../../server/helper/connect.ts";
import { fixtureScript, Person, python, startFixture, testDesktop, until } from "../rig/index.ts";
import type { Desktop, FixtureOptions, Toolkit } from "../rig/index.ts";
import type { Platform } from "./stage.ts";

/** What X11 and Wayland have in common. */
export function linuxStage(desktop: Desktop) {
  // The helper is prepared in the cache folder that this process's environment names.
  Object.assign(process.env, desktop.env);
  return {
    connect: () => connectHelper(desktop.env),
    form: (toolkit: string, options?: FixtureOptions) => startFixture(desktop, toolkit as Toolkit, options),
    command: "ctrl" as const,
    suspend(pid: number) {
      process.kill(pid, "SIGSTOP");
      return () => process.kill(pid, "SIGCONT");
    },
    install(name: string) {
      const entry = `[Desktop Entry]\nType=Application\nName=${name}\nCategories=Utility;\n`;
      const command = `Exec=${python} -B "${fixtureScript("gtk3")}" --title ${name}\n`;
      desktop.write(`.local/share/applications/${name}.desktop`, entry + command);
      return desktop.env;
    },
  };
}

export const platform: Platform = {
  toolkits: { gtk3: { table: true }, gtk4: { table: false }, qt5: { table: true }, web: { table: true } },

  async start() {
    const desktop = await testDesktop({ size: "1920x1000" });
    const clipboard = () => desktop.run("xclip", ["-selection", "clipboard", "-out"]);
    return {
      ...linuxStage(desktop),
      person: new Person(desktop),
      clipboard,
      async copy(text) {
        desktop.spawn("xclip", ["-selection", "clipboard", "-quiet"]).stdin.end(text);
        await until("the copy", async () => (await clipboard().catch(String)) === text);
      },
    };
  },
};
