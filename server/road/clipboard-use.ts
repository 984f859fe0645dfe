// Whether steps would make the app copy or paste, which it must then do on the agent's own clipboard.
import { Failure } from "../errors.ts";
import type { Primitive } from "../helper/primitives.ts";
import type { Element, Point } from "../helper/shapes.ts";
import { clipboardUseOfChord, clipboardUseOfName, type ClipboardUse } from "../policy/shortcuts.ts";
import { has, walk } from "../view/outline.ts";
import type { Sight } from "./sight.ts";

const useOfControl = (element: Element | undefined): ClipboardUse | undefined =>
  element && /^(button|menuitem)$/.test(element.role) ? clipboardUseOfName(element.name ?? "") : undefined;

const activates = (step: Primitive): boolean => step.do === "key" && /^(Enter|Space)$/.test(step.key);

const mayBeMnemonic = (step: Primitive): boolean =>
  step.do === "type" ||
  (step.do === "key" && /^.$/u.test(step.key) && !step.modifiers.some((held) => held === "ctrl" || held === "meta"));

function plainUseOf(step: Primitive, on: Element | undefined, focused: Element | undefined): ClipboardUse | undefined {
  if (step.do === "key") return activates(step) ? useOfControl(focused) : clipboardUseOfChord(step, process.platform);
  if (step.do === "action") return clipboardUseOfName(step.action) ?? useOfControl(on);
  // On X11 the middle button pastes whatever the person last selected.
  if (step.do === "click") return step.button === "middle" && process.platform === "linux" ? "paste" : useOfControl(on);
  return undefined;
}

/** `on` is the element that the steps are aimed at, and `focused` the one that their keys reach. */
export async function clipboardUseOf(
  sight: Sight,
  steps: Primitive[],
  on: Element | undefined,
  focused: Element | undefined,
): Promise<ClipboardUse | undefined> {
  const plain = steps.map((step) => plainUseOf(step, on, focused)).find(Boolean);
  const pixel = on ? undefined : steps.find((step) => step.do === "click");
  if (plain || !(pixel || steps.some((step) => activates(step) || mayBeMnemonic(step)))) return plain;

  const shown = [...walk((await sight.tree()).roots)].map(({ element }) => element);
  if (pixel) return useOfControl(await controlAt(sight, shown.filter(useOfControl), pixel.at));
  const items = shown.filter(({ role }) => role.startsWith("menuitem"));
  if (!items.some(useOfControl)) return undefined;
  const highlighted = items.findLast(
    (item) => (has(item, "focused") || has(item, "selected")) && !has(item, "expanded"),
  );
  if (highlighted && steps.every(activates)) return useOfControl(highlighted);
  throw new Failure("action_not_supported", "A menu with Copy or Paste is open, and that key could choose either", {
    next: "Choose the item with select_menu or click, or close the menu with Escape.",
  });
}

async function controlAt(sight: Sight, controls: Element[], { x, y }: Point): Promise<Element | undefined> {
  const details = await Promise.all(controls.map(({ handle }) => sight.inspect(handle)));
  return details.findLast(
    ({ bounds: box }) => box && x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height,
  );
}
