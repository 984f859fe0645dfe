// Acting in one window that has passed the gates. The rules on keys, passwords and the clipboard are applied here,
// to the steps themselves, so that no tool can miss them.
import { Failure, tolerate } from "../errors.ts";
import type { Primitive } from "../helper/primitives.ts";
import type { Premise } from "../helper/protocol.ts";
import type { Detail, Element, Point } from "../helper/shapes.ts";
import { namesOwnFile, ownFile } from "../policy/blocklist.ts";
import { refuseIfLeaving, refuseIfLeavingClick, type ClipboardUse } from "../policy/shortcuts.ts";
import { has, walk } from "../view/outline.ts";
import { middleOf } from "../view/snapshots.ts";
import type { Call } from "./call.ts";
import { clipboardUseOf } from "./clipboard-use.ts";
import { scopeOf } from "./place.ts";
import { isSameField, premisesOf, withFocusIn } from "./premises.ts";
import type { Sight } from "./sight.ts";
import { lookAgain, type Target } from "./target.ts";
import { until } from "./waiting.ts";

export type Route = "accessibility" | "input" | "clipboard";

const settling = {
  /** After the action itself. */
  fully: { firstMs: 60, quietMs: 8, maxMs: 1500 },
  /** GTK shows a dialog's default button pressed for 250 ms before it acts, and is idle and silent meanwhile. */
  patiently: { firstMs: 350, quietMs: 8, maxMs: 1500 },
  /** After a change that is read back, which gives the app the rest of the quiet time. */
  readBack: { firstMs: 0, quietMs: 2, maxMs: 1500 },
  /** After a step that only prepares it. */
  briefly: { firstMs: 0, quietMs: 0, maxMs: 300 },
};

/** GTK's file dialog enables Save 150 ms after its name has changed, and drops an Enter that comes sooner. */
const checkingMs = 250;
/** A toolkit moves what has changed only with its next frame, and gives the old bounds until then. */
const frameMs = 18;

interface Sending {
  /** The element that the steps are aimed at, which the helper checks again. */
  on?: Element | Detail;
  /** What they rely on besides. */
  premises?: Premise[];
  settle?: keyof typeof settling;
  /** It changes no content, so it neither counts as a delivery nor names the route. */
  preparing?: boolean;
}

const inputSteps = new Set<Primitive["do"]>(["move", "click", "drag", "wheel", "key", "type"]);
const keySteps = new Set<Primitive["do"]>(["key", "type", "paste"]);

export const refusePassword = (): Failure => new Failure("password_field", "That is a password field");

export class Hand {
  route: Route = "accessibility";
  readonly sight: Sight;
  private readonly began = performance.now();
  /** The focused element, for as long as nothing has been sent since it was read. */
  private focus: { element: Detail | undefined; untold?: boolean } | undefined;
  /** The element that the action has given the focus, until what that prepared has been sent. */
  private keyed: Detail | undefined;

  constructor(
    private readonly call: Call,
    private readonly target: Target,
    private readonly foreground: boolean,
  ) {
    this.sight = target.sight;
  }

  get hasDelivered(): boolean {
    return this.call.delivery !== "none";
  }

  /** What was sent only led up to the action, which has not happened. */
  endMidway(): void {
    if (this.hasDelivered) this.call.delivery = "maybe";
  }

  async send(
    steps: Primitive[],
    { on, premises = [], preparing = false, settle = preparing ? "briefly" : "fully" }: Sending = {},
  ): Promise<void> {
    const [first] = steps;
    if (this.sight.window.kind === "dialog" && steps.length === 1) {
      if (first?.do === "type" && /^[^\n]+\n$/.test(first.text)) {
        await this.send([{ do: "type", text: first.text.slice(0, -1) }], { on });
        return this.send([{ do: "key", key: "Enter", modifiers: [] }]);
      }
      if (first?.do === "key" && first.key === "Enter") await this.notBefore(this.call.wroteAt + checkingMs);
    }
    const clipboard = await this.screen(steps, on);
    const aim = this.aimOf(steps, on);
    const keyed = this.keyedBy(steps);
    if (!this.focus?.untold || !steps.every((step) => staysInField(step, this.focus?.element))) this.focus = undefined;
    const patience = settling[this.answersDialog(steps, on) ? "patiently" : clipboard ? "fully" : settle];
    const asked = performance.now();
    const sending = this.call.request("act", (epoch) => ({
      ...scopeOf(this.sight.place),
      epoch,
      premises: withFocusIn(keyed, [...premisesOf(aim, pointerIn(steps)), ...premises]),
      steps,
      foreground: this.foreground,
      anyInput: this.call.wholeScreen,
      clipboard,
      point: pointerIn(steps) ?? (on && "bounds" in on && on.bounds ? middleOf(on.bounds) : undefined),
      settle: patience,
    }));
    if (preparing) {
      await sending.catch((thrown: unknown) => {
        throw Failure.from(thrown).with({ delivery: "none" });
      });
      return;
    }
    await this.call.deliver(sending);
    this.keyed = undefined;
    if (steps.some((step) => "text" in step)) this.call.wroteAt = performance.now();
    this.call.leftWorking = performance.now() - asked >= patience.maxMs && !steps.some((step) => step.do === "type");
    if (steps.some((step) => step.do === "paste")) this.route = "clipboard";
    else if (this.route !== "clipboard" && steps.some((step) => inputSteps.has(step.do))) this.route = "input";
  }

