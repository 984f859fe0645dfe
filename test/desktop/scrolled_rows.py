"""A list whose first row in view, r05, lies mostly under the column headers. It prints what gets a click."""

import sys

NAMES = [f"r{row:02}" for row in range(100)]
TITLES = ["Name", "Note"]
HIDDEN = 5.7


def say(text):
    print(text, flush=True)


def gtk3():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import GLib, Gtk

    store = Gtk.ListStore(str, str)
    for name in NAMES:
        store.append([name, "note"])
    view = Gtk.TreeView(model=store)
    for index, title in enumerate(TITLES):
        column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
        column.set_clickable(True)
        column.connect("clicked", lambda _: say("header"))
        view.append_column(column)
    view.connect("row-activated", lambda _, path, __: say(store[path][0]))
    window = Gtk.Window(default_width=400, default_height=300, child=Gtk.ScrolledWindow(child=view))

    def scroll():
        bar = view.get_vadjustment()
        if bar.get_upper() <= bar.get_page_size():
            return True
        bar.set_value(HIDDEN * view.get_background_area(Gtk.TreePath(0), None).height)
        window.set_title("Scrolled rows")
        return False

    GLib.timeout_add(50, scroll)
    window.show_all()
    Gtk.main()


def gtk4():
    import gi

    gi.require_version("Gtk", "4.0")
    from gi.repository import GLib, Gtk

    view = Gtk.ColumnView(model=Gtk.SingleSelection(model=Gtk.StringList.new(NAMES)))
    for title, text in zip(TITLES, (lambda item: item.get_string(), lambda _: "note"), strict=True):
        cells = Gtk.SignalListItemFactory()
        cells.connect("bind", lambda _, cell, text=text: cell.set_child(Gtk.Label(label=text(cell.get_item()))))
        sorter = Gtk.CustomSorter.new(lambda *_: 0)
        view.append_column(Gtk.ColumnViewColumn(title=title, factory=cells, expand=True, sorter=sorter))
    view.get_sorter().connect("changed", lambda *_: say("header"))
    view.connect("activate", lambda _, row: say(NAMES[row]))
    window = Gtk.Window(default_width=400, default_height=300, child=Gtk.ScrolledWindow(child=view))

    def scroll():
        bar = view.get_vadjustment()
        if bar.get_upper() <= bar.get_page_size():
            return True
        bar.set_value(HIDDEN * bar.get_upper() / len(NAMES))
        window.set_title("Scrolled rows")
        return False

    GLib.timeout_add(50, scroll)
    window.present()
    GLib.MainLoop().run()


def qt5():
    from PyQt5.QtWidgets import QApplication, QMainWindow, QTreeWidget, QTreeWidgetItem

    app = QApplication(["rows"])
    view = QTreeWidget(verticalScrollMode=QTreeWidget.ScrollPerPixel)
    view.setHeaderLabels(TITLES)
    view.addTopLevelItems(QTreeWidgetItem([name, "note"]) for name in NAMES)
    view.setColumnWidth(1, 600)
    view.header().setSectionsClickable(True)
    view.header().sectionClicked.connect(lambda _: say("header"))
    view.itemDoubleClicked.connect(lambda item: say(item.text(0)))
    window = QMainWindow(windowTitle="Scrolled rows")
    window.setCentralWidget(view)
    window.resize(400, 300)
    window.show()
    view.doItemsLayout()
    view.verticalScrollBar().setValue(round(HIDDEN * view.sizeHintForRow(0)))
    app.exec()


{"gtk3": gtk3, "gtk4": gtk4, "qt5": qt5}[sys.argv[1]]()
