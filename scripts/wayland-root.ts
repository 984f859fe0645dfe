import { DebianRoot } from "./debian-root.ts";

const compositors = ["sway", "gnome-shell", "kwin-wayland", "kwin-common", "xwayland", "xvfb"];
const services = [
  ...["dbus", "at-spi2-core", "dconf-gsettings-backend", "libglib2.0-bin", "ibus", "libgl1-mesa-dri", "libegl-mesa0"],
  ...["xdg-desktop-portal", "xdg-desktop-portal-gnome", "xdg-desktop-portal-gtk", "xdg-desktop-portal-kde"],
];
const helper = [
  ...["python3-msgpack", "python3-xlib", "python3-pil", "python3-gi-cairo", "gir1.2-gtk-3.0", "x11-xkb-utils"],
  ...["gir1.2-gtklayershell-0.1", "libei1"],
];
const apps = [
  ...["gir1.2-gtk-4.0", "gir1.2-atspi-2.0", "python3-pyside6.qtwidgets", "qt6-wayland", "chromium", "mousepad"],
  ...["fonts-dejavu-core", "fonts-noto-color-emoji", "wl-clipboard", "grim", "xdotool", "x11-utils", "xauth", "procps"],
];

/** One system with the three compositors, the helper's packages and the apps that the tests work in. */
export const waylandRoot = () => DebianRoot.with("wayland", [...compositors, ...services, ...helper, ...apps]);
