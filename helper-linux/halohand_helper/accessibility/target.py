"""From a handle back to its element, with everything around it."""

from dataclasses import dataclass

from . import calls, gtk4
from .grid import Grid, may_be_grid, open_grid
from .handles import Address, gone
from .native import Role
from .node import Node
from .place import Place, Sight, enter, top_place
from .scene import Scene
from .toolkits import Toolkit

_DEEPEST = 500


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


async def place_of(scene: Scene, path: str) -> Place:
    """Raises unless the object still hangs in this window, or in a popup."""
    lineage = [path]
    tops = {top.path: top for top in (scene.frame, *scene.popups)}
    while lineage[-1] not in tops:
        parent = calls.path_of(await scene.link.one(lineage[-1], calls.PARENT))
        if parent == calls.ROOT:
            break
        if not parent or parent in lineage or len(lineage) > _DEEPEST:
            raise gone()
        lineage.append(parent)
    nodes = await scene.nodes(lineage[::-1], measured=True)
    if len(nodes) != len(lineage):
        raise gone()
    if nodes[0].path not in tops and nodes[0].native_role not in (Role.MENU, Role.POPUP_MENU, Role.WINDOW):
        raise gone()
    place = top_place(scene, nodes[0])
    paged = False
    for node in nodes[1:]:
        if scene.toolkit is Toolkit.GTK4 and gtk4.is_page(node):
            paged = True
            continue
        parent_place, place = place, enter(scene, place, node)
        if scene.toolkit is Toolkit.GTK4 and place.sight is Sight.SHOWN and gtk4.may_be_covered(parent_place, paged):
            siblings = await gtk4.places(scene, parent_place, await scene.children(parent_place.node))
            place.sight = next((each.sight for each in siblings if each.node.path == node.path), place.sight)
        paged = False
    return place


async def locate(scene: Scene, handle: str) -> Target:
    address = scene.handles.address(handle)
    place = await place_of(scene, address.path)
    if address.part == "as" and address.numbers != (place.node.native_role,):
        raise gone()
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
        for below, above in zip(lineage, lineage[1:4], strict=False):
            if may_be_grid(scene.toolkit, above.node) and (grid := await open_grid(scene, above)):
                cell = below if grid.on_demand else place
                target.grid, target.position = grid, await grid.position(cell.node.path)
                break
    return target


async def cell_target(grid: Grid, row: int, column: int) -> Target:
    scene = grid.scene
    path = await grid.path_at(row, column)
    place = enter(scene, grid.place, await scene.node(path)) if grid.on_demand else await place_of(scene, path)
    address = Address(grid.path, "cell", (row, column)) if grid.sheet else Address(path)
    return Target(address, place, grid, (row, column))
