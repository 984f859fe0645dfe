"""An editor that is red, above a terminal pane that is green. Its title tells what the wheel came with."""

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Atk, Gdk, Gtk  # noqa: E402

window, box = Gtk.Window(title="Editor"), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for colour, role in (("#f00", Atk.Role.CANVAS), ("#0f0", Atk.Role.TERMINAL)):
    pane, style = Gtk.Label(width_request=300, height_request=100), Gtk.CssProvider()
    style.load_from_data(f"* {{ background: {colour}; }}".encode())
    pane.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    pane.get_accessible().set_role(role)
    box.add(pane)
window.add(box)
window.add_events(Gdk.EventMask.SCROLL_MASK)
window.connect("scroll-event", lambda _, event: window.set_title(f"Wheel {int(event.state) & 0xF}"))
window.show_all()
Gtk.main()
