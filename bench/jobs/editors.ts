// Kate is a Qt app, jEdit a Swing app whose text area tells accessibility nothing, and Mousepad a GTK 3 app.
import { click, fill, key, menu, save, select, type, type Folder, type Job } from "./job.ts";

const list = "apples: 3\npears: 5\nmore apples: 8\n";
const given = (folder: Folder) => {
  folder.write("list.txt", list);
};

export const editors: Record<string, Job> = {
  "kate-replace": {
    app: "Kate",
    does: "Replace a word everywhere",
    given,
    async work(model) {
      await model.open("list.txt");
      await model.showing("Replace All", model.menu("Edit", "Replace"));
      await model.steps(fill("Find:", "apples"), fill("Replace:", "plums"), click("Replace All"), save);
    },
    done: (folder) => folder.read("list.txt") === list.replaceAll("apples", "plums"),
  },
  "kate-copy": {
    app: "Kate",
    does: "Change a word and save under another name",
    given,
    async work(model) {
      await model.open("list.txt");
      await model.showing("File name", model.steps(select("pears"), type("quinces"), menu("File", "Save As")));
      await model.steps(fill("File name", "copy.txt"), click("Save"));
    },
    done: (folder) => folder.read("copy.txt") === list.replace("pears", "quinces") && folder.read("list.txt") === list,
  },
  "jedit-replace": {
    app: "jEdit",
    does: "Replace a word everywhere with one that has an emoji",
    given,
    async work(model) {
      await model.open("list.txt");
      await model.showing("Search And Replace", model.menu("Search", "Find..."));
      await model.steps(
        fill("Search for", "apples"),
        fill("Replace with", "Äpfel 🍎 (rot)"),
        click("Replace All"),
        click("Close"),
        menu("File", "Save"),
      );
    },
    done: (folder) => folder.read("list.txt") === list.replaceAll("apples", "Äpfel 🍎 (rot)"),
  },
  "jedit-append": {
    app: "jEdit",
    does: "Type a line at the end",
    given,
    async work(model) {
      await model.open("list.txt");
      await model.steps(key("Ctrl+End"), type("Figs (dried): 2\n"), save);
    },
    done: (folder) => folder.read("list.txt") === `${list}Figs (dried): 2\n`,
  },
  "mousepad-note": {
    app: "Mousepad",
    does: "Write a new note and name it",
    async work(model, folder) {
      await model.open();
      await model.showing("Save As", model.steps(type("Call the bank.\nBuy stamps.\n"), save));
      await model.steps(fill("Name", `${folder}/note.txt`, "textbox"), click("Save", "button"));
    },
    done: (folder) => folder.read("note.txt") === "Call the bank.\nBuy stamps.\n",
  },
};
