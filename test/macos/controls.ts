// The pretend form's controls that have a life of their own.
import type { Rect } from "../../server/helper/shapes.ts";
import type { Element, Surface } from "./app.ts";

export class Field {
  text = "";
  start = 0;
  end = 0;

  constructor(
    readonly element: Element,
    private readonly changed: () => void,
  ) {
    const secure = element.facts.AXSubrole === "AXSecureTextField";
    element.facts.AXValue = () => (element.facts.AXSubrole && secure ? "\uf79a".repeat(this.text.length) : this.text);
    element.facts.AXSelectedTextRange = () => ({ start: this.start, length: this.end - this.start });
    Object.assign(element.setters, {
      AXValue: (text: string) => this.set(text),
      AXSelectedText: (text: string) => this.insert(text),
      AXSelectedTextRange: ({ start, length }: any) => ([this.start, this.end] = [start, start + length]),
    });
  }

  set(text: string) {
    [this.start, this.end] = [0, this.text.length];
    this.insert(text);
  }

  insert(text: string) {
    this.text = this.text.slice(0, this.start) + text + this.text.slice(this.end);
    this.start = this.end = this.start + text.length;
    this.changed();
  }

  key(name: string, text: string) {
    if (name === "Left") this.end = this.start = Math.max(0, this.start - (this.start === this.end ? 1 : 0));
    else if (name === "End") this.start = this.end = this.text.length;
    else if (name === "Return" && this.element.facts.AXRole === "AXTextArea") this.insert("\n");
    else if (text) this.insert(text);
  }
}

export type Items = (string | [string, Items])[];

export class Menu {
  readonly element: Element;
  highlighted = 0;
  #surface?: Surface;

  constructor(
    owner: Element,
    readonly items: Items,
    readonly chosen: (name: string) => unknown,
  ) {
    this.element = owner.add({ AXRole: "AXMenu" });
    for (const [index, item] of items.entries()) {
      const AXTitle = typeof item === "string" ? item : item[0];
      const box = () => this.#surface && { x: 0, y: 22 * index, width: 160, height: 22 };
      const element = this.element.add({ AXRole: "AXMenuItem", AXTitle, AXEnabled: true }, box);
      if (typeof item === "string") element.actions.AXPress = () => this.choose(index);
      else new Menu(element, item[1], chosen);
    }
  }

  get isOpen() {
    return this.#surface !== undefined;
  }

  open({ x, y }: Rect) {
    const { mac, pid } = this.element.app;
    const frame = { x, y, width: 160, height: 22 * this.items.length };
    // It follows the real pointer alone, and takes any posted click as one outside it.
    this.element.surface = this.#surface = mac.open({ pid, layer: 101, frame, pointer: () => this.close() });
    return this;
  }

  /** Only the menu bar's menus exist while they are closed. */
  close() {
    if (!this.#surface) return;
    this.element.app.mac.close(this.#surface);
    this.#surface = undefined;
    this.element.remove();
  }

  choose(index: number) {
    this.close();
    return this.chosen(this.items[index] as string);
  }
}

export class Table {
  scroll = 0;
  selected?: string;
  readonly element: Element;

  constructor(window: Element, view: Rect, count: number) {
    const [rowHeight, height] = [20, 20 * (count + 1)];
    const pane = window.add({ AXRole: "AXScrollArea" }, view);
    const place = (index: number) => ({
      ...view,
      y: view.y + rowHeight * (index + 1) - this.scroll,
      height: rowHeight,
    });
    const table = pane.add({ AXRole: "AXTable", AXDescription: "Rows" }, () => ({ ...place(-1), height }));
    const rows = Array.from({ length: count }, (_, index) => {
      const name = `Row ${index + 1}`;
      const row = table.add({ AXRole: "AXRow", AXIndex: index, AXSelected: () => this.selected === name }, () =>
        place(index),
      );
      row.setters.AXSelected = () => (this.selected = name);
      for (const [column, AXValue] of [name, String(10 * (index + 1))].entries()) {
        const box = () => ({ ...place(index), x: view.x + 120 * column, width: 120 });
        row.add({ AXRole: "AXCell" }, box).add({ AXRole: "AXStaticText", AXValue }, box);
      }
      return row;
    });
    const header = table.add({ AXRole: "AXGroup" }, { ...view, height: rowHeight });
    const columns = ["Item", "Amount"].map((AXTitle) => {
      header.add({ AXRole: "AXButton", AXSubrole: "AXSortButton", AXTitle }, header.box);
      return table.add({ AXRole: "AXColumn" });
    });
    const inView = () => rows.slice(Math.floor(this.scroll / rowHeight), (this.scroll + view.height) / rowHeight - 1);
    Object.assign(table.facts, { AXRows: rows, AXVisibleRows: inView, AXColumns: columns, AXHeader: header });
    const bar = (pane.facts.AXVerticalScrollBar = pane.add({ AXRole: "AXScrollBar" }, view));
    bar.setters.AXValue = (share) => (this.scroll = Math.round(share * (height - view.height)));
    this.element = pane;
  }
}
