// The integers by which one agent knows elements.
import type { Element, Role, Window } from "../helper/shapes.ts";
import type { Node } from "./outline.ts";

/** What an id stood for when the agent last saw it. */
export interface Known {
  id: number;
  /** A system gives the id of a closed window to the next program that starts. */
  window: Pick<Window, "id" | "pid">;
  handle: string;
  role: Role;
  name: string;
  anchor?: { handle: string; name: string };
}

const remembered = 50_000;

export class ElementIds {
  private readonly byId = new Map<number, Known>();
  private readonly byHandle = new Map<string, Known>();

  constructor(private readonly nextId: () => number) {}

  get(id: number): Known | undefined {
    return this.byId.get(id);
  }

  /** The same id for as long as the element lives and holds the same row. */
  of({ element, anchor }: Node, { id, pid }: Known["window"]): number {
    const window = { id, pid };
    const { handle, role, name = "" } = element;
    const known = this.byHandle.get(handle);
    const recycled = known?.anchor && anchor && known.anchor.name !== anchor.name;
    const row = anchor && { handle: anchor.handle, name: anchor.name ?? "" };
    if (known?.role === role && !recycled) {
      known.window = window;
      known.anchor = row ?? known.anchor;
      return known.id;
    }
    if (known) this.forget(known);
    const fresh = { id: this.nextId(), window, handle, role, name, anchor: row };
    this.byId.set(fresh.id, fresh);
    this.byHandle.set(handle, fresh);
    if (this.byId.size > remembered) this.forgetOldest();
    return fresh.id;
  }

  /** The agent has seen it under this name, so that is the name it may act on. */
  shown(id: number, { name = "" }: Element): void {
    const known = this.byId.get(id);
    if (!known) return;
    known.name = name;
    this.byId.delete(id);
    this.byId.set(id, known);
  }

  clear(): void {
    this.byId.clear();
    this.byHandle.clear();
  }

  private forgetOldest(): void {
    for (const known of this.byId.values()) {
      if (this.byId.size <= remembered * 0.9) return;
      this.forget(known);
    }
  }

  private forget({ id, handle }: Known): void {
    this.byId.delete(id);
    this.byHandle.delete(handle);
  }
}
