"""The points that a drag passes."""

_STEPS = 12


def drag_path(start: tuple[int, int], to: tuple[int, int]) -> list[tuple[int, int]]:
    """A page takes a drop only after a move within its target, so the way ends with a pixel back and on again."""
    (x, y), (end_x, end_y) = start, to
    way = [(x + (end_x - x) * step // _STEPS, y + (end_y - y) * step // _STEPS) for step in range(1, _STEPS + 1)]
    back = end_x + (x > end_x) - (x < end_x), end_y + (y > end_y) - (y < end_y)
    return [*way, back, to]
