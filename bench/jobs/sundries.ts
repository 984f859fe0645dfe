import { click, fill, key, menu, type, type Job } from "./job.ts";

const order = `<!doctype html><title>Order</title>
<form onsubmit="document.title = 'Sent ' + new URLSearchParams(new FormData(this)); return false">
<label>Name <input name=name></label> <label>Size <select name=size><option>Small<option>Large</select></label>
<label><input type=checkbox name=gift> Gift wrap</label> <button>Send</button></form>`;

export const sundries: Record<string, Job> = {
  "files-rename": {
    app: "Thunar",
    does: "Rename a file and make a folder",
    given(folder) {
      for (const name of ["scan1.txt", "scan2.txt"]) folder.write(name, name);
    },
    async work(model) {
      await model.open(".");
      await model.showing("Rename", model.steps(click("scan2.txt"), key("F2")));
      const naming = fill("Enter the new name", "lease.txt");
      await model.showing(
        "Create New Folder",
        model.steps(naming, click("Rename", "button"), menu("File", "Create Folder")),
      );
      await model.steps(fill("Enter the name", "Flat"), click("Create", "button"));
    },
    done: (folder) => folder.read("lease.txt") === "scan2.txt" && folder.has("scan1.txt") && folder.has("Flat"),
  },
  "calculator-tax": {
    app: "gnome-calculator",
    does: "Add tax to a price",
    async work(model) {
      await model.open();
      return /textbox.* = "([\d.]+)"/.exec(await model.steps(type("240*1.19"), key("Enter")))?.[1];
    },
    done: (_, answer) => answer === "285.6",
  },
  "browser-form": {
    app: "Chromium",
    does: "Fill in a form on a local page",
    given(folder) {
      folder.write("order.html", order);
    },
    async work(model) {
      await model.showing("Gift wrap", model.open("order.html"));
      await model.steps(fill("Name", "Sample"), fill("Size", "Large"), fill("Gift wrap", "true"), click("Send"));
    },
    done: async ({ desktop }) =>
      (await desktop.windows()).some(({ title }) => title.startsWith("Sent name=Sample&size=Large&gift=on")),
  },
};
