"""The part of a table that is in view, as headers, rows and cells."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..parts import Data
from .branch import UNLIMITED, Branch, side_by_side
from .grid import Grid
from .native import State
from .place import Sight, enter
from .sheets import visible_cells
from .siblings import GROUP
from .toolkits import Toolkit

if TYPE_CHECKING:
    from .walk import Walk

_ROWS_AT_ONCE = 16


async def read_table(walk: "Walk", branch: Branch, grid: Grid, reach: Sight, depth: int) -> None:
    place, element = grid.place, branch.element
    if not place.in_combo:
        element["table"] = grid.shape
    if not depth:
        return
    if not grid.on_demand:
        await walk.children(branch, place, reach if walk.whole_tables else Sight.SHOWN, depth)
    elif not walk.cells:
        return
    elif grid.sheet:
        element["partial"] = True
        branch.children = await visible_cells(grid, walk.value_length)
        if branch.has("focused") and any(child.has("focused") for child in branch.children):
            element["states"].remove("focused")
    elif place.in_combo and reach is not Sight.SHOWN:
        await _rows(walk, branch, grid, range(min(grid.rows, max(walk.room, 0))), range(1), reach, depth)
    elif place.sight is Sight.SHOWN:
        rows, columns = await grid.in_view()
        if place.node.role in ("table", "tree"):
            paths = await grid.header_paths(columns or range(min(grid.columns, GROUP)))
            headers = [
                enter(walk.scene, place, node) for node in await walk.scene.nodes(list(filter(None, paths)), True)
            ]
            branch.children = await walk.visit_all(
                [each for each in headers if each.sight is Sight.SHOWN], Sight.SHOWN, 0
            )
        await _rows(walk, branch, grid, rows, columns, Sight.SHOWN, depth)


async def _rows(
    walk: "Walk", branch: Branch, grid: Grid, rows: range, columns: Sequence[int], reach: Sight, depth: int
) -> None:
    found: list[Branch] = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        jobs = [read_row(walk, grid, row, columns, reach, depth - 1) for row in rows[start : start + _ROWS_AT_ONCE]]
        group = await side_by_side(jobs)
        found += filter(None, group)
        if not group[-1]:
            break
    branch.children += found
    if len(found) < grid.rows:
        branch.element["partial"] = True


async def read_row(
    walk: "Walk", grid: Grid, row: int, columns: Sequence[int], reach: Sight, depth: int
) -> Branch | None:
    """These tables have no objects for their rows, so a row goes by its first cell."""
    scene = walk.scene
    wanted = sorted({0, *columns})
    paths = dict(zip(wanted, await grid.paths([(row, column) for column in wanted]), strict=True))
    column_of = {path: column for column, path in paths.items() if path and column in columns}
    nodes = await scene.nodes(list(column_of), measured=not grid.surely_in_view(row, columns))
    places = [enter(scene, grid.place, node) for node in nodes]
    places = [place for place in places if place.sight <= reach]
    if not places or not paths[0]:
        return None
    for place in places:
        if scene.toolkit is Toolkit.QT and column_of[place.node.path]:
            # Each cell of a row claims the row's expander.
            place.node.state &= ~(State.EXPANDABLE | State.EXPANDED)
    cells = await walk.visit_all(places, reach, UNLIMITED)
    if not grid.place.in_combo:
        for place, cell in zip(places, cells, strict=True):
            cell.element["cell"] = {"row": row, "column": column_of[place.node.path]}
    if grid.columns == 1 and cells[0].role in ("listitem", "treeitem", "option"):
        return cells[0]
    element: Data = {"handle": scene.handles.of(paths[0], "row"), "role": "row"}
    if all(place.node.state & State.SELECTED for place in places):
        element["states"] = ["selected"]
    return Branch(element, cells if depth else [])
