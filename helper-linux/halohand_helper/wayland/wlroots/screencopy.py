"""Pictures of a window, cut from those of the screen. What the compositor lists above the window is left out."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ...failure import Failure
from ...parts import Rect
from ...rectangles import moved, overlap
from ..backend import Monitor, Shot, Surface
from ..layer_canvas import LayerCanvas
from .polled import PolledLayout
from .probe import Probe

if TYPE_CHECKING:
    from PIL.Image import Image

PROTOCOL = "zwlr_screencopy_manager_v1"
# Pillow's names for the formats of `wl_shm`.
_RAW = {0: "BGRX", 1: "BGRX", 0x34324241: "RGBX", 0x34324258: "RGBX", 0x34324742: "RGB", 0x34324752: "BGR"}
_UPSIDE_DOWN = 1
_PATIENCE_S = 3
_ATTEMPTS = 3


class ScreenCopy:
    def __init__(self, layout: PolledLayout, canvas: LayerCanvas, probe: Probe) -> None:
        self._layout = layout
        self._canvas = canvas
        self._shell = canvas.shell
        self._display = canvas.shell.display
        self._probe = probe
        self._manager = self._display.bind(PROTOCOL, 1)

    async def window(self, surface: Surface, popups: Sequence[Surface]) -> Sequence[Shot]:
        from ..capture import without

        for _ in range(_ATTEMPTS):
            if not await self._layout.still():
                continue
            before = self._scene(surface)
            with self._canvas.hidden():
                shots = [
                    Shot(await self._copy(monitor, seen), seen)
                    for monitor in self._layout.monitors()
                    if (seen := overlap(surface.bounds, monitor.area))
                ]
            await self._layout.catch_up()
            if before == self._scene(surface) and before[-1:] == [surface.frame]:
                await self._require_no_foreign_menu(surface)
                return [without(shot, before[:-1]) for shot in shots]
        raise Failure("screenshot_failed", "windows moved while the screen was being read")

    async def _require_no_foreign_menu(self, window: Surface) -> None:
        """No popup is listed. The app in front has one open if it keeps the pointer to itself."""
        foreign = any(each.focused and each.pid != window.pid for each in self._layout.surfaces())
        if foreign and self._probe.has_mouse and not await self._probe.pointer(self._layout.monitors()):
            raise Failure("screenshot_failed", "another app may have a menu open over the window")

    def _scene(self, window: Surface) -> list[Rect]:
        """What lies above the window, and then the window."""
        frames = []
        for each in self._layout.surfaces():
            if each.shown:
                frames.append(each.frame)
            if each.id == window.id:
                return frames
        return []

    async def _copy(self, monitor: Monitor, area: Rect) -> "Image":
        from PIL import Image

        display, buffers = self._display, self._shell.buffers
        if (output := self._shell.outputs.named(monitor.name)) is None:
            raise Failure("screenshot_failed", "the monitors have just changed")
        told: asyncio.Queue[tuple[int, ...]] = asyncio.Queue()
        flags: list[int] = []
        tell: Callable[..., None] = lambda *facts: told.put_nowait(facts)  # noqa: E731
        events = {0: ("uuuu", tell), 1: ("u", flags.append), 2: ("u", tell), 3: ("", tell)}

        async def answer() -> tuple[int, ...]:
            try:
                if facts := await asyncio.wait_for(told.get(), _PATIENCE_S):
                    return facts
            except asyncio.TimeoutError:
                raise Failure("screenshot_failed", "the monitor draws nothing, so it may be off") from None
            raise Failure("screenshot_failed", "the compositor gave no picture")

        inside = moved(area, -monitor.area.x, -monitor.area.y)
        frame, buffer = display.create(self._manager, 1, "iuiiii", 0, output.id, *inside, events=events), 0
        try:
            kind, width, height, stride = await answer()
            if kind not in _RAW:
                raise Failure("screenshot_failed", "only monitors with 8 bits to a colour can be read")
            buffer, memory = buffers.make(width, height, stride, kind)
            display.send(frame, 0, "u", buffer)
            await answer()
        finally:
            display.send(frame, 1)
            if buffer:
                buffers.destroy(buffer)
        rows = -1 if any(flag & _UPSIDE_DOWN for flag in flags) else 1
        image = Image.frombytes("RGB", (width, height), memory[:], "raw", _RAW[kind], stride, rows)
        if turns := output.transform & 3:
            image = image.rotate(-90 * turns, expand=True)
        return image.transpose(Image.FLIP_LEFT_RIGHT) if output.transform & 4 else image
