"""A window over the whole screen, which prints the name of each pointer that enters it."""

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

window = Gtk.Window(title="Bystander")
window.add_events(Gdk.EventMask.ENTER_NOTIFY_MASK)
window.connect("enter-notify-event", lambda _, event: print(event.get_device().get_name(), flush=True))
window.maximize()
window.show_all()
Gtk.main()
