// What the cases need of a platform. Nothing else in this folder but that platform's own file may know which it is.
import type { HelperClient } from "../../server/helper/client.ts";
import type { Fixture } from "../rig/fixture.ts";
import type { Person } from "../rig/person.ts";
import type { Limits } from "../wayland/compositor.ts";

export interface Stage {
  connect(): Promise<HelperClient>;
  form(toolkit: string, options?: { title?: string }): Promise<Fixture>;
  person: Omit<Person, "desktop" | "xdotool">;
  /** The modifier of Copy, Paste and Select All. */
  command: "ctrl" | "meta";
  copy(text: string): Promise<void>;
  clipboard(): Promise<string>;
  /** Stops a process, and gives the way to let it go on. */
  suspend(pid: number): (() => unknown) | Promise<() => unknown>;
  /** Installs a fixture as an app whose window has its name as the title, and gives the environment to launch it in. */
  install(name: string): Record<string, string> | Promise<Record<string, string>>;
  /** A process above the helper's client, where that client is not this process. */
  ancestor?: number;
}

export interface Platform {
  /** The fixtures, and what each toolkit's form lacks. The first serves the cases that concern no toolkit. */
  toolkits: Record<string, { table: boolean; rowsInViewAlone?: boolean }>;
  /** The system sends input to the window in front alone, so the cases that send some allow the foreground. */
  inputNeedsForeground?: boolean;
  /** What a Wayland compositor lacks. */
  limits?: Limits;
  /** A desktop that lasts for the test file. */
  start(): Promise<Stage>;
}

const name = process.env.HALOHAND_STAGE ?? process.platform;
export const platform: Platform = (await import(/* @vite-ignore */ `./${name}.ts`)).platform;
