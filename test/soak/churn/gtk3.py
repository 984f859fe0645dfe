import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gtk_churn import GtkChurn  # noqa: E402

GtkChurn().run()
