// The windows that are read, with synthetic content of any size.
import { dirname } from "node:path";
import { launch, type App, type AppName } from "../scripts/desktop/apps.ts";
import type { Desktop } from "../scripts/desktop/desktop.ts";

export interface Subject {
  label: string;
  /** `scale` multiplies its rows, files or text. */
  open: (desktop: Desktop, scale: number) => Promise<App>;
  /** What is plainly on screen. A read that lacks any of it is wrong. */
  shows: (string | RegExp)[];
  scales?: true;
  untuned?: true;
}

const numbers = (count: number) => Array.from({ length: count }, (_, index) => String(index + 1).padStart(5, "0"));
const prose = (lines: number) =>
  numbers(lines)
    .map((n) => `Line ${n} of a plain document about nothing much.\n`)
    .join("");

// An app that is ended leaves a lock or a draft, which would greet the next one with a dialog.
let opened = 0;
const fresh = (desktop: Desktop, name: string, content: string) => desktop.write(`bench-${++opened}/${name}`, content);

const editor = (label: string, app: AppName, control: string, lines = 20): Subject => ({
  label,
  open: (desktop, scale) =>
    launch(desktop, app, [fresh(desktop, "notes.txt", prose(lines * scale))], { title: /notes\.txt/ }),
  shows: [control, "Line 000"],
  scales: true,
});

const browser = (label: string, app: AppName): Subject => ({
  label: `${label}, 500-row table`,
  open(desktop, scale) {
    const rows = numbers(500 * scale).map(
      (n) => `<tr><td>Item ${n}<td>${n}.50<td><a href="#${n}">Open</a><td><button>Edit</button>`,
    );
    const page = `<!doctype html><title>Stock</title><table><tr><th>Item<th>Price<th>Link<th>Action${rows.join("")}</table>`;
    return launch(desktop, app, [fresh(desktop, "stock.html", page)], { title: /^Stock/ });
  },
  shows: ["Reload", "Item 00001", "Item 00020"],
  scales: true,
});

const plain = (label: string, app: AppName, ...shows: string[]): Subject => ({
  label,
  open: (desktop) => launch(desktop, app),
  shows,
});

/** A flat OpenDocument sheet, which Calc opens and saves with no question. */
export function sheet(desktop: Desktop, rows: string[][]): string {
  const space = (name: string) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`;
  const cell = (text: string) =>
    `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
  const body = rows.map((row) => `<table:table-row>${row.map(cell).join("")}</table:table-row>`).join("");
  return fresh(
    desktop,
    "sheet.fods",
    `<?xml version="1.0"?><office:document ${["office", "table", "text"].map(space).join(" ")} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet><table:table table:name="Sheet1">${body}</table:table></office:spreadsheet></office:body></office:document>`,
  );
}

export const subjects: Record<string, Subject> = {
  mousepad: editor("Mousepad", "mousepad", "Search"),
  gtk3: plain("GTK 3 widget factory", "gtk3-widget-factory", "Page 2", "checkbutton", "togglebutton"),
  gtk4: plain("GTK 4 widget factory", "gtk4-widget-factory", "checkbutton", "togglebutton"),
  featherpad: editor("FeatherPad", "featherpad", "Options"),
  calc: {
    label: "LibreOffice Calc",
    open(desktop, scale) {
      const rows = numbers(200 * scale).map((n) => ["a", "b", "c", "d", "e"].map((column) => column + n));
      return launch(desktop, "calc", [sheet(desktop, rows)], { title: /^sheet/ });
    },
    shows: ["Format", "a00001", "e00020"],
    scales: true,
  },
  chromium: browser("Chromium", "chromium"),
  thunar: {
    label: "Thunar, 2,000 files in list view",
    open(desktop, scale) {
      const folder = dirname(fresh(desktop, "files/file-00001.txt", ""));
      for (const n of numbers(2000 * scale)) desktop.write(`bench-${opened}/files/file-${n}.txt`, "");
      return launch(desktop, "thunar", [folder], { title: /^files/ });
    },
    // Thunar opens a large folder scrolled to whichever file it met first.
    shows: ["View", /(file-\d{5}\.txt.*?){8}/s],
    scales: true,
  },
  writer: editor("LibreOffice Writer", "writer", "Format", 200),
  firefox: browser("Firefox", "firefox"),
  "text-editor": {
    ...editor("GNOME Text Editor", "gnome-text-editor", "Open"),
    open(desktop, scale) {
      // It would reopen the documents of its last run.
      const path = fresh(desktop, "notes.txt", prose(20 * scale));
      return launch(desktop, "gnome-text-editor", [path], {
        title: /notes\.txt/,
        env: { XDG_DATA_HOME: dirname(path) },
      });
    },
  },
  geany: { ...plain("Geany", "geany", "Project", "Symbols"), untuned: true },
  speedcrunch: { ...plain("SpeedCrunch", "speedcrunch", "Session", "Settings"), untuned: true },
  clocks: { ...plain("GNOME Clocks", "gnome-clocks", "World", "Stopwatch"), untuned: true },
};
