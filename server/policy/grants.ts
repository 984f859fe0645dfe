// Which apps one agent may use without asking.
import type { App } from "./apps.ts";
import { stopped, type Holds } from "./holds.ts";
import { plainName } from "./identity.ts";
import type { Terms } from "./settings.ts";

export class Grants {
  private readonly granted = new Map<string, { app: App; lookOnly: boolean }>();

  constructor(private readonly holds: Holds) {}

  get apps(): App[] {
    return [...this.granted.values()].map(({ app }) => app);
  }

  /** The agent was stopped, and asks before every app under every setting. */
  get wary(): boolean {
    return this.holds.has(stopped);
  }

  /** The settings alone let the agent in, so that not even an action asks. */
  isTrusted({ identity, id, name }: App, terms: Terms): boolean {
    // On the person's desktop, a program with no identity could be anything of theirs.
    if (this.wary || (identity === undefined && terms.desktop === "user")) return false;
    const names = [identity ?? id, id, name].map(plainName);
    return terms.approval === "allow-all" || terms.allowedApps.some((allowed) => names.includes(plainName(allowed)));
  }

  hasAccess(app: App, terms: Terms): boolean {
    const grant = this.granted.get(app.key);
    const covered = grant !== undefined && (terms.lookOnly || !grant.lookOnly);
    return !this.isDenied(app) && (covered || this.isTrusted(app, terms));
  }

  isDenied({ key }: App): boolean {
    return this.holds.has(key);
  }

  /** A card that promised reading only does not cover more when the setting changes. */
  allow(app: App, { lookOnly }: Terms): void {
    this.granted.set(app.key, { app, lookOnly });
  }

  deny({ key }: App): void {
    this.granted.delete(key);
    this.holds.add(key);
  }

  revoke(which: (app: App) => boolean): void {
    for (const app of this.apps.filter(which)) this.granted.delete(app.key);
  }

  stop(): void {
    this.granted.clear();
    this.holds.add(stopped);
  }
}
