"""A menu button and a drop-down that never show an item. It prints each click on the button."""

import gi

gi.require_versions({"Gtk": "3.0"})
from gi.repository import Gtk  # noqa: E402

window, row = Gtk.Window(title="stuck"), Gtk.Box()
button, choice = Gtk.Button(label="Menu"), Gtk.ComboBoxText()
button.connect("clicked", lambda _: print("clicked", flush=True))
choice.set_button_sensitivity(Gtk.SensitivityType.ON)
row.add(button)
row.add(choice)
window.add(row)
window.show_all()
Gtk.main()
