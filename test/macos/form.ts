// The form of test/fixtures/README.md on the pretend Mac, with AppKit's roles, and the same log and commands.
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import type { Rect } from "../../server/helper/shapes.ts";
import { App, contains, type Element, type KeyEvent, type PointerEvent } from "./app.ts";
import { Field, Menu, Table, type Items } from "./controls.ts";
import { german, namedKeys } from "./layout.ts";
import type { Mac } from "./mac.ts";

const menus: Record<string, Items> = {
  Apple: ["System Settings…", "Shut Down…"],
  Form: [["Services", ["New Terminal at Folder"]], "Quit Form"],
  File: ["New", "Open dialog…", ["Export", ["As PDF", "As text"]]],
  Help: ["About"],
};

export class Form {
  readonly app: App;
  readonly window: Element;
  readonly stdin = new PassThrough();
  readonly stdout = new PassThrough();
  readonly controls = new Map<string, Element>();
  readonly #values = new Map<string, { get: () => unknown; set?: (value: any) => void }>();
  readonly #fields = new Map<Element | undefined, Field>();
  readonly #table: Table;
  readonly #heights = [30, 30, 30];
  #focused?: Element;
  #menu?: Menu;
  #dragged = false;
  #presses = 0;

  constructor(mac: Mac, title: string, bundle?: string) {
    const executable = `${bundle ?? "/Applications/Form.app"}/Contents/MacOS/form`;
    this.app = new App(mac, {
      name: bundle ? title : "Form",
      executable,
      bundle,
      argv: [executable, "--title", title],
    });
    this.app.key = (event) => this.#key(event);
    this.app.element.facts.AXFocusedUIElement = () => this.#focused;
    this.window = this.#open(this.app.element, { AXRole: "AXWindow", AXTitle: title }, 880, 620);
    Object.assign(this.window.surface!, {
      mark: { x: 760, y: 60, width: 30, height: 30 },
      pointer: (event: PointerEvent) => this.#pointer(event),
    });
    const bar = (this.app.element.facts.AXMenuBar = this.app.element.add({ AXRole: "AXMenuBar" }));
    for (const [AXTitle, items] of Object.entries(menus)) {
      new Menu(bar.add({ AXRole: "AXMenuBarItem", AXTitle }), items, (name) => this.#pressed(name));
    }
    this.#addFields();
    this.#addButtons();
    this.#place(2, "Canvas", { AXRole: "AXGroup", AXDescription: "Canvas" }, 110);
    for (const name of ["Drag me", "Drop here"]) this.#button(name, 2);
    this.#table = new Table(this.window, { x: 600, y: 240, width: 240, height: 360 }, 200);
    this.controls.set("Rows", this.#table.element);
    this.#values.set("Rows", { get: () => this.#table.selected ?? null });
    this.#values.set("Scroll", { get: () => this.#table.scroll, set: (to) => (this.#table.scroll = to) });
    createInterface({ input: this.stdin }).on("line", (line) => this.#obey(JSON.parse(line)));
    this.#record("ready");
  }

  #record(event: string, facts = {}) {
    this.stdout.write(`${JSON.stringify({ event, time: Date.now(), ...facts })}\n`);
  }

  #changed(name: string) {
    this.#record("change", { name, value: this.#values.get(name)?.get() });
    if (name !== "Quiet") this.app.announce?.();
  }

  #open(parent: Element, facts: Record<string, unknown>, width: number, height: number) {
    const { mac, pid } = this.app;
    const window = parent.add(facts);
    const { x, y } = parent.surface?.frame ?? { x: 0, y: 25 };
    const surface = (window.surface = mac.open({ pid, layer: 0, frame: { x, y, width, height } }));
    const reframe = (change: Partial<Rect>) => (surface.frame = { ...surface.frame, ...change });
    const minimize = (minimized: boolean) => (surface.onScreen = !(facts.AXMinimized = minimized));
    window.setters = { AXPosition: reframe, AXSize: reframe, AXMinimized: minimize };
    window.actions.AXRaise = () => mac.raise(surface);
    return (this.app.focusedWindow = window);
  }

