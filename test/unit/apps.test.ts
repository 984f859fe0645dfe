import { expect, test } from "vitest";
import { appOf, findApp, sceneOf } from "../../server/policy/apps.ts";
import { whyBlocked } from "../../server/policy/blocklist.ts";
import { Grants } from "../../server/policy/grants.ts";
import { memoryHolds } from "../../server/policy/holds.ts";
import { identityOf } from "../../server/policy/identity.ts";
import { frontWindow } from "../../server/policy/modality.ts";
import { defaultTerms } from "../../server/policy/settings.ts";

const program = (executable, more = {}) => ({
  pid: 1,
  start: "1",
  name: "App",
  executable,
  argv: [],
  aliases: [],
  categories: [],
  ...more,
});
const running = (executable, ...args) => program(executable, { argv: ["x", ...args], directory: "/home/u" });
const window = (id, pid, more = {}) => ({ id, pid, title: "", kind: "normal", state: "normal", ...more });
const scene = (processes, windows, ancestors = []) => sceneOf({ processes, windows, ancestors, now: 0 });
const open = { ...defaultTerms, approval: "allow-all", allowBrowsers: true, allowTerminals: true };

test.each([
  [running("/usr/bin/mousepad", "a.txt"), "/usr/bin/mousepad"],
  [running("/usr/bin/python3.11", "-B", "-X", "utf8", "tools/app.py", "a.txt"), "/home/u/tools/app.py"],
  [running("/usr/bin/python3", "-m", "idlelib"), "idlelib"],
  [running("/usr/bin/python3", "-c", "import app"), undefined],
  [running("/usr/bin/python3"), undefined],
  [running("/usr/lib/jvm/bin/java", "-Xmx1g", "-jar", "/opt/a.jar"), "/opt/a.jar"],
  [running("/usr/lib/jvm/bin/java", "-cp", "lib", "org.example.Main"), "org.example.Main"],
  [running("/usr/lib/electron31/electron", "/usr/lib/notes/app.asar"), "/usr/lib/notes/app.asar"],
  [program("/tmp/.mount_Krita1aB2c3/usr/bin/krita"), "/tmp/.mount_Krita/usr/bin/krita"],
  [program("/app/bin/gedit", { packageId: "org.gnome.gedit" }), "org.gnome.gedit"],
  [running("C:\\Windows\\powershell.exe", "-COMMAND", "C:\\a.ps1"), undefined],
  [running("C:\\Windows\\rundll32.exe", "shell32.dll,Control_RunDLL"), undefined],
  [program(undefined), undefined],
])("identity %#", (given, identity) => {
  expect(identityOf(given)).toBe(identity);
});

test.each([
  program("/usr/bin/keepassxc"),
  program("/home/u/notes", { aliases: ["notes", "KeePassXC"] }),
  running("/usr/bin/mono", "/usr/lib/keepass2/KeePass.exe"),
  running("/usr/bin/python3", "/usr/bin/secrets"),
  program("C:\\Program Files\\1Password\\app\\8\\1Password.exe"),
  program("C:\\Windows\\System32\\consent.exe"),
  program("C:\\Windows\\System32\\CredentialUIBroker.exe"),
  ...[
    "bitwarden",
    "seahorse",
    "kwalletmanager5",
    "pinentry-gtk-2",
    "gnome-control-center",
    "systemsettings",
    "lxpolkit",
  ].map((name) => program(`/usr/bin/${name}`)),
  ...[
    "com.agilebits.onepassword7",
    "com.dashlane.Dashlane",
    "com.lastpass.LastPass",
    "com.nordsec.nordpass",
    "me.proton.pass.electron",
    "in.sinew.Enpass-Desktop",
    "com.sibersystems.RoboFormMac",
    "com.keepersecurity.passwordmanager",
    "com.apple.keychainaccess",
    "com.apple.Passwords",
    "com.apple.systempreferences",
    "com.apple.SecurityAgent",
    "com.apple.loginwindow",
    "com.apple.ScreenContinuity",
    "com.apple.iphonesimulator",
    "com.anthropic.claudefordesktop",
    "com.openai.codex",
    "windows.immersivecontrolpanel_cw5n1h2txyewy",
    "Microsoft.SecHealthUI_8wekyb3d8bbwe",
  ].map((packageId) => program("/x", { packageId })),
  program("/usr/bin/python3", { own: true }),
])("is blocked under every setting: $executable $packageId", (given) => {
  const app = appOf(given);
  expect(whyBlocked(app, { ...open, allowedApps: [app.id] })).toBeDefined();
});

