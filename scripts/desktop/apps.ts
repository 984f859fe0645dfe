// How real apps are started on a throwaway desktop with no first-run dialog, and how their windows are known.
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import chromiumFlags from "./chromium-flags.json" with { type: "json" };
import type { Child, Desktop, Environment, ListedWindow } from "./desktop.ts";
import { until } from "./until.ts";

interface Recipe {
  command: string;
  title: RegExp;
  /** Prepares the app's profile, and gives the arguments that go first. */
  prepare?: (desktop: Desktop) => string[];
  env?: Environment;
}

const officeSettings = [
  ["Office.Common/Misc", "ShowTipOfTheDay", "false"],
  ["Office.Common/Misc", "FirstRun", "false"],
  ["Office.Common/Save/Document", "WarnAlienFormat", "false"],
  ["Office.Recovery/RecoveryInfo", "Enabled", "false"],
  ["Setup/Product", "ooSetupLastVersion", "99.9"],
  ["Setup/Product", "LastTimeGetInvolvedShown", "4000000000"],
  ["Setup/Product", "LastTimeDonateShown", "4000000000"],
] as const;

const office = (kind: string, title: RegExp): Recipe => ({
  command: "soffice",
  title,
  env: { SAL_USE_VCLPLUGIN: "gtk3" },
  prepare(desktop) {
    const items = officeSettings.map(
      ([path, name, value]) =>
        `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}"><value>${value}</value></prop></item>`,
    );
    desktop.write(
      ".config/libreoffice/4/user/registrymodifications.xcu",
      `<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">${items.join("")}</oor:items>`,
    );
    return ["--norestore", "--nologo", "--nolockcheck", kind];
  },
});

const firefoxSettings = {
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "datareporting.policy.dataSubmissionEnabled": false,
  "termsofuse.bypassNotification": true,
  "toolkit.telemetry.reportingpolicy.firstRun": false,
  "security.sandbox.warn_unprivileged_namespaces": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
};

const profile = (desktop: Desktop) => mkdtempSync(join(desktop.home, "profile-"));

const recipes = {
  mousepad: { command: "mousepad", title: /Mousepad$/, prepare: () => ["--disable-server"] },
  featherpad: { command: "featherpad", title: /./, prepare: () => ["--standalone"] },
  "gnome-text-editor": { command: "gnome-text-editor", title: /./, prepare: () => ["--standalone"] },
  "gnome-calculator": { command: "gnome-calculator", title: /^Calculator$/ },
  galculator: { command: "galculator", title: /^galculator$/ },
  "gtk3-widget-factory": { command: "gtk3-widget-factory", title: /factory/i },
  "gtk4-widget-factory": { command: "gtk4-widget-factory", title: /factory/i },
  geany: { command: "geany", title: /Geany/, prepare: () => ["--new-instance", "--no-session"] },
  speedcrunch: { command: "speedcrunch", title: /SpeedCrunch/ },
  "gnome-clocks": { command: "gnome-clocks", title: /Clocks/ },
  xterm: { command: "xterm", title: /./ },
  keepassxc: {
    command: "keepassxc",
    title: /KeePassXC/,
    prepare(desktop) {
      desktop.write(
        ".config/keepassxc/keepassxc.ini",
        "[General]\nSingleInstance=false\nUpdateCheckMessageShown=true\n[GUI]\nCheckForUpdates=false\n",
      );
      return [];
    },
  },
  thunar: {
    command: "thunar",
    title: /./,
    prepare(desktop) {
      // Its icon view tells accessibility no file names.
      const view = '<property name="last-view" type="string" value="ThunarDetailsView"/>';
      desktop.write(
        ".config/xfce4/xfconf/xfce-perchannel-xml/thunar.xml",
        `<channel name="thunar" version="1.0">${view}</channel>`,
      );
      return [];
    },
  },
  writer: office("--writer", /LibreOffice Writer$/),
  calc: office("--calc", /LibreOffice Calc$/),
  chromium: {
    command: "chromium",
    title: / - Chromium$/,
    prepare: (desktop) => [
      ...chromiumFlags,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      `--user-data-dir=${profile(desktop)}`,
    ],
  },
  firefox: {
    command: "firefox-esr",
    title: /Mozilla Firefox$/,
    // Firefox decides at its start whether to be accessible, which can be before any helper runs.
    env: { GNOME_ACCESSIBILITY: "1" },
    prepare(desktop) {
      const folder = profile(desktop);
      const lines = Object.entries(firefoxSettings).map(
        ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
      );
      writeFileSync(join(folder, "user.js"), lines.join(""));
      return ["--no-remote", "--profile", folder];
    },
  },
} satisfies Record<string, Recipe>;

export type AppName = keyof typeof recipes;

export interface App {
  /** The process that owns the window, which a launcher script is not. */
  pid: number;
  /** What a tool takes as its `app`. */
  app: string;
  window: number;
  title: string;
  close(): Promise<void>;
}

export interface LaunchOptions {
  env?: Environment;
  /** The title to wait for, such as that of a page that has to load. */
  title?: string | RegExp;
}

/** For an app that something else will start. Gives the arguments that go first. */
export function prepareProfile(desktop: Desktop, name: AppName): string[] {
  const recipe: Recipe = recipes[name];
  return recipe.prepare?.(desktop) ?? [];
}

/** Starts an app, and waits for its new window. */
export async function launch(desktop: Desktop, name: AppName, args: string[] = [], options: LaunchOptions = {}) {
  const recipe: Recipe = recipes[name];
  const before = await desktop.windows();
  const child = desktop.spawn(recipe.command, [...prepareProfile(desktop, name), ...args], {
    ...recipe.env,
    ...options.env,
  });
  child.stdout.resume();
  await once(child, "spawn");
  return runningApp(desktop, child, await desktop.window(options.title ?? recipe.title, before));
}

export function runningApp(desktop: Desktop, child: Child, { id, pid, title }: ListedWindow): App {
  return {
    pid,
    app: `pid:${String(pid)}`,
    window: id,
    title,
    async close() {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await until(`${title} to close`, async () => (await desktop.windows()).every((window) => window.id !== id));
    },
  };
}
