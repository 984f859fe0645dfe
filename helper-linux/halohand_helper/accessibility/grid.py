"""Tables, trees and sheets, reached by row and column. Their children are too many to list, or made on demand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..parts import Data, Rect
from ..rectangles import overlap
from . import calls
from .branch import side_by_side
from .geometry import holds
from .handles import gone
from .naming import tidy
from .native import Role, State
from .node import Node
from .place import Place
from .scene import Scene
from .toolkits import Toolkit

_ADDRESS = re.compile(r"([A-Z]+)(\d+)")
_MOVABLE_COLUMNS = 256
_POSITION = calls.get("TableCell.Position")


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


def parse_address(name: str, whole: bool = False) -> tuple[int, int] | None:
    if not (match := _ADDRESS.fullmatch(name) if whole else _ADDRESS.search(name)):
        return None
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


def may_be_grid(toolkit: Toolkit, node: Node) -> bool:
    listed = node.role in ("list", "listbox") and toolkit is Toolkit.QT and node.state & State.MANAGES_DESCENDANTS
    return bool(listed) or (node.role in ("table", "tree") and toolkit is not Toolkit.GTK4)


@dataclass
class Grid:
    scene: Scene
    place: Place
    rows: int
    columns: int
    sheet: bool
    # A web table counts its row of headings as a row, which the others do not.
    headings: int
    # The rows and columns between two cells that `in_view` has pointed at.
    _between: tuple[range, range] = (range(0), range(0))

    @property
    def path(self) -> str:
        return self.place.node.path

    @property
    def on_demand(self) -> bool:
        return bool(self.place.node.state & State.MANAGES_DESCENDANTS) and not self.scene.toolkit.web

    @property
    def shape(self) -> Data:
        return {"rows": self.rows, "columns": self.columns, **({"sheet": True} if self.sheet else {})}

    async def paths(self, cells: list[tuple[int, int]]) -> list[str | None]:
        asked = (calls.cell_at(row + self.headings, column) for row, column in cells)
        return list(map(calls.path_of, await self.scene.link.ask(self.path, *asked)))

    async def path_at(self, row: int, column: int) -> str:
        inside = 0 <= row < self.rows and 0 <= column < self.columns
        if not inside or not (path := (await self.paths([(row, column)]))[0]):
            raise gone()
        return path

    async def header_paths(self, columns: Sequence[int]) -> list[str | None]:
        if self.scene.toolkit is Toolkit.JAVA:
            # Every header is the one label that draws them all, with the text that it drew last.
            return [None] * len(columns)
        if self.scene.toolkit is Toolkit.QT:
            # Asking for a header makes a new object each time. The first children are the same ones, after any corner.
            count = self.place.node.count
            corner = count == (self.rows + 1) * (self.columns + 1)
            if not corner and count != (self.rows + 1) * self.columns:
                return [None] * len(columns)
            asked = [calls.child_at(column + corner) for column in columns]
        else:
            asked = [calls.method("Table.GetColumnHeader", "i", column) for column in columns]
        return list(map(calls.path_of, await self.scene.link.ask(self.path, *asked)))

    async def headers(self, columns: range) -> list[str]:
        if self.sheet:
            return list(map(column_letters, columns))
        paths = await self.header_paths(columns)
        names = iter(await self.scene.link.ask_each(list(filter(None, paths)), calls.NAME))
        return [tidy(next(names) or "") if path else "" for path in paths]

    async def position(self, path: str) -> tuple[int, int] | None:
        link = self.scene.link
        if self.sheet:
            # A cell's index overflows far down a sheet.
            return parse_address(await link.one(path, calls.NAME) or "")
        if self.scene.toolkit.web:
            found = await link.one(path, _POSITION)
            return (found[0] - self.headings, found[1]) if found and found[0] >= self.headings else None
        index = await link.one(path, calls.INDEX)
        if index is None or index < 0:
            return None
        asked = (calls.method(f"Table.Get{axis}AtIndex", "i", index) for axis in ("Row", "Column"))
        row, column = await link.ask(self.path, *asked)
        return (row, column) if row is not None and column is not None and min(row, column) >= 0 else None

    async def in_view(self) -> tuple[range, Sequence[int]]:
        """The rows and columns on screen."""
        await self.scene.measure([self.place.node])
        box = self.place.projection.rect(self.place.node.extents)
        area = overlap(box, self.place.view) if box else None
        if not area or not self.rows or not self.columns:
            return range(0), range(0)
        rows, columns = await self._between_corners(area)
        if self.scene.toolkit is Toolkit.QT and rows and len(columns) < self.columns <= _MOVABLE_COLUMNS:
            # A column that the person has dragged elsewhere keeps its number.
            paths = await self.paths([(rows[0], column) for column in range(self.columns)])
            present = {column: path for column, path in enumerate(paths) if path}
            boxes = map(
                self.place.projection.rect, await self.scene.link.ask_each([*present.values()], self.scene.extents)
            )
            return rows, [column for column, box in zip(present, boxes, strict=True) if box and overlap(box, area)]
        return rows, columns

    async def _between_corners(self, area: Rect) -> tuple[range, range]:
        # No row is lower than a few pixels, and no column narrower.
        rows, columns = area.height // 12 + 1, area.width // 12 + 1
        find_last = self._end if self.rows <= rows and self.columns <= columns else self._far_corner
        first, last = await side_by_side([self._corner(area, 1, 1), find_last(area, 1)])
        if not first or first[1]:
            # For Arabic or Hebrew, the columns run from the right.
            mirrored = await self._corner(area, -1, 1)
            if mirrored and (not first or mirrored[1] < first[1]):
                first, last = mirrored, await find_last(area, -1)
        if not first:
            return range(0), range(0)
        if last:
            row, column, at_edge = last
            self._between = range(first[0], row + 1), range(first[1], column + 1)
            # A cell that was found away from the far edge may have others beyond it.
            return self._between[0], range(first[1], column + 1 if at_edge else min(self.columns, column + 40))
        # The cells end before that corner.
        return range(first[0], min(self.rows, first[0] + rows)), range(first[1], min(self.columns, first[1] + columns))

    def surely_in_view(self, row: int, columns: Sequence[int]) -> bool:
        return row in self._between[0] and list(columns) == list(self._between[1])

    async def _end(self, area: Rect, way: int) -> tuple[int, int, bool] | None:
        """The last cell, if it is in view. A short table has nothing to point at in its far corner."""
        row, column = self.rows - 1, self.columns - 1
        path = (await self.paths([(row, column)]))[0]
        box = self.place.projection.rect(await self.scene.link.one(path, self.scene.extents)) if path else None
        return (row, column, True) if box and holds(area, box) else await self._far_corner(area, way)

    async def _far_corner(self, area: Rect, way: int) -> tuple[int, int, bool] | None:
        """`way` is 1 for columns that run to the right, and else -1."""
        return await self._corner(area, -way, -1)

    async def _corner(self, area: Rect, rightwards: int, downwards: int) -> tuple[int, int, bool] | None:
        """The cell nearest the corner from which these signs lead inwards, past any headers and scroll bars."""
        x = area.x if rightwards > 0 else area.x + area.width - 1
        y = area.y if downwards > 0 else area.y + area.height - 1
        x, y = self.place.projection.back(x, y)
        reach = area.width / self.place.projection.scale, area.height / self.place.projection.scale
        for across in (2, 18, 40, 90, reach[0] / 2, reach[0] - 20) if downwards < 0 else (2, 18, 40, 90, 200):
            for steps in ((2,), (10, 18, 26, 34, 44), (60, 80, 110)) if downwards > 0 else ((2,), (10, 18)):
                points = [(x + rightwards * int(across), y + downwards * down) for down in steps if down < reach[1]]
                hits = await self.scene.link.ask(self.path, *(self.scene.at_point(*point) for point in points))
                for path in dict.fromkeys(calls.paths(hits)):
                    if path != self.path and (found := await self.position(path)):
                        return *found, across < 40
        return None


async def open_grid(scene: Scene, place: Place) -> Grid | None:
    node = place.node
    if not may_be_grid(scene.toolkit, node) or not calls.offers(
        await scene.link.one(node.path, calls.INTERFACES), "Table"
    ):
        return None
    rows, columns = await scene.link.ask(node.path, calls.ROWS, calls.COLUMNS)
    sheet = bool(place.parent and place.parent.node.native_role == Role.DOCUMENT_SPREADSHEET)
    grid = Grid(scene, place, max(rows or 0, 0), max(columns or 0, 0), sheet, 0)
    if scene.toolkit.web and grid.rows and (last := (await grid.paths([(0, grid.columns - 1)]))[0]):
        grid.headings = int(await scene.link.one(last, calls.ROLE) in (Role.COLUMN_HEADER, Role.TABLE_COLUMN_HEADER))
        grid.rows -= grid.headings
    return grid
