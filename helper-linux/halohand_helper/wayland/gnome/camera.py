"""Pictures that the extension takes."""

import asyncio
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...parts import Rect
from ..backend import Shot, Surface
from .link import Link

if TYPE_CHECKING:
    from PIL.Image import Image


class GnomeCamera:
    def __init__(self, link: Link) -> None:
        self._link = link

    async def window(self, surface: Surface, popups: Sequence[Surface]) -> Sequence[Shot]:
        return await asyncio.gather(*(self._shot(part) for part in (surface, *popups)))

    async def _shot(self, surface: Surface) -> Shot:
        taken = await self._link.ask("window", fails="screenshot_failed", window=surface.id)
        return Shot(await asyncio.to_thread(_decode, taken["bytes"]), Rect(*taken["area"]))


def _decode(png: bytes) -> "Image":
    from PIL.PngImagePlugin import PngImageFile

    image = PngImageFile(io.BytesIO(png))
    image.load()
    return image
