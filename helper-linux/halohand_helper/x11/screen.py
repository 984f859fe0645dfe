"""The monitors, and where everything on them lies."""

from Xlib.ext import shape

from ..parts import Data, Rect
from .connection import Connection
from .windows import X11Windows


def layout(connection: Connection, windows: X11Windows) -> Data:
    connection.catch_up()
    pointer = connection.root.query_pointer()
    return {
        "monitors": [monitor._asdict() for monitor in _monitors(connection, windows)],
        "pointer": {"x": pointer.root_x, "y": pointer.root_y},
        "layers": _layers(windows),
    }


def _monitors(connection: Connection, windows: X11Windows) -> list[Rect]:
    # Only RandR 1.5 has this request, and some VNC servers are older.
    listed = connection.root.xrandr_get_monitors().monitors if hasattr(connection.root, "xrandr_get_monitors") else []
    ordered = sorted(listed, key=lambda monitor: not monitor.primary)
    found = [Rect(each.x, each.y, each.width_in_pixels, each.height_in_pixels) for each in ordered]
    return list(dict.fromkeys(found)) or [windows.tree.rect(windows.tree.root)]


def _layers(windows: X11Windows) -> list[Data]:
    tree, hints = windows.tree, windows.hints
    shown = [window for window in windows.managed() if hints.shown(window)]
    # Of the windows that could have opened a popup, the one in front did.
    openers = {popup: window for window in reversed(shown) for popup in windows.popups(window)}
    layers: dict[int, Data] = {
        windows.top(window): {"bounds": hints.frame(window)._asdict(), "window": window} for window in shown
    }
    for top in windows.unmanaged():
        if top in openers:
            layers[top] = {"bounds": hints.bounds(top)._asdict(), "window": openers[top], "popup": True}
        elif tree.outline(top, shape.SK.Input):
            layers[top] = {"bounds": hints.bounds(top)._asdict()}
    return [layers[top] for top in reversed(tree.children(tree.root)) if top in layers]
