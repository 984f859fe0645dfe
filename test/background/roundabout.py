"""A field that pastes through xclip, and takes its time to copy. It prints its text on each change."""

import subprocess

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402


def copy():
    Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).set_text(field.get_text(), -1)
    print("copied", flush=True)


def pressed(_, event):
    if event.state & Gdk.ModifierType.CONTROL_MASK and event.keyval == Gdk.KEY_v:
        field.set_text(subprocess.check_output(["xclip", "-o", "-selection", "clipboard"], text=True))
        return True
    if event.state & Gdk.ModifierType.CONTROL_MASK and event.keyval == Gdk.KEY_c:
        GLib.timeout_add(900, copy)
        return True
    return False


window, field = Gtk.Window(title="roundabout"), Gtk.Entry()
field.connect("key-press-event", pressed)
field.connect("changed", lambda _: print(field.get_text(), flush=True))
window.add(field)
window.show_all()
Gtk.main()
