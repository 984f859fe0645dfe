// A home folder in which each app has been used before, and stays off the network.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { prepareProfile } from "../../scripts/desktop/apps.ts";
import type { Desktop } from "../../scripts/desktop/desktop.ts";

const thunderbirdSettings = {
  // Offline from the start, with an account whose server does not exist.
  "offline.startup_state": 3,
  "offline.autoDetect": false,
  "network.manage-offline-status": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "mail.accountmanager.accounts": "account1,account2",
  "mail.accountmanager.defaultaccount": "account1",
  "mail.accountmanager.localfoldersserver": "server2",
  "mail.account.account1.server": "server1",
  "mail.account.account1.identities": "id1",
  "mail.account.account2.server": "server2",
  "mail.server.server2.type": "none",
  "mail.server.server2.hostname": "Local Folders",
  "mail.server.server2.userName": "nobody",
  "mail.server.server1.type": "pop3",
  "mail.server.server1.hostname": "example.invalid",
  "mail.server.server1.name": "Post",
  "mail.server.server1.userName": "me",
  "mail.server.server1.login_at_startup": false,
  "mail.server.server1.check_new_mail": false,
  "mail.server.server1.directory-rel": "[ProfD]Post",
  "mail.identity.id1.useremail": "me@example.invalid",
  "mail.identity.id1.valid": true,
  "mail.identity.id1.compose_html": false,
  "mail.identity.id1.draft_folder": "mailbox://me@example.invalid/Drafts",
  "mail.provider.suppress_dialog_on_startup": true,
  "mail.shell.checkDefaultClient": false,
  "mail.spotlight.firstRunDone": true,
  "mail.rights.version": 99,
  "mail.inappnotifications.enabled": false,
  "mailnews.start_page.enabled": false,
  "mailnews.start_page_override.mstone": "ignore",
  "datareporting.policy.dataSubmissionEnabled": false,
  "app.donation.eoy.version.viewed": 99,
};

export const mailFolder = ".thunderbird/jobs/Post";

/** What an app that was killed leaves there would greet the next one with a dialog. The rest are slow to make anew. */
const sessions = [
  ".thunderbird",
  ".jedit",
  ".local/share/kate",
  ".config/katerc",
  ".config/Mousepad",
  ".local/share/Mousepad",
];

/** Hides the system's desktop entry behind one that adds these options. */
function startWith(desktop: Desktop, app: string, options: string[]): void {
  const entry = readFileSync(`/usr/share/applications/${app}.desktop`, "utf8");
  desktop.write(
    `.local/share/applications/${app}.desktop`,
    entry.replace(/^Exec=\S+/m, (command) => [command, ...options.map((option) => `"${option}"`)].join(" ")),
  );
}

export function settleIn(desktop: Desktop): void {
  for (const path of sessions) rmSync(join(desktop.home, path), { recursive: true, force: true });
  for (const app of ["writer", "thunar"] as const) prepareProfile(desktop, app);
  startWith(desktop, "chromium", prepareProfile(desktop, "chromium"));
  startWith(desktop, "thunderbird", ["--offline", "--profile", join(desktop.home, ".thunderbird/jobs")]);
  desktop.write(
    ".thunderbird/jobs/user.js",
    Object.entries(thunderbirdSettings)
      .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
      .join(""),
  );
  // Java does not go by HOME.
  desktop.env.JAVA_TOOL_OPTIONS = `-Duser.home=${desktop.home}`;
  desktop.write(".jedit/properties", "firstTime=false\ntip.show=false\n");
  desktop.write(".config/vlc/vlcrc", "[qt]\nqt-privacy-ask=0\n[core]\nmetadata-network-access=0\naout=dummy\n");
  desktop.write(
    ".config/inkscape/preferences.xml",
    '<inkscape><group id="options"><group id="boot" enabled="0"/></group></inkscape>',
  );
  desktop.write(".gitconfig", "[user]\nname = Sample\nemail = me@example.invalid\n");
}
