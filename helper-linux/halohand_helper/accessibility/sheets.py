"""A spreadsheet's cells. Each is a new object whenever it is asked for, so its handle is its row and column."""

from itertools import product

from ..parts import Data
from . import calls
from .branch import Branch, side_by_side
from .formula_bar import Cell, emptied_cell
from .grid import Grid, address
from .native import State, state_bits
from .offsets import plain

_CELLS_PER_BATCH = 64
_BATCHES_AT_ONCE = 4


async def sheet_texts(grid: Grid, cells: list[Cell]) -> list[str]:
    texts: dict[Cell, str] = {}
    filled: dict[Cell, str] = {}

    async def read(some: list[Cell]) -> None:
        paths = {cell: path for cell, path in zip(some, await grid.paths(some), strict=True) if path}
        replies = await grid.scene.link.ask_each(list(paths.values()), calls.ALL_TEXT)
        for (cell, path), reply in zip(paths.items(), replies, strict=True):
            if reply:
                texts[cell], filled[cell] = plain(reply), path

    batches = [cells[start : start + _CELLS_PER_BATCH] for start in range(0, len(cells), _CELLS_PER_BATCH)]
    for start in range(0, len(batches), _BATCHES_AT_ONCE):
        await side_by_side(list(map(read, batches[start : start + _BATCHES_AT_ONCE])))
    if emptied := await emptied_cell(grid, filled):
        del texts[emptied]
    return [texts.get(cell, "") for cell in cells]


def sheet_cell(grid: Grid, row: int, column: int, text: str, most: int) -> Data:
    handle = grid.scene.handles.of(grid.path, "cell", row, column)
    cell = {"row": row, "column": column}
    element: Data = {"handle": handle, "role": "cell", "name": address(row, column), "value": text[:most], "cell": cell}
    if len(text) > most:
        element["excerpt"] = {"start": 0, "length": len(text)}
    return element


async def _focused(grid: Grid, cells: list[Cell]) -> Cell | None:
    for start in range(0, len(cells), _CELLS_PER_BATCH):
        some = cells[start : start + _CELLS_PER_BATCH]
        present = {path: cell for path, cell in zip(await grid.paths(some), some, strict=True) if path}
        for cell, words in zip(
            present.values(), await grid.scene.link.ask_each(list(present), calls.STATE), strict=True
        ):
            if state_bits(words) & State.FOCUSED:
                return cell
    return None


async def cursor(grid: Grid) -> Cell | None:
    """The cell that the keys go to. Only that cell knows, so the search starts around where it last was."""
    if not grid.place.node.state & State.FOCUSED:
        return None
    app = grid.scene.app
    row, column = app.last_cell
    near = [(row + down, column + across) for down in (0, 1, -1) for across in (0, 1, -1)]
    found = await _focused(grid, [cell for cell in near if min(cell) >= 0])
    found = found or await _focused(grid, list(product(*await grid.in_view())))
    app.last_cell = found or app.last_cell
    return found


async def visible_cells(grid: Grid, most: int) -> list[Branch]:
    """Those that hold something, and the focused one."""
    cells = list(product(*await grid.in_view()))
    focus = await cursor(grid)
    branches = []
    for cell, text in zip(cells, await sheet_texts(grid, cells), strict=True):
        if text or cell == focus:
            element = sheet_cell(grid, *cell, text, most)
            if cell == focus:
                element["states"] = ["focused"]
            branches.append(Branch(element))
    return branches
