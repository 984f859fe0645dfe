"""Surfaces of the layer shell, which lie above every window and never take the keyboard."""

from collections.abc import Callable

from ..parts import Rect
from .outputs import Outputs
from .shm import Buffers
from .wire import Display

# KWin takes a surface of this name for an on-screen display, which it neither lists nor animates as a window.
NAMESPACE = "on-screen-display"
_OVERLAY = 3
_TOP_LEFT = 1 | 4
_OVER_PANELS = -1


class LayerShell:
    def __init__(self, display: Display) -> None:
        self.display = display
        self.outputs = Outputs(display)
        self.buffers = Buffers(display)
        self.compositor = display.bind("wl_compositor", 4)
        self.shell = display.bind("zwlr_layer_shell_v1", 1)


class Layer:
    """`area` is from the monitor's top left. `fill` gives it its pixels, once the compositor has answered."""

    def __init__(self, shell: LayerShell, output: int, area: Rect, fill: Callable[[int], None], *, solid: bool) -> None:
        self._display = display = shell.display
        self._fill: Callable[[int], None] | None = fill
        self.surface = display.create(shell.compositor, 0)
        if not solid:
            nowhere = display.create(shell.compositor, 1)
            display.send(self.surface, 5, "u", nowhere)
            display.send(nowhere, 0)
        events = {0: ("u", self._configured)}
        self._role = display.create(shell.shell, 0, "uuus", self.surface, output, _OVERLAY, NAMESPACE, events=events)
        display.send(self._role, 0, "uu", area.width, area.height)
        display.send(self._role, 1, "u", _TOP_LEFT)
        display.send(self._role, 2, "i", _OVER_PANELS)
        self.move(area.x, area.y)

    def move(self, x: int, y: int) -> None:
        self._display.send(self._role, 3, "iiii", y, 0, 0, x)
        self._display.send(self.surface, 6)

    def destroy(self) -> None:
        self._display.ignore(self._role)
        self._display.send(self._role, 7)
        self._display.send(self.surface, 0)

    def _configured(self, serial: int) -> None:
        self._display.send(self._role, 6, "u", serial)
        if self._fill:
            self._fill(self.surface)
            self._display.send(self.surface, 2, "iiii", 0, 0, 1 << 15, 1 << 15)
            self._display.send(self.surface, 6)
            self._fill = None
