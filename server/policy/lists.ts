// The built-in lists, for all three systems. Each pattern is matched against every name of a program, in lower case.

const anyOf = (...patterns: string[]): string => patterns.flatMap((line) => line.split(/\s+/)).join("|");

/** The whole name, or the last part of a reverse-domain id. */
const named = (...patterns: string[]): RegExp => new RegExp(`^(?:[\\w-]+\\.)*(?:${anyOf(...patterns)})$`);
/** Anywhere in a name that is not a path. */
const containing = (...patterns: string[]): RegExp => new RegExp(`^[^/\\\\]*(?:${anyOf(...patterns)})[^/\\\\]*$`);

export const passwordManagers = [
  containing(
    "1password onepassword bitwarden dashlane lastpass nordpass proton.?pass protonmail\\.pass enpass roboform",
    "keepass keeweb macpass kypass strongbox keeper.?(password|security|desktop) callpod",
  ),
  named("keeper secrets passwordsafe pwsafe qtpass buttercup authenticator authy.*"),
];

export const credentialStores = [
  containing("seahorse kwallet pinentry askpass gnome-keyring gcr-prompter gcr-viewer kleopatra keychain"),
  named(
    "passwords(\\sand\\skeys)? com\\.apple\\.passwords.* ksecretd gpa nm-.*auth-dialog coreautha localauthentication.*",
  ),
  containing("credentialuibroker credwiz bioenrollment aad\\.brokerplugin accountscontrol git-credential"),
];

export const systemSurfaces = [
  containing("polkit policykit screensaver screenlock kscreenlocker light-locker greeter gksu kdesu lxqt-sudo"),
  named(
    "i3lock swaylock hyprlock xsecurelock slock xlock (gnome|cinnamon|mate|unity|budgie|dde)-control-center",
    "org\\.gnome\\.settings systemsettings\\d? system\\s(settings|preferences) kcmshell\\d? xfce4-.*settings.*",
    "cinnamon-settings.* lxqt-(config|admin).* io\\.elementary\\.(settings|switchboard) cosmic-settings",
    "dconf-editor gnome-tweaks org\\.gnome\\.tweaks nm-connection-editor users-admin gufw firewall-config flatseal yast2?.*",
  ),
  named(
    "com\\.apple\\.(systempreferences|settings|preference|security).* securityagent loginwindow coreservicesuiagent",
    "com\\.apple\\.coreservices\\.uiagent usernotificationcenter universalaccessauthwarn directoryutility",
  ),
  containing("immersivecontrolpanel sechealthui securityhealth smartscreen apprep\\.chxapp lockapp logonui"),
  named(
    "consent control taskmgr mmc regedit gpedit secpol netplwiz useraccountcontrolsettings systemsettingsadminflows",
  ),
];

export const otherDevices = [
  containing("screencontinuity iphonesimulator watchsimulator iphone\\smirroring genymotion waydroid scrcpy"),
  named("simulator emulator(64.*)? qemu-system-.*-headless phoneexperiencehost microsoft\\.yourphone.* wsaclient xde"),
];

export const agentApps = [
  named(
    "claude([\\s-]?(desktop|code))? claudefordesktop (anthropic\\.)?claude_\\w+ codex chatgpt.* com\\.openai\\..* openai\\..*",
    "cursor com\\.todesktop\\.230313mzl4w4u92 windsurf antigravity kiro trae opencode.* goose gemini",
  ),
];

const firefoxAndChromeKin = named(
  "firefox.* librewolf waterfox floorp zen(-browser|-bin)? (tor|mullvad)[\\s-]?browser seamonkey icecat palemoon",
  "chrome(\\.(beta|dev|canary))? google[\\s-]chrome.* chromium(-browser)? ungoogled-chromium thorium.* brave([\\s-]browser.*)?",
  "com\\.brave\\.browser.* msedge microsoft[\\s-]edge.* edgemac.* vivaldi.* opera([\\s-]?gx)? yandex[_-]browser.*",
);

export const browsers = [
  firefoxAndChromeKin,
  named(
    "safari(technologypreview)? company\\.thebrowser\\..* kagimacos duckduckgo.* epiphany falkon konqueror qutebrowser midori",
    "iexplore",
  ),
];

/** On Linux, the programs whose modal dialog is known to leave their other windows free. */
export const modalPerWindow = [firefoxAndChromeKin, named("soffice(\\.bin)? libreoffice.* thunar")];

/** The programs that take the pointer on a row, but not on its name, as beside all rows. */
export const rowsByName = [named("thunar")];

export const terminals = [
  named(
    "[uae]?xterm u?rxvt.* st(term)? konsole yakuake kitty alacritty wezterm(-gui)? foot(client)? ghostty tilix terminator",
    "terminology guake tilda sakura kgx ptyxis blackbox cool-retro-term cosmic-term hyper tabby warp(-terminal|-stable)?",
    "(gnome-|xfce4-|mate-|deepin-|lx|q)?terminal(-server)? org\\.gnome\\.console iterm2? .*windowsterminal.* openconsole",
    "scripteditor2 automator com\\.apple\\.shortcuts conhost cmd powershell(_ise)? pwsh mintty conemu(64)? putty",
  ),
];

/** Processes that show a file, print or colour dialog for another app. */
export const dialogHosts = [
  containing("xdg-desktop-portal openandsavepanelservice"),
  named("pickerhost printdialog kdialog zenity"),
  // From GNOME 47, the portal's file dialog is the file manager's.
  named("nautilus"),
  // Each of GIMP's filters and file formats is a program.
  /\/gimp\/[\d.]+\/plug-ins\//,
];

/** Parts of the desktop that nobody would call an app. From a shell, any program can be started. */
export const shells = [
  named(
    "gnome-shell plasmashell krunner xfce4-(panel|appfinder|notifyd) xfdesktop mate-panel lxpanel lxqt-(panel|runner)",
    "cinnamon budgie-panel rofi dmenu ulauncher albert com\\.apple\\.(dock|controlcenter|systemuiserver|spotlight)",
    "notificationcenterui shellexperiencehost startmenuexperiencehost searchhost searchapp textinputhost",
  ),
];
