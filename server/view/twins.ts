// Many apps build a list from plain boxes, each with a label and the same controls, and reuse those boxes.
import type { Element } from "../helper/shapes.ts";
import type { Node } from "./outline.ts";

export const controls = /^(button|link|checkbox|switch|radio|textbox|combobox|spinbutton|slider)$/;
const boxes = /^(generic|group)$/;
const largestBox = 16;

const nameOf = ({ role, name }: Element): string | undefined =>
  name && controls.test(role) ? `${role} ${name}` : undefined;

/** Ties each control that shares its name with another to the text in its own box that tells them apart. */
export function anchorTwins(nodes: Node[]): void {
  const counts = new Map<string | undefined, number>();
  for (const name of nodes.map(({ element }) => nameOf(element))) counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const node of nodes) {
    const name = nameOf(node.element);
    if (name !== undefined && counts.get(name) !== 1) node.anchor ??= captionOf(node, nodes);
  }
}

function captionOf({ element }: Node, nodes: Node[]): Element | undefined {
  for (let box = nodes[element.parent ?? -1]; box; box = nodes[box.element.parent ?? -1]) {
    const inside = boxes.test(box.element.role) ? contentsOf(box) : undefined;
    if (!inside || inside.some((other) => other !== element && nameOf(other) === nameOf(element))) return undefined;
    const caption = inside.find(
      ({ role, name }) => name?.trim() && name !== element.name && /^(group|text|heading|paragraph)$/.test(role),
    );
    if (caption) return caption;
  }
  return undefined;
}

/** In document order. Nothing, for a box too large to be a row. */
function contentsOf(box: Node): Element[] | undefined {
  const found: Element[] = [];
  const add = ({ element, children }: Node): boolean => found.push(element) <= largestBox && children.every(add);
  return add(box) ? found : undefined;
}
