"""Where a Wayland app's own coordinates begin. It is never told its place, and counts from a corner of its surface."""

from ..parts import Rect, Window
from . import calls
from .connection import Link
from .geometry import Projection
from .node import Node, probe
from .toolkits import Toolkit

# The most that shadows, or a frame of the toolkit's own, add to a side of a window.
_MOST_MARGIN = 160


def with_margins(top: Node, bounds: Rect) -> bool:
    """Whether it could be this window with shadows that the compositor does not tell of."""
    width, height = (top.extents or (0, 0, 0, 0))[2:]
    return 0 < width - bounds.width <= _MOST_MARGIN and 0 < height - bounds.height <= _MOST_MARGIN


async def project(link: Link, toolkit: Toolkit, frame: Node, window: Window) -> Projection | None:
    """None where the frame's extents are one of the window's outlines, as they are on X11."""
    x, y, width, height = frame.extents or (0, 0, 0, 0)
    bounds = window.bounds
    spare_x, spare_y = bounds.width - width, bounds.height - height
    if toolkit is Toolkit.QT and spare_x >= 0 and 0 < spare_y <= _MOST_MARGIN:
        # Its own title bar and borders are part of the window, and not of its extents.
        return Projection(1, bounds.x + spare_x / 2 - x, bounds.y + spare_y - spare_x / 2 - y)
    if window.surface != bounds or not with_margins(frame, bounds):
        return None
    if toolkit.gtk3_widgets:
        # Its shadow is longer below than above, and the title bar begins where that ends.
        parts = await probe(link, toolkit, calls.paths(await link.one(frame.path, calls.CHILDREN)), measured=True)
        if corners := [part.extents[:2] for part in parts if part.extents and part.extents[2] == bounds.width]:
            return Projection(1, bounds.x - min(corners)[0], bounds.y - min(corners)[1])
    return Projection(1, bounds.x + spare_x / 2 - x, bounds.y + spare_y / 2 - y)
