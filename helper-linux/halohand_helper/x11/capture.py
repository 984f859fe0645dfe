"""Pictures of one window with its popups."""

import asyncio
from typing import Any

from PIL import Image, ImageDraw
from Xlib import X, error

from ..encoding import encode
from ..failure import Failure
from ..parts import Data, Rect, Window
from ..rectangles import around, moved, overlap, without
from .backing import Backing
from .connection import VANISHED, Connection
from .windows import X11Windows

# python-xlib copies a reply again with each piece that arrives, and the loop must get its turns.
_STRIP_BYTES = 192 * 1024
_BACKDROP = (128, 128, 128)


class Camera:
    def __init__(self, connection: Connection, windows: X11Windows) -> None:
        self._connection = connection
        self._windows = windows
        self._backing = Backing(connection, windows)
        self._turn = asyncio.Lock()

    async def capture(self, window: Window, args: Data) -> Data:
        async with self._turn:
            self._require_shown(window.id)
            try:
                image, area = await self._picture(window.id, args)
            except (*VANISHED, error.BadMatch) as cause:
                raise Failure("screenshot_failed", "the window changed while it was being read") from cause
            data, size = await asyncio.to_thread(encode, image, args["format"], args["maxSize"], args["maxBytes"])
        return {"data": data, "width": size[0], "height": size[1], "area": area._asdict()}

    def _require_shown(self, window: int) -> None:
        # Even where a compositor keeps its pixels, the app has stopped drawing them.
        if self._windows.hints.elsewhere(window):
            raise Failure("window_on_other_space", "the window is on another workspace")
        if not self._windows.hints.shown(window):
            raise Failure("screenshot_failed", "the window is minimized")

    async def _picture(self, window: int, args: Data) -> tuple[Image.Image, Rect]:
        parts = [window, *self._windows.popups(window)]
        own = await self._backing.ensure(window, parts)
        self._connection.catch_up()
        self._require_shown(window)
        parts = [part for part in parts if self._windows.tree.look(part).mapped]
        rects = [self._windows.hints.bounds(part) for part in parts]
        origin = rects[0]
        area: Rect | None = around(rects)
        if "region" in args:
            area = overlap(around(rects), moved(Rect(**args["region"]), origin.x, origin.y))
        if area is None:
            raise Failure("invalid_argument", "the region lies outside the window")
        # Shrinking each strip as it arrives keeps a 4K window from taking 33 MB.
        factor = max(1, max(area[2:]) // args["maxSize"])
        image = Image.new("RGB", (-(-area.width // factor), -(-area.height // factor)), _BACKDROP)
        for part, rect in zip(parts, rects, strict=True):
            if seen := overlap(rect, area):
                await self._paint(own, part, seen, image, moved(seen, -area.x, -area.y), factor)
        return image, moved(area, -origin.x, -origin.y)

    async def _paint(self, own: Connection, part: int, seen: Rect, image: Image.Image, to: Rect, factor: int) -> None:
        tree = self._windows.tree
        surface, depth = tree.rect(part), tree.place(part).depth
        if depth not in (24, 32):
            raise Failure("screenshot_failed", f"windows of {depth} bits per pixel cannot be read")
        inside = moved(seen, -surface.x, -surface.y)
        # Outside its outline, a shaped window's pixels are those of the windows behind it.
        outline = tree.outline(part)
        still = _still(own.window(part), inside, depth)
        try:
            self._connection.catch_up()
            for residue in self._backing.residue.unpainted(part):
                outline = [rest for piece in outline for rest in without(piece, residue)]
            shaped = not any(overlap(piece, inside) == inside for piece in outline)
            rows = max(1, _STRIP_BYTES // (4 * seen.width * factor)) * factor
            for top in range(0, seen.height, rows):
                size = (seen.width, min(rows, seen.height - top))
                data = still.get_image(0, top, *size, X.ZPixmap, 0xFFFFFFFF).data
                strip = _decode(data, size, depth)
                if shaped:
                    strip = _cut(strip, [moved(piece, -inside.x, -inside.y - top) for piece in outline])
                strip = strip.reduce(factor) if factor > 1 else strip
                image.paste(strip, (to.x // factor, (to.y + top) // factor), strip if strip.mode == "RGBA" else None)
                await asyncio.sleep(0)
        finally:
            still.free()


def _still(window: Any, rect: Rect, depth: int) -> Any:
    """A copy that the app cannot draw into between two strips."""
    pixmap = window.create_pixmap(rect.width, rect.height, depth)
    pen = pixmap.create_gc(subwindow_mode=X.IncludeInferiors, graphics_exposures=False)
    # Whatever the copy leaves out would show memory that the server used for other windows.
    pixmap.fill_rectangle(pen, 0, 0, rect.width, rect.height)
    pixmap.copy_area(pen, window, *rect, 0, 0)
    pen.free()
    # This fails if the window has closed or shrunk, in which case the copy is black.
    try:
        window.get_image(rect.x + rect.width - 1, rect.y + rect.height - 1, 1, 1, X.ZPixmap, 0xFFFFFFFF)
    except error.XError:
        pixmap.free()
        raise
    return pixmap


def _decode(data: bytes, size: tuple[int, int], depth: int) -> Image.Image:
    if depth == 32:
        return Image.frombytes("RGBA", size, data, "raw", "BGRa")
    return Image.frombytes("RGB", size, data, "raw", "BGRX")


def _cut(strip: Image.Image, outline: list[Rect]) -> Image.Image:
    mask = Image.new("1", strip.size)
    pen = ImageDraw.Draw(mask)
    for x, y, width, height in outline:
        pen.rectangle((x, y, x + width - 1, y + height - 1), fill=1)
    return Image.composite(strip.convert("RGBA"), Image.new("RGBA", strip.size), mask)
