"""A window in Qt 5, GTK 3 or GTK 4 that does on command what an agent did not expect, and logs what reaches it."""

import itertools
import json
import sys
import threading

TOOLKIT, TITLE = sys.argv[1:]


def record(event, **facts):
    print(json.dumps({"event": event, **facts}), flush=True)


def listen(deliver):
    def read():
        for line in sys.stdin:
            deliver(line.strip())

    threading.Thread(target=read, daemon=True).start()


def run_qt():
    from PyQt5 import QtCore
    from PyQt5 import QtWidgets as Q

    class Orders(QtCore.QObject):
        given = QtCore.pyqtSignal(str)

    def button(name, parent):
        made = Q.QPushButton(name, parent, autoDefault=True)
        made.clicked.connect(lambda: record("press", name=name))
        return made

    def ask(owner=None):
        dialog = Q.QInputDialog(owner or window, windowTitle=f"Unlock {TITLE}", modal=True)
        dialog.setTextEchoMode(Q.QLineEdit.Password)
        dialog.textValueChanged.connect(lambda _: record("text", name="Secret"))
        dialog.show()

    def ask_elsewhere():
        other.show()
        ask(other)

    def cover():
        erase.setGeometry(keep.geometry())
        erase.raise_()

    def obey(order):
        {"ask": ask, "ask elsewhere": ask_elsewhere, "cover": cover, "focus Erase": erase.setFocus}[order]()
        record("done")

    app = Q.QApplication([])
    window, other = Q.QWidget(windowTitle=TITLE), Q.QWidget(windowTitle="Other")
    window.setFixedSize(300, 200)
    field, keep, erase = Q.QLineEdit(window, accessibleName="Note"), button("Keep", window), button("Erase", window)
    field.textChanged.connect(lambda _: record("text", name="Note"))
    field.returnPressed.connect(ask)
    for row, widget in enumerate((field, keep, erase)):
        widget.setGeometry(20, 20 + 50 * row, 200, 30)
    orders = Orders()
    orders.given.connect(obey)
    listen(orders.given.emit)
    window.show()
    app.exec()


def run_gtk(four):
    import gi

    gi.require_version("Gtk", "4.0" if four else "3.0")
    from gi.repository import GLib, Gtk

    def show(window, child):
        (window.set_child if four else window.add)(child)
        (window.present if four else window.show_all)()

    def entry(name, **properties):
        made = Gtk.Entry(placeholder_text=name, tooltip_text=name, **properties)
        made.connect("changed", lambda _: record("text", name=name))
        return made

    def button(name):
        made = Gtk.Button(label=name, width_request=200, height_request=40)
        made.connect("clicked", lambda _: record("press", name=name))
        return made

    def ask(owner):
        dialog = Gtk.Window(title=f"Unlock {TITLE}", transient_for=owner, modal=True)
        show(dialog, entry("Secret", visibility=False))
        return dialog

    def ask_elsewhere():
        other = Gtk.Window(title="Other")
        show(other, Gtk.Label())
        ask(other)

    def beside(owner, modal):
        show(Gtk.Window(title=f"Beside {TITLE}", transient_for=owner, modal=modal), entry("Hint"))

    def open_twin():
        show(Gtk.Window(title="Twin"), entry(f"Twin {next(twins)}"))

    def obey(order):
        {
            "ask": lambda: ask(window),
            "ask elsewhere": ask_elsewhere,
            "ask with a palette": lambda: beside(ask(window), modal=False),
            "open a dialog": lambda: beside(window, modal=True),
            "open a twin": open_twin,
            "cover": lambda: board.move(erase, 20, 70),
            "focus Erase": erase.grab_focus,
        }[order]()
        record("done")

    window, board = Gtk.Window(title=TITLE, default_width=300, default_height=200), Gtk.Fixed()
    twins = itertools.count(1)
    field, erase = entry("Note"), button("Erase")
    field.connect("activate", lambda _: ask(window))
    for row, widget in enumerate((field, button("Keep"), erase)):
        board.put(widget, 20, 20 + 50 * row)
    listen(lambda order: GLib.idle_add(obey, order))
    show(window, board)
    GLib.MainLoop().run()


if TOOLKIT == "qt5":
    run_qt()
else:
    run_gtk(TOOLKIT == "gtk4")
