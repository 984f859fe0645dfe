"""On Wayland, GTK 3 places a menu as if the widget that opened it were in the window's corner."""

from ..parts import Rect
from . import calls
from .geometry import Extents, Projection, placed
from .native import State
from .node import Node
from .scene import Scene

_ROLES = ("menu", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "separator")
# What a theme can leave between an item and the edges of its menu.
_PADDING = 24


class StrayMenus(Scene):
    """Moves the open menus and their items into the popups that the compositor lists."""

    async def nodes(self, paths: list[str], measured: bool = False, states: list[int] | None = None) -> list[Node]:
        nodes = await super().nodes(paths, measured, states)
        await self.put_right(nodes)
        return nodes

    async def measure(self, nodes: list[Node]) -> None:
        missing = [node for node in nodes if node.extents is None]
        await super().measure(missing)
        await self.put_right(missing)

    async def put_right(self, nodes: list[Node]) -> None:
        shown = [node for node in nodes if node.role in _ROLES and node.state & State.SHOWING and placed(node.extents)]
        replies = await self.link.ask_each([node.path for node in shown], calls.EXTENTS[calls.WINDOW])
        for node, inside in zip(shown, replies, strict=True):
            # They agree for what is in the window itself, such as the menu bar's items.
            if inside and inside != node.extents:
                node.extents = _extents(inside, self.popup_areas, self.projection)


def _extents(inside: Extents, areas: list[Rect], projection: Projection) -> Extents | None:
    """Nowhere if two menus are as wide as it is, since a click would then be a guess."""
    x, y, width, height = inside
    spares = sorted((area.width / projection.scale - width, area) for area in areas)
    spares = [(spare, area) for spare, area in spares if -1 <= spare <= _PADDING]
    if not spares or (len(spares) > 1 and spares[0][0] == spares[1][0]):
        return None
    spare, area = spares[0]
    left, top = projection.back(area.x, area.y)
    # It counts from the corner of the menu's shadow, which is about as wide above as on the left.
    shadow = x - round(spare / 2)
    return left + x - shadow, top + max(y - shadow, 0), width, height
