// Choosing a menu item by its path.
import { Failure, hasCode, tolerate } from "../../errors.ts";
import type { Detail } from "../../helper/shapes.ts";
import { has, walk, type Node } from "../../view/outline.ts";
import { fitLines, plainLabel, quote } from "../../view/text.ts";
import type { Effect } from "../action.ts";
import type { Hand } from "../hand.ts";
import { theOne } from "../target.ts";
import { eventually } from "../verify.ts";
import { open, press } from "./press.ts";

const closingMs = 1000;

const isItem = ({ element, name }: Node): boolean =>
  name !== "" && element.role.startsWith("menu") && element.role !== "menubar";

/** The items right under a node, through the menu that some toolkits put in between. */
function itemsOf(parent: Node): Node[] {
  return parent.children.flatMap((child) => {
    const between = child.element.role === "menu" && plainLabel(child.name) === plainLabel(parent.name);
    return isItem(child) && !between ? child : itemsOf({ ...child, name: parent.name });
  });
}

const opensMenu = (element: Detail): boolean =>
  element.role === "menu" ||
  has(element, "collapsed") ||
  has(element, "expanded") ||
  element.actions.includes("showmenu");

const isMenuButton = ({ element, name }: Node): boolean =>
  element.role === "button" && (has(element, "collapsed") || has(element, "expanded") || /menu/i.test(name));

function named(items: Node[], label: string): Node[] {
  const exact = items.filter(({ name }) => name.trim() === label.trim());
  return exact.length > 0 ? exact : items.filter(({ name }) => plainLabel(name) === plainLabel(label));
}

function missing(label: string, items: Node[]): Failure {
  const lines = fitLines(
    items.map(({ name }) => quote(name, 100)),
    3000,
    "use find",
  );
  const next =
    items.length > 0
      ? "These are there; click the menu if it fills only as it opens."
      : "Call get_app_state: the menu may be behind a button.";
  return new Failure("element_not_found", `There is no menu item ${quote(label, 100)}`, { next, lines });
}

export async function selectMenu(hand: Hand, path: string[]): Promise<Effect> {
  const { sight } = hand;
  // On macOS, the items of an app that does not believe itself active read as disabled.
  if (process.platform === "darwin") await hand.send([{ do: "attend" }], { preparing: true });
  const { roots } = await sight.tree();
  const shown = [...walk(roots)];
  const [first = "", ...rest] = path;
  const bars = shown.filter(({ element }) => element.role === "menubar").flatMap(itemsOf);
  // A path can also start in a menu that is open, or at the button that opens one.
  const starts = [bars, shown.filter(isItem), shown.filter((node) => rest.length > 0 && isMenuButton(node))];
  const found = starts.map((items) => named(items, first)).find(({ length }) => length > 0);
  if (!found) throw missing(first, [...new Set([...bars, ...shown.filter(isItem)])]);
  const top = theOne(sight, found, { name: first });
  return (
    (await pressInClosedMenu(hand, top, rest)) ??
    openStepByStep(hand, top, rest, bars.includes(top) || isMenuButton(top))
  );
}

/** The quick way, which shows no menu. Nothing, if the app builds or updates its menus only as they open. */
async function pressInClosedMenu(hand: Hand, top: Node, path: string[]): Promise<Effect | undefined> {
  const { sight } = hand;
  let item = top;
  for (const label of path) {
    const [parent] = (await sight.tree({ root: item.element.handle, reach: "all", depth: 2 })).roots;
    const items = parent ? itemsOf(parent) : [];
    const [next, twin] = named(items, label);
    if (!next && items.length > 0) throw missing(label, items);
    if (!next || twin || has(next.element, "disabled")) return undefined;
    item = next;
  }
  const element = await sight.inspect(item.element.handle);
  return element.actions.includes("press") && item.children.length === 0 ? press(hand, element) : undefined;
}

/** A browser can be idle and silent for a while before it tells that the menu has closed, and what came of that. */
async function choose(hand: Hand, item: Detail): Promise<Effect> {
  const effect = await press(hand, item);
  if (item.role !== "menuitem" || opensMenu(item)) return effect;
  await eventually(hand.sight, closingMs, async () => {
    const gone = tolerate("element_not_found", "window_not_found", "action_timeout", "accessibility_error");
    return !(await hand.sight.inspect(item.handle, 0).catch(gone))?.bounds;
  });
  return effect;
}

async function openStepByStep(hand: Hand, top: Node, path: string[], topOpens: boolean): Promise<Effect> {
  const { sight } = hand;
  const itemsShown = async (): Promise<Node[]> => [...walk((await sight.tree()).roots)].filter(isItem);
  const atFirst = new Set((await itemsShown()).map(({ element }) => element.handle));
  const showsMore = async (): Promise<boolean> =>
    (await itemsShown()).some(({ element }) => !atFirst.has(element.handle));
  let item = top;
  let opened = 0;
  try {
    for (const label of path) {
      let items = itemsOf(item);
      if (items.length === 0) {
        const element = await sight.inspect(item.element.handle);
        // Pressing a command on the way would run it.
        if (!opensMenu(element) && !(item === top && topOpens)) throw missing(label, []);
        items = await open(hand, element, itemsShown);
        opened++;
      }
      const found = named(items, label);
      if (found.length === 0) throw missing(label, items);
      item = theOne(sight, found, { name: label });
    }
    return await choose(hand, await sight.inspect(item.element.handle));
  } catch (thrown) {
    if (!hasCode(thrown, "element_not_found", "element_ambiguous", "element_not_clickable")) throw thrown;
    // A menu left open would hold the pointer and the keyboard.
    for (; opened > 0 && (await showsMore()); opened--) await hand.send([{ do: "key", key: "Escape", modifiers: [] }]);
    hand.endMidway();
    throw thrown;
  }
}
