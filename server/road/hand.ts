// Acting in one window that has passed the gates. The rules on keys, passwords and the clipboard are applied here,
// to the steps themselves, so that no tool can miss them.
import { Failure, hasCode, tolerate } from "../errors.ts";
import type { Primitive } from "../helper/primitives.ts";
import type { Premise } from "../helper/protocol.ts";
import type { Detail, Element, Point } from "../helper/shapes.ts";
import { namesOwnFile, ownFile } from "../policy/blocklist.ts";
import { refuseIfLeaving, refuseIfLeavingClick, type ClipboardUse } from "../policy/shortcuts.ts";
import { has, walk } from "../view/outline.ts";
import { middleOf } from "../view/snapshots.ts";
import type { Call } from "./call.ts";
import { clipboardUseOf } from "./clipboard-use.ts";
import { isKeyStep, KeyFocus, leavesField } from "./key-focus.ts";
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

export const refusePassword = (): Failure => new Failure("password_field", "That is a password field");

export class Hand {
  route: Route = "accessibility";
  readonly sight: Sight;
  readonly focus = new KeyFocus(() => this.askFocus());
  private readonly began = performance.now();

  constructor(
    private readonly call: Call,
    readonly target: Target,
    private readonly foreground: boolean,
  ) {
    this.sight = target.sight;
  }

  /** For the other end of a drag, which has passed the same gates. */
  at(target: Target): Hand {
    return new Hand(this.call, target, this.foreground);
  }

  get hasDelivered(): boolean {
    return this.call.delivery !== "none";
  }

  /** What was sent only led up to the action, which has not happened. */
  endMidway(): void {
    if (this.hasDelivered) this.call.delivery = "maybe";
  }

  async send(steps: Primitive[], how: Sending = {}): Promise<void> {
    const { on, premises = [], preparing = false, settle = preparing ? "briefly" : "fully" } = how;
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
    const keyed = this.focus.neededBy(steps);
    this.focus.noteSending(steps);
    const patience = settling[this.answersDialog(steps, on) ? "patiently" : clipboard ? "fully" : settle];
    const asked = performance.now();
    const sending = this.call.request("act", (epoch) => ({
      ...scopeOf(this.sight.place),
      epoch,
      premises: withFocusIn(keyed, [...premisesOf(aim, pointerIn(steps)), ...premises]),
      steps,
      knownDialogs: this.sight.place.scene.windows.filter(({ modal }) => modal).map(({ id }) => id),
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
    // A browser tells late where an earlier key has moved the focus.
    const mayLag = this.call.deliveryInAll !== "none";
    try {
      await this.call.deliver(sending);
    } catch (thrown) {
      const unsent = Failure.from(thrown).particulars.delivery === "none";
      const refused = unsent && hasCode(thrown, "focus_unverified", "element_not_found");
      if (mayLag && refused && (await this.focus.wasStale(keyed))) return this.send(steps, how);
      throw thrown;
    }
    this.focus.noteDelivery(steps);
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

  /** A text field as the action has left it, if the read that the diff needs anyway shows all of it. */
  async leftIn({ handle, role }: Element): Promise<Element | undefined> {
    if (role !== "textbox" || this.call.batch) return undefined;
    const tree = await this.sight.tree().catch(tolerate("action_timeout", "accessibility_error", "window_not_found"));
    if (!tree) return undefined;
    this.call.lastRead = { sight: this.sight, tree };
    const field = [...walk(tree.roots)].find(({ element }) => element.handle === handle)?.element;
    return field?.excerpt || field?.partial ? undefined : field;
  }

  private async askFocus(): Promise<Detail | undefined> {
    const element = await this.sight.focused();
    if (element) return element;
    await this.send([{ do: "attend" }], { preparing: true });
    return this.sight.focused();
  }

  /** Until the action has begun, its target must stay as the agent named it, however often it was read on the way. */
  private aimOf(steps: Primitive[], on: Element | undefined): { element?: Element; row?: Element } {
    const { element, row } = this.target;
    const isTarget = on ? on.handle === element?.handle : steps.some(isKeyStep);
    if (!isTarget || !element || this.hasDelivered) return { element: on };
    const now = on ?? this.focus.lastRead;
    return { element: now && isSameField(element, now) ? now : element, row };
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
    const keys = steps.filter(isKeyStep);
    const focused = keys.length > 0 ? await this.focus.read() : undefined;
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

function pointerIn(steps: Primitive[]): Point | undefined {
  for (const step of steps) {
    if ("at" in step) return step.at;
    if ("to" in step) return "from" in step ? step.from : step.to;
  }
  return undefined;
}
