"""Decides when the halo, the glance and the pointer show, and keeps them on their window."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from ..parts import Windows
from .canvas import Canvas

if TYPE_CHECKING:
    from .figures import Figures

_FRAME_S = 1 / 60
_GLANCE_S = 0.9
_POINTER_S = 2.5


class Marks:
    """Drawing waits for the next frame, so that no call waits for it."""

    def __init__(self, canvas: Callable[[], Canvas | None], windows: Windows) -> None:
        """Cairo and the fonts are loaded only by a helper that draws, so the canvas is asked for only then."""
        self._canvas = cache(canvas)
        self._windows = windows
        self._figures: Figures | None = None
        self._halo: int | None = None
        self._glance: int | None = None
        self._pointer: tuple[str, int, int] | None = None
        self._timers: dict[Callable[[], None], asyncio.TimerHandle] = {}
        self._stop_following: Callable[[], None] | None = None

    def halo(self, window: int) -> None:
        if window != self._halo:
            self._halo, self._pointer = window, None
            self._redraw()

    def point(self, label: str, x: int, y: int) -> None:
        """In the halo's window."""
        self._pointer = (label, x, y)
        self._after(_POINTER_S, self._end_pointer)
        self._redraw()

    def glance(self, window: int) -> None:
        if window == self._halo:
            return
        self._after(_GLANCE_S, self._end_glance)
        if window != self._glance:
            self._glance = window
            self._redraw()

    def clear(self) -> None:
        self._halo = self._pointer = None
        self._redraw()

    def _end_pointer(self) -> None:
        self._pointer = None
        self._redraw()

    def _end_glance(self) -> None:
        self._glance = None
        self._redraw()

    def _after(self, seconds: float, then: Callable[[], None]) -> None:
        if then in self._timers:
            self._timers[then].cancel()
        self._timers[then] = asyncio.get_running_loop().call_later(seconds, then)

    def _redraw(self) -> None:
        if self._draw not in self._timers:
            self._after(_FRAME_S, self._draw)

    def _draw(self) -> None:
        del self._timers[self._draw]
        if (canvas := self._canvas()) is None or canvas.lost:
            return
        if self._glance == self._halo:
            self._glance = None
        showing = self._halo is not None or self._glance is not None
        if showing and not self._stop_following:
            self._stop_following = self._windows.listen(self._redraw)
        elif self._stop_following and not showing:
            self._stop_following()
            self._stop_following = None
        if self._figures is None:
            from .figures import Figures

            self._figures = Figures(canvas, self._windows)
        self._figures.show(self._halo, self._glance, self._pointer)
