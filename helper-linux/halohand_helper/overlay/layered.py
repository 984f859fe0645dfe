"""A card on Wayland's layer shell, above every window and without the keyboard."""

from typing import Any

import gi

gi.require_version("GtkLayerShell", "0.1")
from gi.repository import GtkLayerShell as Shell  # noqa: E402


def put_on_layer(window: Any) -> None:
    Shell.init_for_window(window)
    Shell.set_namespace(window, "halohand")
    Shell.set_layer(window, Shell.Layer.OVERLAY)
    # Panels do not push it aside, so that its place is known and the agent's clicks can be kept off it.
    Shell.set_exclusive_zone(window, -1)
    for edge in (Shell.Edge.LEFT, Shell.Edge.TOP):
        Shell.set_anchor(window, edge, True)


def move(window: Any, monitor: Any, x: int, y: int) -> None:
    area = monitor.get_geometry()
    Shell.set_monitor(window, monitor)
    Shell.set_margin(window, Shell.Edge.LEFT, x - area.x)
    Shell.set_margin(window, Shell.Edge.TOP, y - area.y)
