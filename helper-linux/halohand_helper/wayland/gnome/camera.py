"""Pictures that the extension takes."""

import asyncio
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...parts import Rect
from ...processes import working_threads
from ..backend import Shot, Surface
from .link import Link

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_WAKINGS = 10


class GnomeCamera:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def window(self, surface: Surface, popups: Sequence[Surface]) -> Sequence[Shot]:
        for _ in range(_MOST_WAKINGS):
            woken = await self._link.ask("wake", fails="screenshot_failed", window=surface.id)
            # An app that is slow, or waits for a core, has not drawn by then.
            if not (woken["covered"] and working_threads(surface.pid)):
                break
        return await asyncio.gather(*(self._shot(part) for part in (surface, *popups)))

    async def _shot(self, surface: Surface) -> Shot:
        taken = await self._link.ask("window", fails="screenshot_failed", window=surface.id)
        return Shot(await asyncio.to_thread(_decode, taken["bytes"]), Rect(*taken["area"]))


def _decode(png: bytes) -> "Image":
    from PIL.PngImagePlugin import PngImageFile

    image = PngImageFile(io.BytesIO(png))
    image.load()
    return image
