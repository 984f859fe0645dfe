"""Lays the halo, the glance and the pointer out on the screen, and paints them again only when they change."""

from ..parts import Window, Windows
from . import drawing
from .canvas import Canvas, Figure
from .drawing import Look


class Figures:
    def __init__(self, canvas: Canvas, windows: Windows) -> None:
        self._canvas = canvas
        self._windows = windows
        self._halo, self._glance, self._pointer = (canvas.figure() for _ in range(3))

    def show(self, halo: int | None, glance: int | None, pointer: tuple[str, int, int] | None) -> None:
        look = self._canvas.look()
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

    def _ring(self, figure: Figure, window: Window | None, look: Look, faint: bool) -> None:
        if window is None:
            figure.hide()
            return
        # Where a window reaches the screen's edge, as when it is maximised, the ring moves inside it.
        screen, density, frame = self._canvas.area(), self._canvas.density(), window.frame
        inset = round(drawing.LINE * look.scale / density)
        left, top = max(frame.x, screen.x + inset), max(frame.y, screen.y + inset)
        width = density * (min(frame.x + frame.width, screen.x + screen.width - inset) - left)
        height = density * (min(frame.y + frame.height, screen.y + screen.height - inset) - top)
        covers = self._windows.covers(window.id)
        figure.show((width, height, look), lambda: drawing.ring(width, height, look, faint), left, top, covers)
