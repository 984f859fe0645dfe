"""An app that saves a file through the portal's dialog, as a sandboxed one has to."""

from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def save(_chooser: Gtk.FileChooserNative, response: int) -> None:
    if response == Gtk.ResponseType.ACCEPT:
        Path(chooser.get_filename()).write_text("through the portal")


window = Gtk.Window(title="Saver", default_width=400, default_height=200)
chooser = Gtk.FileChooserNative(title="Export", transient_for=window, modal=True, action=Gtk.FileChooserAction.SAVE)
chooser.set_current_folder(str(Path.home()))
chooser.set_current_name("draft.txt")
chooser.connect("response", save)
button = Gtk.Button(label="Export…")
button.connect("clicked", lambda _: chooser.show())
window.add(button)
window.show_all()
Gtk.main()
