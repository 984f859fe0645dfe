import gi

gi.require_version("Gtk", "4.0")
gi.require_version("Gdk", "4.0")
from gtk_churn import GtkChurn  # noqa: E402

GtkChurn().run()