  /** The element once the app has laid out all that changed before this action, for a pointer to aim at. */
  async laidOut(element: Element): Promise<Detail> {
    await this.notBefore(this.began + frameMs);
    await this.send([], { preparing: true });
    return lookAgain(this.target, element);
  }

  /** The element that the agent's keys would reach, if the app tells. */
  async focused(): Promise<Detail | undefined> {
    if (this.focus) return this.focus.element;
    let element = await this.sight.focused();
    if (!element) {
      await this.send([{ do: "attend" }], { preparing: true });
      element = await this.sight.focused();
    }
    this.focus = { element };
    return element;
  }

  /** A text field as the action has left it, if the read that the diff needs anyway shows all of it. */
  async leftIn({ handle, role }: Element): Promise<Element | undefined> {
    if (role !== "textbox" || this.call.batch) return undefined;
    const tree = await this.sight.tree().catch(tolerate("action_timeout", "accessibility_error", "window_not_found"));
    if (!tree) return undefined;
    this.call.lastRead = { sight: this.sight, tree };
    const field = [...walk(tree.roots)].find(({ element }) => element.handle === handle)?.element;
    return field?.excerpt ? undefined : field;
  }

  /** The keys that follow are meant for this element, which the app has named as the focused one. */
  keepKeysIn(element: Detail): Detail {
    this.keyed = element;
    return element;
  }

  /** For a field that was just clicked, in an app that does not tell its focus. */
  takeAsFocused(element: Detail): Detail {
    this.focus = { element, untold: true };
    return element;
  }

  /** Until the action has begun, its target must stay as the agent named it, however often it was read on the way. */
  private aimOf(steps: Primitive[], on: Element | undefined): { element?: Element; row?: Element } {
    const { element, row } = this.target;
    const isTarget = on ? on.handle === element?.handle : steps.some((step) => keySteps.has(step.do));
    if (!isTarget || !element || this.hasDelivered) return { element: on };
    const now = on ?? this.focus?.element;
    return { element: now && isSameField(element, now) ? now : element, row };
  }

  /** Where the focus must still be: where the action put it, or else where it was found to be no password field. */
  private keyedBy(steps: Primitive[]): Detail | undefined {
    if (!steps[0] || !keySteps.has(steps[0].do) || this.focus?.untold) return undefined;
    return this.keyed ?? (steps.every(leavesField) ? undefined : this.focus?.element);
  }

  private async notBefore(time: number): Promise<void> {
    const early = time - performance.now();
    if (early > 0) await until(new Promise(() => undefined), early, this.call.signal);
  }

  private answersDialog(steps: Primitive[], on: Element | undefined): boolean {
    const last = steps.at(-1);
    const answers = last?.do === "key" ? last.key === "Enter" : last?.do === "action" && on?.role === "button";
    return answers && this.sight.window.kind === "dialog";
  }

  /** Refuses what must not be sent, and says whether the rest uses the clipboard. */
  private async screen(steps: Primitive[], on: Element | undefined): Promise<ClipboardUse | undefined> {
    for (const step of steps) {
      if (step.do === "key") refuseIfLeaving(step, process.platform);
      if (step.do === "click") refuseIfLeavingClick(step.modifiers, process.platform);
      // A file dialog would open it, or save over it.
      if ("text" in step && this.sight.window.kind === "dialog" && namesOwnFile(step.text)) throw ownFile();
    }
    const keys = steps.filter((step) => keySteps.has(step.do));
    const focused = keys.length > 0 ? await this.focused() : undefined;
    const use = await clipboardUseOf(this.sight, steps, on, focused);
    const writes = steps.some((step) => /^(setText|insertText|selectText)$/.test(step.do));
    if (on && has(on, "password") && (writes || use)) throw refusePassword();

    if (keys.length === 0) {
      const behind = use && (await this.sight.focused());
      if (behind && has(behind, "password")) throw refusePassword();
      return use;
    }
    if (!keys.every(leavesField)) {
      if (focused ? has(focused, "password") : await this.mayHoldPassword()) {
        throw focused
          ? refusePassword()
          : new Failure("focus_unverified", "The app does not tell which field has the focus", {
              next: "Name the field as the target.",
            });
      }
    }
    return use;
  }

  private async mayHoldPassword(): Promise<boolean> {
    const { roots, truncated } = await this.sight.tree({ reach: "reachable" });
    return truncated || [...walk(roots)].some(({ element }) => has(element, "password"));
  }
}

const staysInField = (step: Primitive, field: Element | undefined): boolean =>
  step.do === "selectText" ||
  (step.do === "type" && !(field && has(field, "multiline") ? /\t/ : /[\t\n]/).test(step.text));

/** The keys that can neither write into a field nor copy from it. */
const leavesField = (step: Primitive): boolean =>
  step.do === "key" && /^(Tab|Enter|Escape|F\d|F1[0-2])$/.test(step.key);

function pointerIn(steps: Primitive[]): Point | undefined {
  for (const step of steps) {
    if ("at" in step) return step.at;
    if ("to" in step) return "from" in step ? step.from : step.to;
  }
  return undefined;
}
