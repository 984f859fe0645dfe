"""The X11 screen, as a place to draw on."""

import re
from collections.abc import Callable, Hashable

from Xlib import X, Xatom

from ..parts import Rect
from ..x11.connection import Connection
from .drawing import Look, Picture
from .sheet import Sheet


class _Figure:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._painted: Hashable = None
        self._sheets: list[Sheet] = []

    def show(self, what: Hashable, paint: Callable[[], list[Picture]], x: int, y: int, covers: list[Rect]) -> None:
        before = []
        if what != self._painted:
            before, self._painted = self._sheets, what
            self._sheets = [Sheet(self._connection, picture) for picture in paint()]
        for sheet in self._sheets:
            sheet.place(x, y, covers)
        for sheet in before:
            sheet.destroy()

    def hide(self) -> None:
        """Keeps the pictures, as an agent mostly comes back to the same window."""
        for sheet in self._sheets:
            sheet.hide()


class X11Canvas:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def lost(self) -> bool:
        return self._connection.lost.is_set()

    def figure(self) -> _Figure:
        return _Figure(self._connection)

    def density(self) -> int:
        return 1

    def area(self) -> Rect:
        screen = self._connection.root.get_geometry()
        return Rect(0, 0, screen.width, screen.height)

    def look(self) -> Look:
        display, root = self._connection.display, self._connection.root
        compositor = display.get_selection_owner(self._connection.atom(f"_NET_WM_CM_S{display.get_default_screen()}"))
        resources = root.get_full_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, sizehint=1024)
        dpi = re.search(rb"^Xft\.dpi:\s*(\d+)", resources.value if resources else b"", re.MULTILINE)
        return Look(translucent=compositor != X.NONE, scale=min(max(int(dpi[1]) / 96, 1), 4) if dpi else 1)
