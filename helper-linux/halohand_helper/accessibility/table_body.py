"""The part of a table through which its rows show. GTK 3 and Qt count what lies over the rows as part of the table."""

from ..parts import Rect
from ..rectangles import overlap
from .grid import Grid
from .place import Place, Sight, enter
from .toolkits import Toolkit

# Qt does not tell of a view's scroll bars. This leaves room for a thick one.
_QT_SCROLL_BAR = 22


async def confine_to_body(grid: Grid, cell: Place, column: int) -> None:
    scene, view = grid.scene, cell.view
    is_plain = grid.on_demand and not grid.sheet and grid.place.node.role in ("table", "tree")
    if not is_plain or not cell.box or cell.sight is not Sight.SHOWN:
        return
    paths = await grid.header_paths([column, grid.columns - 1])
    headers = [enter(scene, grid.place, node) for node in await scene.nodes(list(filter(None, paths)), measured=True)]
    boxes = [header.box for header in headers if header.box and header.sight is not Sight.HIDDEN]
    top, bottom = max([view.y, *(box.y + box.height for box in boxes)]), view.y + view.height
    whole = grid.place.box
    if scene.toolkit is Toolkit.QT and whole and any(box.x + box.width > whole.x + whole.width for box in boxes):
        bottom = min(bottom, whole.y + whole.height - round(_QT_SCROLL_BAR * cell.projection.scale))
    cell.view = Rect(view.x, top, view.width, max(bottom - top, 0))
    if not overlap(cell.box, cell.view):
        cell.sight = Sight.OFFSCREEN
