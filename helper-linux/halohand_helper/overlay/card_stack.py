"""The cards' process. It takes orders on stdin and gives answers on stdout, a line of JSON each."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from .card import Card, Gdk, Gio, GLib, Gtk
from .palette import HALO

_GAP = 16
# Wayland does not tell where the panels are.
_PANEL = 32


class Stack:
    """From the top right of the main monitor down. Cards that do not fit wait for room."""

    def __init__(self, layered: bool) -> None:
        self._layered = layered
        self._cards: dict[int, Card] = {}
        self._unread = b""

    def read(self, *_: object) -> bool:
        arrived = os.read(sys.stdin.fileno(), 1 << 16)
        if not arrived:
            Gtk.main_quit()
            return False
        *lines, self._unread = (self._unread + arrived).split(b"\n")
        for line in lines:
            self._obey(json.loads(line))
        self._arrange()
        return True

    def _obey(self, order: dict[str, Any]) -> None:
        if "close" in order:
            self._cards.pop(order["close"]).destroy()
        else:
            self._cards[order["show"]] = Card(
                order["text"], order["armMs"], lambda button: _tell(card=order["show"], button=button), self._layered
            )

    def _arrange(self) -> None:
        display = Gdk.Display.get_default()
        monitor = display.get_primary_monitor() or display.get_monitor(0)
        area = monitor.get_workarea()
        first = top = _GAP + (_PANEL if self._layered else 0)
        areas = {}
        for number, card in self._cards.items():
            width, height = card.size()
            if top > first and top + height > area.height:
                break
            areas[number] = (area.x + area.width - width - _GAP, area.y + top, width, height)
            card.place(monitor, *areas[number][:2])
            top += height + _GAP
        if self._layered:
            _tell(areas=areas)


def _tell(**facts: object) -> None:
    print(json.dumps(facts), flush=True)


def _style() -> None:
    # GNOME's dark style leaves GTK 3's theme as it is.
    schema = Gio.SettingsSchemaSource.get_default().lookup("org.gnome.desktop.interface", True)
    if (
        schema
        and schema.has_key("color-scheme")
        and Gio.Settings(schema_id=schema.get_id())["color-scheme"] == "prefer-dark"
    ):
        Gtk.Settings.get_default().props.gtk_application_prefer_dark_theme = True
    colours = "".join(f"@define-color halo{index} {colour};" for index, colour in enumerate(HALO))
    css = Gtk.CssProvider()
    css.load_from_data(colours.encode() + Path(__file__).with_name("card.css").read_bytes())
    Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), css, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)


def _end(*failure: Any) -> None:
    """GTK would carry on, and the agent would wait for a card that never shows."""
    sys.__excepthook__(*failure)
    os._exit(1)


if __name__ == "__main__":
    sys.excepthook = _end
    _style()
    GLib.io_add_watch(
        sys.stdin.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, Stack(sys.argv[1] == "layer").read
    )
    Gtk.main()
