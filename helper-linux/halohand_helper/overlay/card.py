"""One card: a question that only the person can answer."""

from collections.abc import Callable
from typing import Any

import cairo
import gi

from .card_text import bounded

gi.require_versions({"Atk": "1.0", "Gdk": "3.0", "Gtk": "3.0", "Pango": "1.0"})
from gi.repository import GLib  # noqa: E402

# GTK reads these as it loads, for the window's class and for the name that a screen reader gives the app.
GLib.set_prgname("halohand")
GLib.set_application_name("halohand")
from gi.repository import Atk, Gdk, Gio, Gtk, Pango  # noqa: E402

__all__ = ["Card", "GLib", "Gdk", "Gio", "Gtk"]

_WIDTH = 400
# The same as in card.css.
_CORNER = 14
_PRESSES = (
    Gdk.EventType.BUTTON_PRESS,
    Gdk.EventType.BUTTON_RELEASE,
    Gdk.EventType.TOUCH_BEGIN,
    Gdk.EventType.KEY_PRESS,
)


class Card:
    def __init__(self, text: dict[str, Any], arm_ms: float, answer: Callable[[int], None], layered: bool) -> None:
        self._layered = layered
        self._arm_ms = arm_ms
        self._answer = answer
        self._place: tuple[int, int] | None = None
        self._arming = 0
        self._buttons = _box("buttons", homogeneous=True, spacing=8, sensitive=False)
        for index, name in reversed(list(enumerate(text["buttons"]))):
            button = _styled(Gtk.Button(label=bounded(name, 24), can_focus=False), "answer" if index else "first")
            button.connect("event", lambda _, event: _is_agents(event))
            button.connect("clicked", lambda _, chosen=index: self._choose(chosen))
            self._buttons.add(button)

        heading, identity = bounded(text["heading"], 160), bounded(text["identity"], 160)
        body = bounded(text["body"], 600, lines=8)
        brand = _box("brand", spacing=8)
        brand.add(_box("ring", valign=Gtk.Align.CENTER))
        brand.add(Gtk.Label(label="halohand"))
        content = _box("card", orientation=Gtk.Orientation.VERTICAL)
        content.add(brand)
        for words, style in ((heading, "heading"), (identity, "identity"), (body, "body")):
            if words:
                content.add(_paragraph(words, style))
        content.add(self._buttons)
        content.show_all()

        self._window = window = _styled(_unfocusable_window(), "window")
        if layered:
            from .layered import put_on_layer

            put_on_layer(window)
        window.add(content)
        window.connect("map-event", lambda *_: self._arm_later())
        window.connect("size-allocate", _round_corners)
        window.connect("delete-event", lambda *_: self._dismiss(len(text["buttons"]) - 1))
        # A screen reader speaks an alert as it appears, though the focus stays where it is.
        window.get_accessible().set_role(Atk.Role.ALERT)
        window.get_accessible().set_description(f"{heading} {identity}. {body}")

    def size(self) -> tuple[int, int]:
        width = self._window.get_preferred_width().minimum_width
        return width, self._window.get_child().get_preferred_height_for_width(width).natural_height

    def place(self, monitor: Any, x: int, y: int) -> None:
        if (x, y) == self._place:
            return
        self._place = (x, y)
        # A second click that was meant for the card that lay here must not answer this one.
        self._arm_later()
        if self._layered:
            from .layered import move

            move(self._window, monitor, x, y)
        else:
            self._window.move(x, y)
        self._window.show()

    def destroy(self) -> None:
        self._disarm()
        self._window.destroy()

    def _choose(self, button: int) -> None:
        if self._buttons.get_sensitive():
            self._disarm()
            self._answer(button)

    def _dismiss(self, refusal: int) -> bool:
        """The window stays until the helper closes it."""
        self._answer(refusal)
        return True

    def _disarm(self) -> None:
        self._buttons.set_sensitive(False)
        if self._arming:
            GLib.source_remove(self._arming)
            self._arming = 0

    def _arm_later(self) -> None:
        self._disarm()
        self._arming = GLib.timeout_add(int(self._arm_ms), self._arm)

    def _arm(self) -> None:
        self._arming = 0
        # A slow window manager has yet to show it, and `map-event` starts the time again.
        self._buttons.set_sensitive(self._window.get_window().is_viewable())


def _is_agents(event: Any) -> bool:
    """The hand sends through devices that are named after us, straight to a master device, or as made-up events."""
    if event.type not in _PRESSES:
        return False
    device = event.get_source_device()
    return (
        bool(event.any.send_event)
        or device.get_name().startswith("halohand")
        or device.get_device_type() == Gdk.DeviceType.MASTER
    )


def _unfocusable_window() -> Any:
    window = Gtk.Window(
        title="halohand",
        type_hint=Gdk.WindowTypeHint.NOTIFICATION,
        accept_focus=False,
        focus_on_map=False,
        decorated=False,
        resizable=False,
        skip_taskbar_hint=True,
        skip_pager_hint=True,
        width_request=_WIDTH,
    )
    window.set_keep_above(True)
    window.stick()
    if window.get_screen().is_composited():
        window.set_visual(window.get_screen().get_rgba_visual())
        _styled(window, "composited")
    return window


def _round_corners(window: Any, size: Any) -> None:
    """Without a compositor the corners cannot be left clear, and are cut off."""
    if window.get_screen().is_composited():
        return
    rows = [cairo.RectangleInt(0, _CORNER, size.width, size.height - 2 * _CORNER)]
    for row in range(_CORNER):
        cut = round(_CORNER - (_CORNER**2 - (_CORNER - row - 0.5) ** 2) ** 0.5)
        rows += [cairo.RectangleInt(cut, y, size.width - 2 * cut, 1) for y in (row, size.height - 1 - row)]
    window.shape_combine_region(cairo.Region(rows))


def _paragraph(words: str, style: str) -> Any:
    label = Gtk.Label(label=words, xalign=0, wrap=True, wrap_mode=Pango.WrapMode.WORD_CHAR, max_width_chars=1)
    return _styled(label, style)


def _box(style: str, **properties: object) -> Any:
    return _styled(Gtk.Box(**properties), style)


def _styled(widget: Any, style: str) -> Any:
    widget.get_style_context().add_class(f"halo-{style}")
    return widget
