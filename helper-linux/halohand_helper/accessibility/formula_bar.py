"""Calc keeps one object for the cell with the cursor, which keeps its text when the cell is emptied.

Only the formula bar tells of that.
"""

from collections.abc import Mapping

from . import calls
from .branch import side_by_side
from .grid import Grid, parse_address
from .native import Role, State, state_bits
from .scene import Scene

Cell = tuple[int, int]

_DEEPEST = 16


async def emptied_cell(grid: Grid, filled: Mapping[Cell, str]) -> Cell | None:
    """Which of the cells, each with the path that has just given its text, is in truth empty."""
    if not filled or not (where := await _blank_at(grid)):
        return None
    # In place of one address, the bar can show a range or a name.
    named = parse_address(where, whole=True)
    cells = [cell for cell in filled if named in (cell, None)]
    for cell, path in zip(cells, await grid.paths(cells), strict=True):
        if path == filled[cell]:
            state, number, notes = await grid.scene.link.ask(path, calls.STATE, calls.NUMBER, calls.ATTRIBUTES)
            # A protected sheet can keep a cell's content out of the bar.
            is_hidden = number or (notes or {}).get("Formula") or not state_bits(state) & State.EDITABLE
            return None if is_hidden else cell
    return None


async def _blank_at(grid: Grid) -> str | None:
    """What the name box says, if the input line beside it is empty."""
    scene, pane = grid.scene, grid.place.nearest("scrollarea")
    beside = await scene.children(pane.parent.node) if pane and pane.parent else []
    bar = next((node for node in beside if node.native_role == Role.TOOL_BAR and node.state & State.SHOWING), None)
    items = await scene.children(bar) if bar else []
    parts = [node for node in items if node.count]
    # The last button accepts an edit, and shows only during one. The line then holds what may yet be thrown away.
    accept = next((node for node in reversed(items) if node.role == "button"), None)
    if len(parts) < 2 or not accept or accept.state & State.SHOWING:
        return None
    box, line = await side_by_side(
        [_first(scene, parts[0].path, Role.TEXT), _first(scene, parts[-1].path, Role.PARAGRAPH)]
    )
    if len(line) != 1 or not box or await scene.link.one(line[0], calls.LENGTH) != 0:
        return None
    where: str | None = await scene.link.one(box[0], calls.ALL_TEXT)
    return where


async def _first(scene: Scene, path: str, role: int) -> list[str]:
    """Down the first children to one of that role, with its siblings. The input line's panel claims to be dead."""
    for _ in range(_DEEPEST):
        if not (children := await scene.child_paths(path)):
            break
        path = children[0]
        if await scene.link.one(path, calls.ROLE) == role:
            return children
    return []
