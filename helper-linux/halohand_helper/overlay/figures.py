"""Lays the halo, the glance and the pointer out on the screen, and paints them again only when they change."""

import re
from collections.abc import Callable, Hashable

from Xlib import X, Xatom

from ..parts import Rect, Window, Windows
from ..x11.connection import Connection
from . import drawing
from .drawing import Look, Picture
from .sheet import Sheet


class _Figure:
    """Pictures that move as one."""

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


class Figures:
    def __init__(self, connection: Connection, windows: Windows) -> None:
        self._connection = connection
        self._windows = windows
        self._halo, self._glance, self._pointer = (_Figure(connection) for _ in range(3))

    def show(self, halo: int | None, glance: int | None, pointer: tuple[str, int, int] | None) -> None:
        look = self._look()
        self._ring(self._glance, self._shown(glance), look, faint=True)
        window = self._shown(halo)
        self._ring(self._halo, window, look, faint=False)
        if window is None or pointer is None:
            self._pointer.hide()
            return
        label, x, y = pointer
        covers = [cover for cover in self._windows.covers(window.id) if cover not in window.popups]
        self._pointer.show(
            (label, look), lambda: [drawing.pointer(label, look)], window.bounds.x + x, window.bounds.y + y, covers
        )

    def _shown(self, window_id: int | None) -> Window | None:
        window = None if window_id is None else self._windows.find(window_id)
        return window if window and window.shown else None

    def _ring(self, figure: _Figure, window: Window | None, look: Look, faint: bool) -> None:
        if window is None:
            figure.hide()
            return
        # Where a window reaches the screen's edge, as when it is maximised, the ring moves inside it.
        screen, inset, frame = self._connection.root.get_geometry(), round(drawing.LINE * look.scale), window.frame
        left, top = max(frame.x, inset), max(frame.y, inset)
        width = min(frame.x + frame.width, screen.width - inset) - left
        height = min(frame.y + frame.height, screen.height - inset) - top
        covers = self._windows.covers(window.id)
        figure.show((width, height, look), lambda: drawing.ring(width, height, look, faint), left, top, covers)

    def _look(self) -> Look:
        display, root = self._connection.display, self._connection.root
        compositor = display.get_selection_owner(self._connection.atom(f"_NET_WM_CM_S{display.get_default_screen()}"))
        resources = root.get_full_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, sizehint=1024)
        dpi = re.search(rb"^Xft\.dpi:\s*(\d+)", resources.value if resources else b"", re.MULTILINE)
        return Look(translucent=compositor != X.NONE, scale=min(max(int(dpi[1]) / 96, 1), 4) if dpi else 1)
