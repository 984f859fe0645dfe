// Replacing a control's value, and reading it back.
import { Failure, hasCode } from "../../errors.ts";
import type { Detail } from "../../helper/shapes.ts";
import { limits } from "../../limits.ts";
import { bestOf, fits, matches } from "../../view/match.ts";
import { has, isSheetCell, walk, type Node } from "../../view/outline.ts";
import { fitLines, quote } from "../../view/text.ts";
import type { Effect } from "../action.ts";
import { refusePassword, type Hand } from "../hand.ts";
import { theOne } from "../target.ts";
import { contentOf, demand, eventually, isOn, isSwitch, readBackMs } from "../verify.ts";
import { presses, shortcut } from "./caret.ts";
import { focus } from "./focus.ts";
import { open, press, refuseIfDisabled } from "./press.ts";
import { fillCells } from "./sheet.ts";
import { edits, put, refuseIfUnwritable } from "./write.ts";

export async function setValue(hand: Hand, element: Detail, value: string): Promise<Effect> {
  if (has(element, "password")) throw refusePassword();
  refuseIfDisabled(element, "value_not_settable");
  if (isSheetCell(element)) return fillCells(hand, element, value);
  if (isSwitch(element) || element.actions.includes("toggle") || isOn(element)) return setSwitch(hand, element, value);
  if (element.role === "combobox" || element.role === "listbox") return choose(hand, element, value);
  if (element.range && /^(slider|spinbutton|scrollbar)$/.test(element.role)) return setNumber(hand, element, value);
  return setText(hand, element, value);
}

async function readBack(
  hand: Hand,
  { handle }: Detail,
  value: string,
  same?: (actual: string) => boolean,
): Promise<Effect> {
  await demand(hand.sight, () => contentOf(hand.sight, handle), { value, match: "equals" }, same);
  return { verified: true };
}

async function setSwitch(hand: Hand, element: Detail, value: string): Promise<Effect> {
  const on = /^(true|on|yes|checked|1)$/i.test(value.trim());
  if (!on && !/^(false|off|no|unchecked|0)$/i.test(value.trim())) {
    throw new Failure("invalid_argument", `A ${element.role} takes "true" or "false"`);
  }
  if (!on && isOn(element) && element.role.endsWith("radio")) {
    throw new Failure("value_not_settable", "A radio button cannot be turned off", {
      next: "Turn another one of its group on.",
    });
  }
  let now = element;
  // A box of three states may have to pass through the third.
  for (let presses = has(now, "mixed") ? 2 : 1; presses > 0 && (isOn(now) !== on || has(now, "mixed")); presses--) {
    await press(hand, now);
    now = await hand.sight.inspect(element.handle);
  }
  await demand(hand.sight, async () => String(isOn(await hand.sight.inspect(element.handle))), {
    value: String(on),
    match: "equals",
  });
  return { verified: true };
}

async function setNumber(hand: Hand, element: Detail, value: string): Promise<Effect> {
  const number = value.trim() === "" ? NaN : Number(value);
  if (!Number.isFinite(number)) {
    if (has(element, "editable")) {
      // A time or a word can be what the field takes, but the app reads it only later, and may throw it away.
      await setText(hand, element, value);
      return { note: "That is no number, and the app may not take it: press Tab, and see what the field holds then." };
    }
    throw new Failure("invalid_argument", `A ${element.role} takes a number, such as "2.5"`);
  }
  const { min, max } = element.range ?? { min: 0, max: 0 };
  if (min < max && (number < min || number > max)) {
    throw new Failure("invalid_argument", `This ${element.role} goes from ${String(min)} to ${String(max)}`);
  }
  const near = (actual: string): boolean => Math.abs(Number(actual) - number) <= 1e-6 * Math.max(1, Math.abs(number));
  // Chromium ignores a number for a field that is empty.
  const blank = has(element, "editable") && !element.value && !element.abilities.includes("setText");
  if (element.abilities.includes("setNumber") && !(blank && element.role === "spinbutton")) {
    await hand.send([{ do: "setNumber", handle: element.handle, value: number }], { on: element });
  } else if (element.role === "spinbutton") {
    await replaceByKeys(hand, element, value);
  } else {
    await stepTo(hand, element, number);
  }
  return readBack(hand, element, value, near);
}

/** For a slider that takes only keys: measures one step, and presses the arrow that often. */
async function stepTo(hand: Hand, element: Detail, wanted: number): Promise<void> {
  const current = async (): Promise<number> => Number((await hand.sight.inspect(element.handle)).value);
  const arrows = (up: boolean, count: number): Promise<void> => hand.send(presses(up ? "Right" : "Left", count));
  const start = await current();
  if (start === wanted) return;
  await focus(hand, element);
  await arrows(wanted > start, 1);
  await eventually(hand.sight, 500, async () => (await current()) !== start);
  const now = await current();
  const steps = Math.round((wanted - now) / Math.abs(now - start));
  if (steps !== 0 && Math.abs(steps) <= 2000) await arrows(steps > 0, Math.abs(steps));
}

