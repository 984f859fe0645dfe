"""Has the extension show the halo and the pointer, as the helper draws them."""

import itertools
import math
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from ...parts import Data, Rect
from ...rectangles import around, moved, overlap
from ..wire import Display
from .layout import GnomeLayout
from .link import Link

if TYPE_CHECKING:
    from ...overlay.drawing import Look, Picture


class GnomeCanvas:
    def __init__(self, display: Display, link: Link, layout: GnomeLayout) -> None:
        self._display = display
        self._link = link
        self._layout = layout
        self._numbers = itertools.count()

    @property
    def lost(self) -> bool:
        return self._display.lost.is_set()

    def figure(self) -> "_Figure":
        return _Figure(self._link, next(self._numbers), self.density)

    def look(self) -> "Look":
        from ...overlay.drawing import Look

        return Look(translucent=True, scale=self._layout.scale * self.density())

    def density(self) -> int:
        return max((math.ceil(monitor.scale) for monitor in self._layout.monitors()), default=1)

    def area(self) -> Rect:
        return around([monitor.area for monitor in self._layout.monitors()] or [Rect(0, 0, 1, 1)])


class _Figure:
    def __init__(self, link: Link, number: int, density: Callable[[], int]) -> None:
        self._link = link
        self._number = number
        self._density = density
        self._painted: Hashable = None
        self._areas: list[Rect] = []
        self._pieces: list[Data] = []
        link.on("up", self._forget)

    def show(self, what: Hashable, paint: Callable[[], "list[Picture]"], x: int, y: int, covers: list[Rect]) -> None:
        repainted = what != self._painted
        if repainted:
            self._painted, self._areas = what, []
            for index, (area, colours, _) in enumerate(paint()):
                shape = {"width": area.width, "height": area.height, "stride": colours.get_stride()}
                self._link.tell("picture", bytes(colours.get_data()), figure=self._number, index=index, **shape)
                self._areas.append(area)
        density = self._density()
        pieces = []
        for index, area in enumerate(self._areas):
            left, top, width, height = (
                area.x / density + x,
                area.y / density + y,
                area.width / density,
                area.height / density,
            )
            whole = Rect(0, 0, math.ceil(width), math.ceil(height))
            holes = [moved(cover, -round(left), -round(top)) for cover in covers]
            pieces += [
                {"index": index, "area": (left, top, width, height), "clip": clip} for clip in _left(whole, holes)
            ]
        if repainted or pieces != self._pieces:
            self._place(pieces)

    def hide(self) -> None:
        if self._pieces:
            self._place([])

    def _place(self, pieces: list[Data]) -> None:
        self._pieces = pieces
        self._link.tell("place", figure=self._number, pieces=pieces)

    def _forget(self, _: Data) -> None:
        self._painted, self._pieces = None, []


def _left(whole: Rect, holes: list[Rect]) -> list[Rect]:
    """What the holes leave of it, as rectangles."""
    if not holes:
        return [whole]
    hole = overlap(whole, holes[0])
    if hole is None:
        return _left(whole, holes[1:])
    right, bottom = hole.x + hole.width, hole.y + hole.height
    sides = (
        whole._replace(height=hole.y - whole.y),
        whole._replace(y=bottom, height=whole.y + whole.height - bottom),
        hole._replace(x=whole.x, width=hole.x - whole.x),
        hole._replace(x=right, width=whole.x + whole.width - right),
    )
    return [piece for side in sides if side.width and side.height for piece in _left(side, holes[1:])]
