import { DebianRoot } from "./debian-root.ts";

const compositors = ["sway", "gnome-shell", "kwin-wayland", "xwayland", "libgl1-mesa-dri", "libegl-mesa0", "xvfb"];
const services = [
  ...["dbus", "at-spi2-core", "dconf-gsettings-backend", "libglib2.0-bin", "pipewire", "wireplumber"],
  ...["xdg-desktop-portal", "xdg-desktop-portal-gnome", "xdg-desktop-portal-gtk", "xdg-desktop-portal-kde"],
];
const helper = [
  ...["python3-msgpack", "python3-xlib", "python3-pil", "python3-gi-cairo", "gir1.2-gtk-3.0", "x11-xkb-utils"],
  ...["gir1.2-gtklayershell-0.1", "libei1", "gir1.2-gstreamer-1.0", "gstreamer1.0-pipewire"],
];
const apps = [
  ...["gir1.2-gtk-4.0", "gir1.2-atspi-2.0", "python3-pyqt5", "qtwayland5", "qt6-wayland", "chromium", "mousepad"],
  ...["fonts-dejavu-core", "fonts-noto-color-emoji", "wl-clipboard", "grim", "xdotool", "x11-utils", "xauth", "procps"],
];

/** One system with the three compositors, the helper's packages and the apps that the tests work in. */
export const waylandRoot = () => DebianRoot.with("wayland", [...compositors, ...services, ...helper, ...apps]);