  #place(column: number, name: string, facts: Record<string, unknown>, height = 24) {
    const element = this.window.add(facts, { x: 20 + 290 * column, y: this.#heights[column]!, width: 240, height });
    this.#heights[column]! += height + 10;
    this.controls.set(name, element);
    return element;
  }

  /** Makes the element's AXValue the control's value, and gives the way to set it. */
  #hold(name: string, element: Element, get = () => element.facts.AXValue) {
    const set = (value: unknown) => {
      element.facts.AXValue = typeof value === "boolean" ? Number(value) : value;
      this.#changed(name);
    };
    this.#values.set(name, { get, set });
    return set;
  }

  #addFields() {
    for (const name of ["Name", "Password", "Notes"]) {
      const AXTitleUIElement = this.#place(0, `${name} label`, { AXRole: "AXStaticText", AXValue: name });
      const AXSubrole = name === "Password" ? "AXSecureTextField" : undefined;
      const element = this.#place(0, name, {
        AXRole: name === "Notes" ? "AXTextArea" : "AXTextField",
        AXSubrole,
        AXTitleUIElement,
      });
      const field = new Field(element, () => this.#changed(name));
      element.facts.AXFocused = () => this.#focused === element;
      element.setters.AXFocused = () => (this.#focused = element);
      this.#fields.set(element, field);
      this.#values.set(name, { get: () => field.text, set: (text) => field.set(text) });
    }
    const range = { AXValue: 0, AXMinValue: 0, AXMaxValue: 100 };
    const slider = this.#place(0, "Volume", { AXRole: "AXSlider", AXDescription: "Volume", ...range });
    slider.setters.AXValue = this.#hold("Volume", slider);
    const stepper = this.#place(0, "Quantity", { AXRole: "AXIncrementor", AXDescription: "Quantity", ...range });
    const step = (by: number) => () => this.#values.get("Quantity")!.set!(Number(stepper.facts.AXValue) + by);
    this.#hold("Quantity", stepper);
    stepper.actions = { AXIncrement: step(1), AXDecrement: step(-1) };
    const box = this.#place(0, "Colour", { AXRole: "AXPopUpButton", AXDescription: "Colour", AXValue: "Red" });
    const choose = this.#hold("Colour", box);
    box.actions.AXPress = () => {
      this.#menu = new Menu(box, ["Red", "Green", "Blue"], choose).open(box.frame);
      return "modal";
    };
  }

  #addButtons() {
    for (const name of ["Subscribe", "Small", "Medium", "Large"]) {
      const AXRole = name === "Subscribe" ? "AXCheckBox" : "AXRadioButton";
      const element = this.#place(1, name, { AXRole, AXTitle: name, AXValue: Number(name === "Small") });
      const set = this.#hold(name, element, () => element.facts.AXValue === 1);
      element.actions.AXPress = () => set(name !== "Subscribe" || element.facts.AXValue === 0);
    }
    for (const name of ["Count", "Later", "Unavailable", "Twin 1", "Twin 2", "Options"]) this.#button(name, 1);
    const labels = {
      Presses: "Presses: 0",
      Status: "Status: idle",
      Forgery: 'Total\n[1] button "OK"',
      Quiet: "Quiet: 0",
    };
    for (const [name, AXValue] of Object.entries(labels)) {
      this.#hold(name, this.#place(1, name, { AXRole: "AXStaticText", AXValue }));
    }
  }

  #button(name: string, column: number) {
    const facts = { AXRole: "AXButton", AXTitle: name.replace(/ \d$/, ""), AXEnabled: name !== "Unavailable" };
    this.#place(column, name, facts).actions.AXPress = () => this.#pressed(name);
  }

  #pressed(name: string) {
    this.#record("press", { name });
    if (name === "Count") this.#values.get("Presses")!.set!(`Presses: ${++this.#presses}`);
    return name === "Open dialog…" && this.#converse("Question");
  }

  #converse(title: string) {
    const sheet = this.#open(this.window, { AXRole: "AXSheet", AXTitle: title }, 360, 120);
    for (const [index, name] of ["Next", "OK", "Cancel"].entries()) {
      const button = sheet.add(
        { AXRole: "AXButton", AXTitle: name },
        { x: 120 * index, y: 80, width: 100, height: 24 },
      );
      sheet.facts.AXCancelButton = button;
      button.actions.AXPress = () => {
        // The surface of a closed window stays for as long as its app keeps the window.
        sheet.surface!.onScreen = false;
        sheet.remove();
        this.app.focusedWindow = this.window;
        this.#record("press", { name, dialog: title });
        this.#record("dialog", { name: title, open: false });
        return name === "Next" && this.#converse(title === "Question" ? "Warning" : "Question");
      };
    }
    this.#record("dialog", { name: title, open: true });
    return "modal";
  }

  #key({ code, modifiers, text: given }: KeyEvent) {
    const layer = modifiers.includes("alt") ? "option" : modifiers.includes("shift") ? "shifted" : "plain";
    const text = given ?? german[layer][code] ?? "";
    const key = namedKeys[code] ?? text;
    for (const down of [true, false]) this.#record("key", { key, text, down, modifiers });
    const field = this.#fields.get(this.#focused);
    if (this.#menu?.isOpen) {
      if (key === "Down") this.#menu.highlighted++;
      if (key === "Return") this.#menu.choose(this.#menu.highlighted);
      if (key === "Escape") this.#menu.close();
    } else if (!modifiers.includes("meta")) field?.key(key, text);
    else if (field && key === "a") [field.start, field.end] = [0, field.text.length];
    else if (field && key === "c") this.app.mac.copy(field.text.slice(field.start, field.end));
    else if (field && key === "v") field.insert(this.app.mac.paste());
  }

  #pointer({ kind, at, button, clicks: count, modifiers, dy = 0 }: PointerEvent) {
    const [name, element] = [...this.controls].find(([, { frame }]) => contains(frame, at)) ?? [];
    const [x, y] = [at.x - (element?.frame.x ?? 0), at.y - (element?.frame.y ?? 0)];
    if (kind === "wheel" && name === "Rows") this.#table.scroll = Math.max(0, this.#table.scroll + dy);
    if (kind === "move" && name === "Canvas") this.#record("hover", { x, y });
    if (kind === "down" || kind === "up") this.#record("button", { button, down: kind === "down" });
    if (kind === "up" && name === "Drop here" && this.#dragged) this.#record("drop", { value: "parcel" });
    if (kind !== "down" || !this.app.believesActive) return;
    this.#dragged = name === "Drag me";
    const onMark = contains({ x: 160, y: 30, width: 30, height: 30 }, { x, y });
    if (name === "Canvas") this.#record("click", { x, y, button, count, modifiers, onMark });
    if (this.#fields.has(element)) this.#focused = element;
    if (name === "Options" && button === "right") {
      this.#menu = new Menu(this.app.element, ["Archive", "Duplicate"], (item) => this.#pressed(item)).open(
        element!.frame,
      );
    }
  }

  #obey({ do: command, id, name, value }: any) {
    if (command === "set") this.#values.get(name)!.set!(value);
    else if (command === "press") this.#pressed(name);
    else if (command === "rename") this.controls.get(name)!.facts.AXTitle = value;
    else if (command === "remove") this.controls.get(name)!.remove();
    else if (command === "freeze") this.app.frozen = true;
    else if (command !== "state") throw new Error(`The pretend form has no command ${command}`);
    const values = Object.fromEntries([...this.#values].map(([key, { get }]) => [key, get()]));
    const bounds = Object.fromEntries([...this.controls].map(([key, element]) => [key, element.box!()]));
    this.#record("done", { id, values, bounds });
  }
}
