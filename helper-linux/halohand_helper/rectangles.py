"""Arithmetic on rectangles."""

from collections.abc import Iterable, Sequence

from .parts import Rect


def contains(rect: Rect, x: int, y: int) -> bool:
    return rect.x <= x < rect.x + rect.width and rect.y <= y < rect.y + rect.height


def way_into(rect: Rect, x: int, y: int, margin: int) -> tuple[int, int]:
    """How far the point must go to be inside, and that far from the edges."""

    def way(value: int, start: int, length: int) -> int:
        return min(max(value, start + margin), start + length - margin) - value

    return way(x, rect.x, rect.width), way(y, rect.y, rect.height)


def moved(rect: Rect, dx: int, dy: int) -> Rect:
    return rect._replace(x=rect.x + dx, y=rect.y + dy)


def grown(rect: Rect, extents: Sequence[int], sign: int = 1) -> Rect:
    """Adds extents in the order of the window manager hints: left, right, top and bottom."""
    if len(extents) != 4:
        return rect
    left, right, top, bottom = (sign * extent for extent in extents)
    result = Rect(rect.x - left, rect.y - top, rect.width + left + right, rect.height + top + bottom)
    return result if result.width > 0 and result.height > 0 else rect


def overlap(first: Rect, second: Rect) -> Rect | None:
    x, y = max(first.x, second.x), max(first.y, second.y)
    right = min(first.x + first.width, second.x + second.width)
    bottom = min(first.y + first.height, second.y + second.height)
    return Rect(x, y, right - x, bottom - y) if right > x and bottom > y else None


def around(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*((x, y, x + width, y + height) for x, y, width, height in rects), strict=True)
    return Rect(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def without(rect: Rect, cover: Rect) -> list[Rect]:
    """The pieces of `rect` that the cover leaves free."""
    hidden = overlap(rect, cover)
    if hidden is None:
        return [rect]
    right, bottom = hidden.x + hidden.width, hidden.y + hidden.height
    pieces = (
        Rect(rect.x, rect.y, rect.width, hidden.y - rect.y),
        Rect(rect.x, hidden.y, hidden.x - rect.x, hidden.height),
        Rect(right, hidden.y, rect.x + rect.width - right, hidden.height),
        Rect(rect.x, bottom, rect.width, rect.y + rect.height - bottom),
    )
    return [piece for piece in pieces if piece.width > 0 and piece.height > 0]
