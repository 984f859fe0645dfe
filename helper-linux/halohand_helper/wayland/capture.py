"""One picture of a window with its popups, from the compositor's."""

import asyncio
from collections.abc import Sequence

from PIL import Image

from ..encoding import encode
from ..failure import Failure
from ..parts import Data, Rect
from ..rectangles import around, grown, moved, overlap
from .backend import Backend, Shot, Surface
from .windows import WaylandWindows

_BACKDROP = (128, 128, 128)


async def capture(backend: Backend, windows: WaylandWindows, surface: Surface, args: Data) -> Data:
    if (camera := backend.camera) is None:
        raise Failure("unsupported_capability", "this compositor gives no picture of a window")
    if surface.elsewhere:
        raise Failure("window_on_other_space", "the window is on another workspace")
    if not surface.shown:
        raise Failure("screenshot_failed", "the window is not on the screen")
    popups = windows.popups(surface)
    origin = surface.bounds
    area: Rect | None = around(each.bounds for each in (surface, *popups))
    if area and "region" in args:
        area = overlap(area, moved(Rect(**args["region"]), origin.x, origin.y))
    if area is None:
        raise Failure("invalid_argument", "the region lies outside the window")
    shots = await camera.window(surface, popups)
    if backend.captures_the_screen and (cards := windows.card_areas()):
        shots = [without(shot, cards) for shot in shots]
    data, size = await asyncio.to_thread(
        lambda: encode(_joined(shots, area), args["format"], args["maxSize"], args["maxBytes"])
    )
    return {"data": data, "width": size[0], "height": size[1], "area": moved(area, -origin.x, -origin.y)._asdict()}


def _joined(shots: Sequence[Shot], area: Rect) -> Image.Image:
    density = max((shot.image.width / shot.area.width for shot in shots), default=1)

    def pixels(*lengths: int) -> tuple[int, int]:
        across, down = (round(length * density) for length in lengths)
        return across, down

    whole = Image.new("RGB", pixels(*area[2:]), _BACKDROP)
    for image, place in shots:
        fitted = image if image.size == pixels(*place[2:]) else image.resize(pixels(*place[2:]))
        whole.paste(fitted, pixels(place.x - area.x, place.y - area.y), fitted if fitted.mode == "RGBA" else None)
    return whole


def without(shot: Shot, covers: list[Rect]) -> Shot:
    image, density = shot.image.convert("RGBA"), shot.image.width / shot.area.width
    for cover in covers:
        # A fractional scale blends the pixels at an edge.
        if hole := overlap(grown(cover, [int(density % 1 > 0)] * 4), shot.area):
            x, y, width, height = (round(length * density) for length in moved(hole, -shot.area.x, -shot.area.y))
            image.paste((0, 0, 0, 0), (x, y, x + width, y + height))
    return Shot(image, shot.area)
