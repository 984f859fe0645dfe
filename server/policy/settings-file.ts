// The settings file on disk. It is read afresh for every question, so no answer is ever stale.
import { existsSync, realpathSync, watch, type FSWatcher } from "node:fs";
import { dirname } from "node:path";
import { Failure, messageOf } from "../errors.ts";
import { readIfThere } from "../files.ts";
import { allowing, parseSettings, withChanges, type Change } from "./settings-text.ts";
import { termsFor, type Provider, type Settings, type Terms } from "./settings.ts";

/** An editor may empty the file before it writes it. */
const writingMs = 25;
const utf8 = new TextDecoder("utf-8", { fatal: true });

export class SettingsFile {
  private last: { text: string; settings: Settings } | undefined;
  private terms: { settings: Settings; provider: Provider; terms: Terms | undefined } | undefined;

  constructor(readonly path: string) {}

  read(): Settings {
    const text = this.text();
    if (this.last?.text !== text) this.last = { text, settings: parseSettings(text, this.path) };
    return this.last.settings;
  }

  /** The terms on which this provider works, or why it does not. They are the same object until an edit. */
  standing(provider: Provider): Terms | Failure {
    try {
      const settings = this.read();
      if (this.terms?.settings !== settings || this.terms.provider !== provider) {
        this.terms = { settings, provider, terms: termsFor(settings, provider) };
      }
      const { terms } = this.terms;
      if (terms?.desktop === "private" && process.platform !== "linux") {
        return new Failure("unsupported_capability", "A private desktop needs Linux", {
          next: `Ask the person to set "desktop" to "user" in ${this.path}.`,
        });
      }
      return (
        terms ??
        new Failure("computer_use_disabled", `halohand is off for ${provider}`, {
          next: `The person can turn it on with {"enabled": true, "providers": {"${provider}": true}} in ${this.path}.`,
        })
      );
    } catch (thrown) {
      return Failure.from(thrown);
    }
  }

  allowApp(provider: Provider, identity: string): Promise<void> {
    return this.change((settings) => allowing(settings, provider, identity));
  }

  /** Writes atomically, and only a result that is valid. */
  async change(changes: (settings: Settings) => Change[]): Promise<void> {
    const { writeFileSync } = await import("atomically");
    const text = this.text();
    const changed = withChanges(text, changes(parseSettings(text, this.path)));
    parseSettings(changed, this.path);
    if (changed !== text) writeFileSync(this.path, changed);
  }

  /** Calls back after anything that may have been an edit. Returns how to stop. */
  watch(edited: () => void): () => void {
    let watchers: FSWatcher[] = [];
    let timer: NodeJS.Timeout | undefined;
    const stop = (): void => {
      clearTimeout(timer);
      timer = undefined;
      for (const watcher of watchers) watcher.close();
    };
    const stirred = (): void => {
      timer ??= setTimeout(() => {
        arm();
        edited();
      }, writingMs);
    };
    // Editors replace the file, its folder may not be there yet, and it may be a link into a dotfiles checkout.
    const arm = (): void => {
      stop();
      const files = existsSync(this.path) ? [this.path, realpathSync(this.path)] : [this.path];
      const folders = new Set(files.map(nearestFolder));
      watchers = [...folders].map((folder) => watch(folder, { persistent: false }, stirred).on("error", stirred));
    };
    arm();
    return stop;
  }

  private text(): string {
    try {
      return utf8.decode(readIfThere(this.path));
    } catch (thrown) {
      throw new Failure("settings_invalid", `${this.path} cannot be read as UTF-8 text: ${messageOf(thrown)}`);
    }
  }
}

function nearestFolder(path: string): string {
  const folder = dirname(path);
  return existsSync(folder) || folder === path ? folder : nearestFolder(folder);
}
