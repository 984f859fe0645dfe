import { connectHelper } from "../../server/helper/connect.ts";
import { fixtureScript, Person, python, startFixture, testDesktop, until, type Toolkit } from "../rig/index.ts";
import type { Platform } from "./stage.ts";

export const platform: Platform = {
  toolkits: { gtk3: { table: true }, gtk4: { table: false }, qt5: { table: true }, web: { table: true } },

  async start() {
    const desktop = await testDesktop({ size: "1920x1000" });
    // The helper is prepared in the cache folder that this process's environment names.
    Object.assign(process.env, desktop.env);
    const clipboard = () => desktop.run("xclip", ["-selection", "clipboard", "-out"]);
    return {
      connect: () => connectHelper(desktop.env),
      form: (toolkit, options) => startFixture(desktop, toolkit as Toolkit, options),
      person: new Person(desktop),
      command: "ctrl",
      clipboard,
      async copy(text) {
        desktop.spawn("xclip", ["-selection", "clipboard", "-quiet"]).stdin.end(text);
        await until("the copy", async () => (await clipboard().catch(String)) === text);
      },
      suspend(pid) {
        process.kill(pid, "SIGSTOP");
        return () => process.kill(pid, "SIGCONT");
      },
      install(name) {
        const entry = `[Desktop Entry]\nType=Application\nName=${name}\nCategories=Utility;\n`;
        const command = `Exec=${python} -B "${fixtureScript("gtk3")}" --title ${name}\n`;
        desktop.write(`.local/share/applications/${name}.desktop`, entry + command);
        return desktop.env;
      },
    };
  },
};
