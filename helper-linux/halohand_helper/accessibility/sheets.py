"""A spreadsheet's cells. Each is a new object whenever it is asked for, so its handle is its row and column."""

from ..parts import Data
from . import calls
from .branch import Branch
from .grid import Grid, address
from .native import State, state_bits
from .offsets import plain

_CELLS_PER_BATCH = 200


async def sheet_texts(grid: Grid, cells: list[tuple[int, int]]) -> list[str]:
    texts = []
    for start in range(0, len(cells), _CELLS_PER_BATCH):
        paths = await grid.paths(cells[start : start + _CELLS_PER_BATCH])
        replies = iter(await grid.scene.link.ask_each(list(filter(None, paths)), calls.ALL_TEXT))
        texts += [plain(next(replies) or "") if path else "" for path in paths]
    return texts


def sheet_cell(grid: Grid, row: int, column: int, text: str, most: int) -> Data:
    handle = grid.scene.handles.of(grid.path, "cell", row, column)
    cell = {"row": row, "column": column}
    element: Data = {"handle": handle, "role": "cell", "name": address(row, column), "value": text[:most], "cell": cell}
    if len(text) > most:
        element["excerpt"] = {"start": 0, "length": len(text)}
    return element


async def cursor(grid: Grid) -> tuple[int, int] | None:
    """The cell that the keys go to, if it is the first of the selection."""
    path = calls.path_of(await grid.scene.link.one(grid.path, calls.SELECTED_CHILD))
    if path and state_bits(await grid.scene.link.one(path, calls.STATE)) & State.FOCUSED:
        return await grid.position(path)
    return None


async def visible_cells(grid: Grid, most: int) -> list[Branch]:
    """Those that hold something, and the focused one."""
    rows, columns = await grid.in_view()
    cells = [(row, column) for row in rows for column in columns]
    focus = await cursor(grid)
    branches = []
    for cell, text in zip(cells, await sheet_texts(grid, cells), strict=True):
        if text or cell == focus:
            element = sheet_cell(grid, *cell, text, most)
            if cell == focus:
                element["states"] = ["focused"]
            branches.append(Branch(element))
    return branches
