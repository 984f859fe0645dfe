// What one action knows of the element that its keys would reach.
import type { Primitive } from "../helper/primitives.ts";
import type { Detail, Element } from "../helper/shapes.ts";
import { has } from "../view/outline.ts";

export const isKeyStep = (step: Primitive): boolean => step.do === "key" || step.do === "type" || step.do === "paste";

/** The keys that can neither write into a field nor copy from it. */
export const leavesField = (step: Primitive): boolean =>
  step.do === "key" && /^(Tab|Enter|Escape|F\d|F1[0-2])$/.test(step.key);

export class KeyFocus {
  /** For as long as nothing has been sent since it was read. */
  private known: { element: Detail | undefined; untold?: boolean } | undefined;
  /** The element that the action has given the focus, until it sends something that can move the focus on. */
  private given: Detail | undefined;

  constructor(private readonly ask: () => Promise<Detail | undefined>) {}

  get lastRead(): Detail | undefined {
    return this.known?.element;
  }

  /** Nothing, if the app does not tell. */
  async read(): Promise<Detail | undefined> {
    this.known ??= { element: await this.ask() };
    return this.known.element;
  }

  /** The keys that follow are meant for this element, which the app has named as the focused one. */
  keepIn(element: Detail): Detail {
    this.given = element;
    return element;
  }

  /** For a field that was just clicked, in an app that does not tell its focus. */
  assume(element: Detail): Detail {
    this.known = { element, untold: true };
    return element;
  }

  /** Where these steps need it to be still: where the action put it, or else where it was found and checked. */
  neededBy(steps: Primitive[]): Detail | undefined {
    if (!steps[0] || !isKeyStep(steps[0]) || this.known?.untold) return undefined;
    const element = this.given ?? (steps.every(worksAnywhere) ? undefined : this.lastRead);
    // An open menu or list takes the keys, whatever the app then calls focused.
    return element && !/^(menu.*|option|listbox)$/.test(element.role) ? element : undefined;
  }

  /** Whether `needed` was only found with the focus, not given it, and another element has it by now. */
  async wasStale(needed: Detail | undefined): Promise<boolean> {
    if (!needed || this.given) return false;
    const now = await this.read();
    return now !== undefined && now.handle !== needed.handle;
  }

  noteSending(steps: Primitive[]): void {
    if (!this.known?.untold || !steps.every((step) => staysInField(step, this.lastRead))) this.known = undefined;
  }

  noteDelivery(steps: Primitive[]): void {
    const { given } = this;
    const stays = (step: Primitive): boolean =>
      given?.role === "slider" || (given?.role === "textbox" && staysInField(step, given));
    if (!steps.every(stays)) this.given = undefined;
  }
}

const worksAnywhere = (step: Primitive): boolean => step.do === "key" && step.key !== "Enter" && leavesField(step);

const staysInField = (step: Primitive, field: Element | undefined): boolean =>
  step.do === "selectText" ||
  (step.do === "type" && !(field && has(field, "multiline") ? /\t/ : /[\t\n]/).test(step.text));
