"""From a toolkit's extents to pixels of the window."""

from typing import NamedTuple

from ..parts import Rect
from ..rectangles import overlap

Extents = tuple[int, int, int, int]
# GTK 3 puts what it has not laid out at the smallest integer, give or take the window's origin.
_NOWHERE = -(1 << 30)


def placed(extents: Extents | None) -> bool:
    return bool(extents and extents[0] > _NOWHERE and extents[1] > _NOWHERE and (extents[2] > 0 or extents[3] > 0))


def holds(outer: Rect, inner: Rect) -> bool:
    return overlap(outer, inner) == inner


def mostly_within(inner: Rect, outer: Rect) -> bool:
    shared = overlap(inner, outer)
    return shared is not None and 2 * shared.width * shared.height > inner.width * inner.height


def middle(rect: Rect) -> tuple[int, int]:
    return rect.x + rect.width // 2, rect.y + rect.height // 2


def way_to(target: Rect, view: Rect) -> tuple[int, int]:
    """How far the view has to scroll to have the target in its middle, along each axis on which it is cut off."""
    (x, y), (view_x, view_y) = middle(target), middle(view)
    across = target.x < view.x or target.x + min(target.width, view.width // 2) > view.x + view.width
    down = target.y < view.y or target.y + target.height > view.y + view.height
    return x - view_x if across else 0, y - view_y if down else 0


class Projection(NamedTuple):
    """`x` and `y` are where the toolkit's origin lies in the window."""

    scale: float
    x: float
    y: float

    def rect(self, extents: Extents | None) -> Rect | None:
        if not extents or not placed(extents):
            return None
        x, y, width, height = (side * self.scale for side in extents)
        return Rect(round(self.x + x), round(self.y + y), round(width), round(height))

    def moved(self, box: Rect, to: Rect) -> "Projection":
        return Projection(self.scale, self.x + to.x - box.x, self.y + to.y - box.y)

    def back(self, x: int, y: int) -> tuple[int, int]:
        return round((x - self.x) / self.scale), round((y - self.y) / self.scale)


def fit(extents: Extents, outlines: list[Rect], positioned: bool) -> tuple[float, Projection]:
    """How many pixels the extents are from being one of the outlines, and the projection onto the screen if so.

    Toolkits differ in whether a frame's extents take in decorations and shadows, and none tells its scale.
    """
    x, y, width, height = extents
    fits = []
    for outline in outlines:
        scale = outline.width / width if width > 0 else 1.0
        # Scales come in small steps, and a border that the toolkit leaves out must not pass for one.
        stepped = max(round(scale * 4) / 4, 1.0)
        if abs(outline.width - width * stepped) <= 24 * stepped:
            scale = stepped
        spare_x, spare_y = outline.width - width * scale, outline.height - height * scale
        projection = Projection(scale, outline.x + spare_x / 2 - x * scale, outline.y + spare_y / 2 - y * scale)
        distance = abs(spare_x) + abs(spare_y) + 40 * abs(scale - stepped)
        if positioned:
            distance += min(abs(projection.x) + abs(projection.y), 10_000) / 100
        fits.append((distance, projection))
    return min(fits)
