"""KWin draws one window alone, also when it is covered."""

import asyncio
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...failure import Failure
from ..backend import Shot, Surface
from .bus import Bus, BusError, Remote, variant
from .grant import Deputy, Grant
from .layout import KWinLayout
from .script import KWIN

if TYPE_CHECKING:
    from PIL.Image import Image

_SCREENSHOT = Remote(KWIN, "/org/kde/KWin/ScreenShot2", "org.kde.KWin.ScreenShot2")
_OPTIONS = {"include-decoration": False, "include-shadow": False, "native-resolution": True}
# By the numbers of QImage's formats. KWin calls its pixels straight, but they are premultiplied.
_PIXELS = {4: "BGRa", 5: "BGRa", 6: "BGRa", 16: "RGBa", 17: "RGBa", 18: "RGBa"}


class KWinCamera:
    def __init__(self, grant: Grant, layout: KWinLayout) -> None:
        self._grant = grant
        self._layout = layout
        self._granted: tuple[Bus, Deputy] | None = None
        self._connecting = asyncio.Lock()

    def close(self) -> None:
        if self._granted:
            self._granted[0].close()
            self._granted[1].leave()
            self._granted = None

    async def window(self, surface: Surface, popups: Sequence[Surface]) -> Sequence[Shot]:
        async def shot(part: Surface) -> Shot | None:
            try:
                return Shot(await self._picture(self._layout.uuid(part)), part.bounds)
            except Failure as failure:
                # A popup may close meanwhile.
                if failure.code == "window_not_found" and part is not surface:
                    return None
                raise

        return [each for each in await asyncio.gather(*map(shot, (surface, *popups))) if each]

    async def _picture(self, uuid: str) -> "Image":
        from PIL import Image

        async with self._connecting:
            self._granted = self._granted or await self._grant.bus()
        options = {key: variant("b", value) for key, value in _OPTIONS.items()}
        reading, writing = os.pipe()
        with open(reading, "rb") as pipe:
            try:
                answer = self._granted[0].call(
                    _SCREENSHOT, "CaptureWindow", "sa{sv}h", uuid, options, 0, descriptor=writing
                )
            finally:
                os.close(writing)
            try:
                (facts,) = await answer
            except BusError as error:
                raise self._explain(error) from error
            size, length = (facts["width"], facts["height"]), facts["stride"] * facts["height"]
            data = await asyncio.to_thread(pipe.read, length)
        if not 0 < len(data) == length or facts["format"] not in _PIXELS:
            raise Failure("screenshot_failed", "KWin sent no picture that can be read")
        return Image.frombytes("RGBA", size, data, "raw", _PIXELS[facts["format"]], facts["stride"])

    def _explain(self, error: BusError) -> Failure:
        if error.name.endswith("NoAuthorized"):
            return self._grant.refusal()
        if error.name.endswith(("InvalidWindow", "Cancelled")):
            return Failure("window_not_found", "the window has closed")
        if error.name.endswith(("UnknownObject", "UnknownInterface")):
            return Failure("screenshot_failed", "KWin's Screenshot effect is not loaded; it needs OpenGL compositing")
        return Failure("screenshot_failed", error.message)
