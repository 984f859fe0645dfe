"""A GTK 3 list whose names can be edited in place. It prints what a row is made to do."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

store = Gtk.ListStore(str, str)
store.append(["Tea", "green"])
name = Gtk.CellRendererText(editable=True)
name.connect("editing-started", lambda *_: print("editing", flush=True))
view = Gtk.TreeView(model=store)
view.append_column(Gtk.TreeViewColumn("Name", name, text=0))
view.append_column(Gtk.TreeViewColumn("Note", Gtk.CellRendererText(), text=1))
view.connect("row-activated", lambda *_: print("activated", flush=True))
window = Gtk.Window(title="Editable rows", default_width=600, child=view)
window.show_all()
Gtk.main()
