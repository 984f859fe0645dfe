// Git Gui is a Tk app, which has no tree. The points are where its screenshots show these things.
import { key, type, type Folder, type Job } from "./job.ts";

const git = ({ desktop, path }: Folder, ...args: string[]) => desktop.run("git", ["-C", path, ...args]);

/** It has no desktop entry, so the person has opened it. */
async function given(folder: Folder) {
  folder.write("notes.txt", "one\n");
  await git(folder, "init");
  await git(folder, "add", ".");
  await git(folder, "commit", "-m", "Start");
  folder.write("notes.txt", "one\ntwo\n");
  folder.desktop.spawn("git", ["-C", folder.path, "gui"]).stdout.resume();
  await folder.desktop.window(/^Git Gui \(/);
}

export const versions: Record<string, Job> = {
  "git-commit": {
    app: "git-gui",
    does: "Stage a change and commit it",
    given,
    async work(model) {
      await model.call("get_app_state");
      await model.steps(
        ["click", model.pixel(0.65, 0.75)],
        type("Add a second note"),
        ["click", model.pixel(0.295, 0.688)],
        ["click", model.pixel(0.295, 0.8)],
      );
    },
    done: async (folder) =>
      /^Add a second note\n+1\t0\tnotes.txt/.test(await git(folder, "show", "--format=%s", "--numstat")),
  },
  "git-branch": {
    app: "git-gui",
    does: "Start a branch",
    given,
    async work(model) {
      await model.call("press_key", { key: "Ctrl+N" });
      await model.steps(type("spring"), key("Enter"));
    },
    done: async (folder) => (await git(folder, "branch", "--show-current")) === "spring\n",
  },
};
