"""The halo and the named pointer on the layer shell."""

import contextlib
import math
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING

from ..parts import Rect
from ..rectangles import around, moved, overlap
from .backend import Layout
from .layer import Layer, LayerShell
from .wire import Display

if TYPE_CHECKING:
    from ..overlay.drawing import Look, Picture


class _Sheet:
    """The part of a picture that lies on one monitor."""

    def __init__(
        self, shell: LayerShell, output: int, at: Rect, picture: "Picture", part: Rect, holes: list[Rect], density: int
    ) -> None:
        import cairo

        width, height = part.width * density, part.height * density
        self._shell = shell
        self._buffer, memory = shell.buffers.make(width, height, 4 * width)
        target = cairo.ImageSurface.create_for_data(memory, cairo.FORMAT_ARGB32, width, height, 4 * width)
        pen = cairo.Context(target)
        pen.set_source_surface(picture.colours, -part.x * density, -part.y * density)
        pen.paint()
        pen.set_operator(cairo.OPERATOR_CLEAR)
        for hole in holes:
            pen.rectangle(*(length * density for length in hole))
        pen.fill()
        target.finish()

        def fill(surface: int) -> None:
            shell.display.send(surface, 8, "i", density)
            shell.display.send(surface, 1, "uii", self._buffer, 0, 0)

        self.layer = Layer(shell, output, at, fill, solid=False)

    def destroy(self) -> None:
        self.layer.destroy()
        self._shell.buffers.destroy(self._buffer)


class _Figure:
    def __init__(self, canvas: "LayerCanvas") -> None:
        self._canvas = canvas
        self._painted: Hashable = None
        self._pictures: list[Picture] = []
        self._place: tuple[int, int, list[Rect]] | None = None
        self._sheets: dict[Hashable, _Sheet] = {}

    def show(self, what: Hashable, paint: Callable[[], "list[Picture]"], x: int, y: int, covers: list[Rect]) -> None:
        if what != self._painted:
            self._painted, self._pictures = what, paint()
        self._place = (x, y, covers)
        self.lay_out()

    def hide(self) -> None:
        self._place = None
        self.lay_out()

    def lay_out(self) -> None:
        before, self._sheets = self._sheets, {}
        if self._place and not self._canvas.veils:
            for index in range(len(self._pictures)):
                self._lay_out(index, *self._place, before)
        for sheet in before.values():
            sheet.destroy()

    def _lay_out(self, index: int, x: int, y: int, covers: list[Rect], before: dict[Hashable, _Sheet]) -> None:
        shell, density, picture = self._canvas.shell, self._canvas.density(), self._pictures[index]
        whole = moved(Rect(*(length // density for length in picture.area)), x, y)
        for monitor in self._canvas.layout.monitors():
            seen, output = overlap(whole, monitor.area), shell.outputs.named(monitor.name)
            if seen and output:
                holes = [moved(hole, -seen.x, -seen.y) for cover in covers if (hole := overlap(cover, seen))]
                part, at = moved(seen, -whole.x, -whole.y), moved(seen, -monitor.area.x, -monitor.area.y)
                key = (self._painted, index, output.id, part, *holes)
                if key in before:
                    self._sheets[key] = before.pop(key)
                    self._sheets[key].layer.move(at.x, at.y)
                else:
                    self._sheets[key] = _Sheet(shell, output.id, at, picture, part, holes, density)


class LayerCanvas:
    """A `Monitor.name` has to be the name of its `wl_output`."""

    def __init__(self, display: Display, layout: Layout) -> None:
        self.shell = LayerShell(display)
        self.layout = layout
        self.veils = 0
        self._figures: list[_Figure] = []

    @property
    def lost(self) -> bool:
        return self.shell.display.lost.is_set()

    def figure(self) -> _Figure:
        self._figures.append(_Figure(self))
        return self._figures[-1]

    def look(self) -> "Look":
        from ..overlay.drawing import Look

        return Look(translucent=True, scale=self.density())

    def density(self) -> int:
        return math.ceil(max((monitor.scale for monitor in self.layout.monitors()), default=1))

    def area(self) -> Rect:
        return around([monitor.area for monitor in self.layout.monitors()] or [Rect(0, 0, 1, 1)])

    @contextlib.contextmanager
    def hidden(self) -> Iterator[None]:
        """For a picture of the screen that is asked for on the same connection."""
        self._veil(1)
        try:
            yield
        finally:
            self._veil(-1)

    def _veil(self, change: int) -> None:
        self.veils += change
        for figure in self._figures:
            figure.lay_out()
