"""Reads the tree under an element. Siblings are read side by side, so that the app always has calls to answer."""

from .branch import LONGEST_NAME, UNLIMITED, Branch, beyond_face, side_by_side, within
from .choices import read_combo_box
from .describe import NAMED_BY_CONTENT, borrow_name, describe
from .grid import Grid, may_be_grid, open_grid
from .native import State
from .place import Place, Sight
from .prose import is_prose, read_prose
from .rich_text import rich_text, show_rich_text
from .scene import Scene
from .siblings import Siblings
from .tables import read_table
from .toolkits import Toolkit
from .vocabulary import CELLS, CHECKS, FIELDS, RANGES

# What is inside these only draws them.
_LEAVES = FIELDS | RANGES | CHECKS | {"button", "separator", "img", "option"}
_GTK4_LEAVES = _LEAVES | {"menuitem", "tab", "text", "link"}


class Walk:
    def __init__(self, scene: Scene, value_length: int, most: int = UNLIMITED) -> None:
        self.scene = scene
        self.value_length = value_length
        self.room = most
        # Whether a table in a document is read whole, and whether the cells of other tables are read at all.
        self.whole_tables = False
        self.cells = True
        self._grids: dict[str, Grid | None] = {}

    async def visit(self, place: Place, reach: Sight, depth: int = UNLIMITED, in_full: bool = False) -> Branch:
        scene, node = self.scene, place.node
        self.room -= 1
        element = await describe(scene, place, self.value_length, in_full)
        branch = Branch(element)
        if node.role in FIELDS and branch.has("password"):
            return branch
        if node.role in CELLS and place.in_document and (table := place.nearest("table", "tree")):
            grid = await self._grid(table)
            if grid and (position := await grid.position(node.path)):
                element["cell"] = {"row": position[0], "column": position[1]}
        if may_be_grid(scene.toolkit, node) and (grid := await self._grid(place)):
            await read_table(self, branch, grid, reach, depth)
        elif node.role == "combobox":
            await read_combo_box(self, branch, place, reach, depth)
        elif is_prose(scene.toolkit, place):
            await read_prose(self, branch, place, reach, depth)
        elif node.role == "textbox" and (rich := await rich_text(scene, node, self.value_length)) is not None:
            show_rich_text(element, node, rich, self.value_length)
        elif node.role in NAMED_BY_CONTENT and "name" not in element and not self._holds_page(place):
            await self._named_by_content(branch, place, reach, depth)
        elif depth and self._has_children_to_read(place, reach):
            await self.children(branch, place, reach, depth)
            if self._is_leaf(place):
                branch.children = beyond_face(branch.children)
        return branch

    async def children(self, branch: Branch, place: Place, reach: Sight, depth: int) -> None:
        siblings = Siblings(self.scene, place, reach)
        if self.room > 0 and siblings.are_few:
            branch.children = await self.visit_all(await siblings.few(), reach, depth - 1)
        else:
            for indexes in await siblings.groups():
                if self.room <= 0:
                    branch.cut = True
                    break
                branch.children += await self.visit_all(await siblings.at(indexes), reach, depth - 1)
        if siblings.partial:
            branch.element["partial"] = True

    async def visit_all(self, places: list[Place], reach: Sight, depth: int) -> list[Branch]:
        return await side_by_side([self.visit(place, reach, depth) for place in places])

    async def _grid(self, place: Place) -> Grid | None:
        if place.node.path not in self._grids:
            self._grids[place.node.path] = await open_grid(self.scene, place)
        return self._grids[place.node.path]

    def _is_leaf(self, place: Place) -> bool:
        return place.node.role in (_GTK4_LEAVES if self.scene.toolkit is Toolkit.GTK4 else _LEAVES)

    def _holds_page(self, place: Place) -> bool:
        return place.node.role == "tab" and self.scene.toolkit.gtk3_widgets

    def _has_children_to_read(self, place: Place, reach: Sight) -> bool:
        node, toolkit = place.node, self.scene.toolkit
        if node.count <= 0:
            return False
        if node.role == "menuitem" and toolkit.gtk3_widgets:
            # A menu is open only under the selected item.
            return reach is Sight.HIDDEN or bool(node.state & State.SELECTED)
        if node.role == "menuitem" and toolkit is Toolkit.QT:
            return reach is Sight.HIDDEN or self.scene.window.may_have_popups
        if self._is_leaf(place):
            # A popup can hang on anything. A GTK field has icons that can be clicked, and a tab a button to close it.
            has_buttons = node.role in ("textbox", "tab") and toolkit in (Toolkit.GTK3, Toolkit.GTK4)
            return has_buttons or self.scene.window.may_have_popups
        return True

    async def _content(self, branch: Branch, place: Place) -> None:
        """Reads what is inside a small element, the same however far it is scrolled and whatever the limit."""
        if place.node.count > 0:
            inner = Walk(self.scene, self.value_length, LONGEST_NAME)
            await inner.children(branch, place, max(place.sight, Sight.OFFSCREEN), UNLIMITED)
            branch.element.pop("partial", None)

    async def _named_by_content(self, branch: Branch, place: Place, reach: Sight, depth: int) -> None:
        await self._content(branch, place)
        if label := branch.label():
            branch.element["name"] = label[:LONGEST_NAME]
        else:
            await borrow_name(self.scene, place.node, branch.element)
        branch.children = beyond_face(within(branch.children, reach)) if depth else []
