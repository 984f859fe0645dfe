import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { python, type Desktop } from "../../scripts/desktop/desktop.ts";
import type { Model, Step } from "./model.ts";

/** The folder that a job starts with, and is judged by. */
export class Folder {
  readonly path: string;

  constructor(readonly desktop: Desktop) {
    this.path = join(desktop.home, "work");
  }

  write(name: string, content: string | Uint8Array): void {
    this.desktop.write(join("work", name), content);
  }

  has(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  /** Empty while there is no such file. */
  read(name: string): string {
    return this.has(name) ? readFileSync(join(this.path, name), "utf8") : "";
  }

  /** Runs Python there, with Pillow's `Image`. */
  async imaging(code: string): Promise<string> {
    const opening = "import os, sys; from PIL import Image; os.chdir(sys.argv[1])";
    return (await this.desktop.run(python, ["-c", `${opening}\n${code}`, this.path])).trim();
  }
}

export interface Job {
  app: string;
  does: string;
  /** The app refuses to run as root. */
  unprivileged?: true;
  given?(folder: Folder): unknown;
  /** Gives the answer, if the job is a question. `folder` is where the person has said that files go. */
  work(model: Model, folder: string): Promise<unknown>;
  done(folder: Folder, answer: unknown): boolean | Promise<boolean>;
}

export const click = (name: string, role?: string): Step => ["click", { name, role }];
export const fill = (name: string, value: string, role?: string): Step => ["set_value", { name, role, value }];
export const menu = (...path: string[]): Step => ["select_menu", { path }];
export const key = (key: string): Step => ["press_key", { key }];
export const type = (text: string): Step => ["type_text", { text }];
export const select = (text: string): Step => ["select_text", { text }];
export const save = key("Ctrl+S");