test.each([
  [program("/usr/lib/firefox-esr/firefox-esr"), "allowBrowsers"],
  [program("/x", { packageId: "com.google.Chrome" }), "allowBrowsers"],
  [program("/x", { packageId: "com.apple.Safari" }), "allowBrowsers"],
  [program("/opt/new", { categories: ["WebBrowser"] }), "allowBrowsers"],
  [program("/usr/libexec/gnome-terminal-server"), "allowTerminals"],
  [program("/x", { packageId: "com.googlecode.iterm2" }), "allowTerminals"],
  [program("C:\\x\\WindowsTerminal.exe"), "allowTerminals"],
])("is blocked until its key allows it: $executable $packageId", (given, key) => {
  expect(whyBlocked(appOf(given), { ...open, [key]: false })).toContain(key);
  expect(whyBlocked(appOf(given), open)).toBeUndefined();
});

test.each([
  program("/usr/bin/mousepad", { argv: ["mousepad", "keepass-notes.txt"] }),
  program("/home/keepass/bin/gimp"),
  program("/usr/lib/slack/slack"),
  program("/usr/lib/thunderbird/thunderbird"),
  program("/usr/lib/libreoffice/program/soffice.bin"),
  running("/usr/lib/electron31/electron", "/usr/lib/obsidian/app.asar"),
  program("/x", { packageId: "com.apple.TextEdit" }),
])("is not blocked: $executable", (given) => {
  expect(whyBlocked(appOf(given), defaultTerms)).toBeUndefined();
});

test.each(["GIMP", "gimp-2.10", "/usr/bin/gimp-2.10", "org.gimp.GIMP"])("blockedApps takes %s", (name) => {
  const app = appOf(program("/usr/bin/gimp-2.10", { name: "Gimp", aliases: ["org.gimp.GIMP"] }));
  expect(whyBlocked(app, { ...open, blockedApps: [name] })).toBe("in blockedApps");
});

test("an agent's host is blocked, but not what started it or what it started", () => {
  const processes = ["files", "editor", "viewer"].map((name, index) => program(`/bin/${name}`, { pid: index + 1 }));
  const { apps } = scene(processes, [window(1, 1), window(2, 2), window(3, 3)], [[90, 2, 1]]);
  expect(apps.map((app) => whyBlocked(app, open))).toEqual([undefined, "the host of an agent", undefined]);
});

test("a portal's dialog is its app's front window, and a password prompt is not", () => {
  const processes = ["editor", "xdg-desktop-portal-gtk", "pinentry"].map((name, index) =>
    program(`/bin/${name}`, { pid: index + 1 }),
  );
  const dialog = { owner: 10, modal: true, kind: "dialog" };
  const editor = findApp(
    scene(processes, [window(30, 3, dialog), window(10, 1), window(20, 2, dialog)]).apps,
    "EDITOR",
  );
  expect(editor.windows.map(({ id }) => id)).toEqual([10, 20]);
  expect(frontWindow(editor).id).toBe(20);
});

test("a GIMP plug-in's dialog is GIMP's", () => {
  const processes = [program("/usr/bin/gimp"), program("/usr/lib/gimp/2.0/plug-ins/file-jpeg/file-jpeg", { pid: 2 })];
  const { apps } = scene(processes, [window(20, 2, { owner: 10, kind: "dialog" }), window(10, 1)]);
  expect(frontWindow(findApp(apps, "gimp")).id).toBe(20);
});

test("a name that fits two programs is ambiguous, and a pid is not", () => {
  const { apps } = scene([program("/a/notes"), program("/b/notes", { pid: 2 })], [window(1, 1), window(2, 2)]);
  expect(() => findApp(apps, "notes")).toThrow(expect.objectContaining({ code: "app_ambiguous" }));
  expect(findApp(apps, "pid:2").identity).toBe("/b/notes");
});

test("a Deny holds five minutes, a stop for good, and an app with no identity always asks", () => {
  let now = 0;
  const grants = new Grants(memoryHolds(() => now));
  const app = appOf(program("/bin/a"));
  expect(grants.hasAccess(appOf(program(undefined)), open)).toBe(false);
  grants.deny(app);
  now = 299_999;
  expect(grants.hasAccess(app, open)).toBe(false);
  now = 300_000;
  expect(grants.hasAccess(app, open)).toBe(true);
  grants.stop();
  now = 1e12;
  expect(grants.hasAccess(app, { ...open, allowedApps: ["a"] })).toBe(false);
  grants.allow(app, open);
  expect(grants.hasAccess(appOf(program("/bin/a", { pid: 2 })), open)).toBe(true);
});

test("access that was given for looking does not cover acting", () => {
  const grants = new Grants(memoryHolds());
  const app = appOf(program("/bin/a"));
  grants.allow(app, { ...defaultTerms, lookOnly: true });
  expect(grants.hasAccess(app, { ...defaultTerms, lookOnly: true })).toBe(true);
  expect(grants.hasAccess(app, defaultTerms)).toBe(false);
});