async function setText(hand: Hand, element: Detail, value: string): Promise<Effect> {
  refuseIfUnwritable(element);
  if (element.abilities.includes("setText")) {
    if (!(await edits(hand, element, "setText", value))) await replaceByKeys(hand, element, value);
  } else if (has(element, "editable")) {
    await replaceByKeys(hand, element, value);
  } else {
    throw new Failure("value_not_settable", `This ${element.role} has no value that can be set`);
  }
  if (element.role === "paragraph" && value.includes("\n")) return { verified: await readsOn(hand, element, value) };
  if (value.length <= limits.lineCharacters && (await hand.leftIn(element))?.value === value) return { verified: true };
  return readBack(hand, element, value);
}

/** A line feed starts another paragraph, so the value is spread over this one and the next, if they are in view. */
function readsOn({ sight }: Hand, { handle }: Detail, value: string): Promise<boolean> {
  const lines = value.split("\n");
  return eventually(sight, readBackMs, async () => {
    const paragraphs = [...walk((await sight.tree()).roots)].filter(({ element }) => element.role === "paragraph");
    const first = paragraphs.findIndex(({ element }) => element.handle === handle);
    return first >= 0 && lines.every((line, index) => paragraphs[first + index]?.name === line);
  });
}

async function replaceByKeys(hand: Hand, element: Detail, value: string): Promise<void> {
  const field = await focus(hand, element);
  await hand.send([shortcut("a")], { preparing: true });
  if (value === "") return hand.send([{ do: "key", key: "Backspace", modifiers: [] }]);
  // As keys, a line feed would submit the form and a tab would leave the field.
  return put(hand, field, value, /[\n\t]/.test(value) ? "paste" : "any");
}

const isOption = ({ element, name }: Node): boolean =>
  name !== "" && /^(option|menuitem.*|listitem|row|cell|treeitem)$/.test(element.role);

async function choose(hand: Hand, box: Detail, value: string): Promise<Effect> {
  const { sight } = hand;
  const look = async (): Promise<Node[]> => [...walk((await sight.tree({ root: box.handle, reach: "all" })).roots)];
  const inside = await look();
  const field = has(box, "editable")
    ? box
    : inside.find(({ element }) => has(element, "editable") && element.role === "textbox")?.element;
  const listed = inside.filter(isOption);
  const exact = pick(listed, value, fits.label);
  if (field && exact.length === 0) return setText(hand, await sight.inspect(field.handle), value);

  const known = listed.length > 0 ? optionAmong(hand, listed, value) : undefined;
  if (known && box.value === known.name) return { verified: true };
  let option = known && (await sight.inspect(known.element.handle));
  let name = known?.name ?? value;
  if (option?.abilities.includes("select")) {
    refuseIfDisabled(option, "value_not_settable");
    await hand.send([{ do: "select", handle: option.handle }], { on: option });
  } else if (option && box.role === "listbox") {
    if (!isAlone(inside, option)) await press(hand, option);
  } else {
    const opened = await openAndFind(hand, box, value);
    option = await sight.inspect(opened.element.handle);
    name = opened.name;
    await press(hand, { ...option, abilities: option.abilities.filter((ability) => ability !== "select") });
  }
  if (box.role === "combobox") return readBack(hand, box, name);
  return { verified: await eventually(sight, 150, async () => isAlone(await look(), option)) };
}

/** Whether it is the one option that is selected. */
function isAlone(nodes: Node[], { handle }: Detail): boolean {
  const selected = nodes.filter((node) => isOption(node) && has(node.element, "selected"));
  return selected.length === 1 && selected[0]?.element.handle === handle;
}

function pick(options: Node[], name: string, loosest: number): Node[] {
  const alone = options.map((option) => ({ ...option, children: [] }));
  return bestOf(matches(alone, { name }).filter(({ fit }) => fit <= loosest)).map(({ node }) => node);
}

function optionAmong({ sight }: Hand, options: Node[], value: string): Node {
  const found = pick(options, value, fits.partial);
  if (found.length > 0) return theOne(sight, found, { name: value, role: "option" });
  throw new Failure("value_not_settable", `There is no option ${quote(value, 100)}`, {
    next: "Use one of these.",
    lines: fitLines(
      options.map(({ name }) => quote(name, 100)),
      3000,
      "call get_app_state with the element",
    ),
  });
}

/** Some boxes have no options until they are open. */
async function openAndFind(hand: Hand, box: Detail, value: string): Promise<Node> {
  const { sight } = hand;
  const options = async (): Promise<Node[]> =>
    [...walk((await sight.tree({ reach: "reachable" })).roots)].filter(isOption);
  const fresh = await open(hand, box, options);
  try {
    return optionAmong(hand, fresh, value);
  } catch (thrown) {
    if (hasCode(thrown, "value_not_settable", "element_ambiguous")) {
      await hand.send([{ do: "key", key: "Escape", modifiers: [] }]);
    }
    throw thrown;
  }
}
