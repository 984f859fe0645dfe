"""A hole of one pixel in a covering window's input shape lets the agent's pointer through. Nothing shows."""

from typing import NamedTuple

from Xlib.ext import shape

from ..parts import Rect
from .connection import Connection
from .tree import Tree

_EVERYWHERE = (-4096, -4096, 32767, 32767)


class Hole(NamedTuple):
    window: int
    x: int
    y: int
    # The window had no input shape of its own, and took input wherever it grew to.
    plain: bool


def plan(tree: Tree, window: int, x: int, y: int) -> Hole:
    rect, border, _ = tree.place(window)
    whole = Rect(-border, -border, rect.width + 2 * border, rect.height + 2 * border)
    return Hole(window, x - rect.x, y - rect.y, tree.outline(window, shape.SK.Input) == [whole])


def punch(connection: Connection, hole: Hole) -> None:
    window = connection.window(hole.window)
    if hole.plain:
        window.shape_rectangles(shape.SO.Set, shape.SK.Input, 0, 0, 0, [_EVERYWHERE])
    window.shape_rectangles(shape.SO.Subtract, shape.SK.Input, 0, 0, 0, [(hole.x, hole.y, 1, 1)])


def mend(connection: Connection, hole: Hole) -> None:
    window = connection.window(hole.window)
    if hole.plain:
        window.shape_mask(shape.SO.Set, shape.SK.Input, 0, 0, 0)
    else:
        window.shape_rectangles(shape.SO.Union, shape.SK.Input, 0, 0, 0, [(hole.x, hole.y, 1, 1)])
