"""Shows one line of text in a window that takes no focus, for `halohand doctor` to read. It ends with its input."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

if __name__ == "__main__":
    window = Gtk.Window(title="halohand doctor", accept_focus=False, focus_on_map=False, skip_taskbar_hint=True)
    window.add(Gtk.Label(label=sys.argv[1], margin=24))
    window.show_all()
    GLib.io_add_watch(sys.stdin.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, Gtk.main_quit)
    Gtk.main()
