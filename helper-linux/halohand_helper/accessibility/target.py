"""From a handle back to its element, with everything around it."""

from dataclasses import dataclass
from functools import partial, reduce
from itertools import dropwhile, pairwise

from ..failure import Failure
from . import calls, gtk4, java, writer
from .grid import Grid, may_be_grid, open_grid
from .handles import Address, gone
from .native import Role
from .node import Node
from .place import Place, Sight, enter, top_place
from .scene import Scene, qt_identity
from .siblings import GROUP
from .table_body import confine_to_body
from .toolkits import Toolkit

_PLAIN_BOXES = (Role.FRAME, Role.FILLER, Role.PANEL)


@dataclass
class Target:
    address: Address
    place: Place
    # The table that it is a row or a cell of, and where.
    grid: Grid | None = None
    position: tuple[int, int] | None = None

    @property
    def node(self) -> Node:
        return self.place.node


async def _lineage(scene: Scene, path: str) -> list[str]:
    """From the object up to its top-level one. The parents last seen are checked all at once."""
    known = scene.app.parents
    tops = {top.path for top in (scene.frame, *scene.popups)}
    lineage = [path]
    while lineage[-1] not in tops:
        guess = [lineage[-1]]
        while (above := known.get(guess[-1])) and above not in tops and above not in guess:
            guess.append(above)
        for child, reply in zip(guess, await scene.link.ask_each(guess, calls.PARENT), strict=True):
            if child != lineage[-1]:
                break
            # Where LibreOffice's objects and GTK's meet, a child names another parent than the one that lists it.
            parent = (known.get(child) if scene.toolkit is Toolkit.OFFICE else None) or calls.path_of(reply)
            if parent == calls.ROOT:
                return lineage
            if not parent or parent in lineage:
                raise gone()
            lineage.append(parent)
    return lineage


async def place_of(scene: Scene, path: str) -> Place:
    """Raises unless the object still hangs in this window, or in a popup."""
    lineage = await _lineage(scene, path)
    # GTK 3 asks the X server for each place that it tells, and the plain boxes at the top of a window clip nothing.
    sparing = scene.toolkit is Toolkit.GTK3 and lineage[-1] == scene.frame.path
    nodes = await scene.nodes(lineage[::-1], measured=not sparing)
    if len(nodes) != len(lineage) or (lineage[-1] != scene.frame.path and not _may_be_popup(scene, nodes[0])):
        raise gone()
    if sparing:
        await scene.measure([*dropwhile(lambda node: node.native_role in _PLAIN_BOXES, nodes[:-1]), nodes[-1]])
    if scene.toolkit is Toolkit.GTK4:
        return await _gtk4_place(scene, nodes)
    if scene.toolkit is Toolkit.OFFICE:
        await writer.correct_lineage(scene, nodes)
    return reduce(partial(enter, scene), nodes[1:], top_place(scene, nodes[0]))


async def place_if_there(scene: Scene, path: str) -> Place | None:
    try:
        return await place_of(scene, path)
    except Failure as failure:
        if failure.code != "element_not_found":
            raise
        return None


def _may_be_popup(scene: Scene, top: Node) -> bool:
    """A menu that has closed is still the app's to press, but another of its windows is not this one."""
    is_open = any(popup.path == top.path for popup in scene.popups)
    return is_open or top.native_role in (Role.MENU, Role.POPUP_MENU, Role.WINDOW)


async def _gtk4_place(scene: Scene, nodes: list[Node]) -> Place:
    widgets = [node for node in nodes[1:] if not gtk4.is_page(node)]
    top = top_place(scene, nodes[0])
    place = reduce(partial(enter, scene), widgets, top)
    if place.sight is not Sight.SHOWN or place is top or await gtk4.answers_pointing(scene, place):
        return place
    # Its extents may be left over. Whether they are shows only beside its siblings, and theirs.
    place = top
    for node in widgets:
        parent, place = place, enter(scene, place, node)
        if gtk4.is_rows(parent):
            shown = await gtk4.rows_in_view(scene, parent)
            if shown is not None and await scene.link.one(node.path, calls.INDEX) not in shown:
                gtk4.put_away(place)
        elif 1 < parent.node.count <= GROUP:
            siblings = await gtk4.places(scene, parent, await scene.children(parent.node))
            place = next((each for each in siblings if each.node.path == node.path), place)
    return place


async def locate(scene: Scene, handle: str) -> Target:
    address = scene.handles.address(handle)
    place = await place_of(scene, address.path)
    if address.part == "as" and address.numbers != qt_identity(place.node):
        raise gone()
    if address.part == "item":
        place = await java.item_at(scene, place, address.numbers)
    if address.part == "cell":
        grid = await open_grid(scene, place)
        if not grid or len(address.numbers) != 2:
            raise gone()
        return await cell_target(grid, *address.numbers)
    return await in_table(scene, address, place)


async def in_table(scene: Scene, address: Address, place: Place) -> Target:
    target = Target(address, place)
    if place.node.role in ("cell", "listitem", "treeitem", "option", "columnheader", "rowheader"):
        lineage = [place, *place.ancestors()]
        for below, above in pairwise(lineage[:4]):
            if may_be_grid(scene.toolkit, above.node) and (grid := await open_grid(scene, above)):
                cell = below if grid.on_demand else place
                target.grid, target.position = grid, await grid.position(cell.node.path)
                if target.position:
                    await confine_to_body(grid, place, target.position[1])
                break
    return target


async def cell_target(grid: Grid, row: int, column: int) -> Target:
    scene = grid.scene
    path = await grid.path_at(row, column)
    place = enter(scene, grid.place, await scene.node(path)) if grid.on_demand else await place_of(scene, path)
    await confine_to_body(grid, place, column)
    address = Address(grid.path, "cell", (row, column)) if grid.sheet else Address(path)
    return Target(address, place, grid, (row, column))
