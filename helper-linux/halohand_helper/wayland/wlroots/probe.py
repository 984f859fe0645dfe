"""Learns where the pointer is by laying a clear surface under it for a moment, as Sway tells nobody."""

from collections.abc import Sequence

from ...parts import Rect
from ..backend import Monitor, Point
from ..layer import Layer, LayerShell

_HAS_POINTER = 1


class Probe:
    def __init__(self, shell: LayerShell) -> None:
        self._shell = shell
        self._display = display = shell.display
        self._capabilities = 0
        self._seat = display.bind("wl_seat", 3, {0: ("u", lambda bits: setattr(self, "_capabilities", bits))})
        self._viewporter = display.bind("wp_viewporter", 1)
        self._clear = shell.buffers.make(1, 1, 4)[0]

    @property
    def has_mouse(self) -> bool:
        return bool(self._capabilities & _HAS_POINTER)

    async def pointer(self, monitors: Sequence[Monitor]) -> Point | None:
        """None without a mouse, and while an open menu keeps the pointer to itself."""
        display = self._display
        if not self.has_mouse:
            return None
        areas: dict[int, Rect] = {}
        found: list[Point] = []
        viewports: list[int] = []

        def entered(_serial: int, surface: int, x: float, y: float) -> None:
            if surface in areas:
                found.append((areas[surface].x + round(x), areas[surface].y + round(y)))

        def fill(surface: int) -> None:
            viewports.append(display.create(self._viewporter, 1, "u", surface))
            display.send(viewports[-1], 2, "ii", *areas[surface][2:])
            display.send(surface, 1, "uii", self._clear, 0, 0)

        pointer, layers = display.create(self._seat, 0, events={0: ("uuff", entered)}), []
        # Sway looks under the pointer as a surface appears, and sees only those that came before.
        for monitor in (*monitors, *monitors[:1]):
            if output := self._shell.outputs.named(monitor.name):
                layers.append(Layer(self._shell, output.id, monitor.area._replace(x=0, y=0), fill, solid=True))
                areas[layers[-1].surface] = monitor.area
        try:
            for _ in range(3):
                if not found:
                    await display.roundtrip()
        finally:
            for viewport in viewports:
                display.send(viewport, 0)
            for layer in layers:
                layer.destroy()
            display.send(pointer, 1)
        await display.roundtrip()
        return found[-1] if found else None
