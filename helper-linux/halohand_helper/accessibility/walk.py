"""Reads the tree under an element. Siblings are read side by side, so that the app always has calls to answer."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from ..parts import Data
from . import calls
from .branch import Branch
from .describe import NAMED_BY_CONTENT, borrow_name, describe
from .fields import unpadded
from .grid import Grid, open_grid
from .naming import tidy
from .native import Role, State
from .offsets import OBJECT
from .place import Place, Sight, enter
from .scene import Scene
from .sheets import visible_cells
from .siblings import GROUP, Siblings
from .toolkits import Toolkit
from .vocabulary import CHECKS, FIELDS, RANGES

T = TypeVar("T")

_LONGEST_NAME = 4000
_UNLIMITED = 1 << 30
# What is inside these only draws them.
_LEAVES = FIELDS | RANGES | CHECKS | {"button", "separator", "img", "option"}
# In a document, these hold text of their own between their children.
_PROSE = frozenset(
    {"generic", "paragraph", "heading", "text", "listitem", "cell", "columnheader", "rowheader", "link", "document"}
    | {"group", "form", "region", "alert", "dialog", "status", "tooltip", "treeitem"}
)
_CELLS = frozenset({"cell", "columnheader", "rowheader"})


async def side_by_side(jobs: list[Coroutine[Any, Any, T]]) -> list[T]:
    if len(jobs) == 1:
        return [await jobs[0]]
    tasks = list(map(asyncio.create_task, jobs))
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


class Walk:
    def __init__(self, scene: Scene, reach: Sight, value_length: int, most: int = _UNLIMITED) -> None:
        self.scene = scene
        self.reach = reach
        self.value_length = value_length
        self.room = most
        # Whether a table in a document is read whole, and whether a sheet's cells are read at all.
        self.whole_tables = False
        self.sheet_cells = True
        self.grids: dict[str, Grid] = {}

    async def visit(
        self, place: Place, depth: int = _UNLIMITED, reach: Sight | None = None, in_full: bool = False
    ) -> Branch:
        reach = self.reach if reach is None else reach
        scene, node = self.scene, place.node
        self.room -= 1
        element = await describe(scene, place, self.value_length, in_full)
        branch = Branch(element)
        if node.role in FIELDS and branch.has("password"):
            return branch
        if node.role in _CELLS and place.in_document:
            await self._place_in_table(place, element)
        if grid := await open_grid(scene, place) if node.role in ("table", "tree", "list", "listbox") else None:
            self.grids[node.path] = grid
            if not place.in_combo:
                element["table"] = grid.shape
            if depth:
                await self._table(branch, grid, depth, reach)
        elif node.role == "combobox":
            await self._combo_box(branch, place, depth, reach)
        elif place.in_document and node.role in _PROSE and (scene.toolkit.web or node.role in ("paragraph", "heading")):
            await self._prose(branch, place, depth, reach)
        elif node.role == "textbox" and scene.toolkit.web and node.native_role == Role.SECTION and node.count:
            await self._children(branch, place, _UNLIMITED, Sight.OFFSCREEN)
            element["value"] = "\n".join(child.element.get("name") or child.words() for child in branch.children)
            element["value"] = element["value"][: self.value_length]
        elif node.role in NAMED_BY_CONTENT and "name" not in element:
            await self._named_by_content(branch, place, depth, reach)
        elif depth and self._has_children_to_read(place, reach):
            await self._children(branch, place, depth, reach)
            if node.role in _LEAVES:
                branch.children = [child for child in branch.children if _usable(child)]
        return branch

    def _has_children_to_read(self, place: Place, reach: Sight) -> bool:
        node, toolkit = place.node, self.scene.toolkit
        if node.count <= 0:
            return False
        if node.role == "menuitem" and toolkit.gtk3_widgets:
            # A menu is open only under the selected item.
            return reach is Sight.HIDDEN or bool(node.state & State.SELECTED)
        if node.role == "menuitem" and toolkit is Toolkit.QT:
            return reach is Sight.HIDDEN or bool(self.scene.window.popups)
        if (
            node.role in _LEAVES
            or node.role in ("menuitem", "text")
            or (node.role == "tab" and toolkit is Toolkit.GTK4)
        ):
            # A popup can hang on anything, and a GTK field has icons that can be clicked.
            has_icons = node.role == "textbox" and toolkit in (Toolkit.GTK3, Toolkit.GTK4)
            return has_icons or bool(self.scene.window.popups) or (node.role in ("menuitem", "tab") and toolkit.web)
        return True

    async def _children(self, branch: Branch, place: Place, depth: int, reach: Sight) -> list[Place]:
        siblings = Siblings(self.scene, place, reach)
        places: list[Place] = []
        if place.node.count <= GROUP and self.room > 0:
            places = await siblings.few()
            branch.children = await self._visit_all(places, depth, reach)
        else:
            async for group in siblings.groups():
                if self.room <= 0:
                    branch.cut = True
                    break
                places += group
                branch.children += await self._visit_all(group, depth, reach)
        if siblings.partial:
            branch.element["partial"] = True
        if self.scene.toolkit is Toolkit.GTK4 and place.node.role in ("menuitem", "tab"):
            branch.children = [child for child in branch.children if _usable(child)]
        return places

    async def _visit_all(self, places: list[Place], depth: int, reach: Sight) -> list[Branch]:
        return await side_by_side([self.visit(place, depth - 1, reach) for place in places]) if places else []

    async def _content(self, branch: Branch, place: Place) -> None:
        """Reads what is inside a small element, the same however far it is scrolled."""
        if place.node.count > 0:
            await self._children(branch, place, _UNLIMITED, max(place.sight, Sight.OFFSCREEN))

    async def _named_by_content(self, branch: Branch, place: Place, depth: int, reach: Sight) -> None:
        element, node = branch.element, place.node
        if node.role == "tab" and self.scene.toolkit.gtk3_widgets:
            # Its child is its page.
            if depth and node.count:
                await self._children(branch, place, depth, reach)
            return
        await self._content(branch, place)
        labels = Branch(element, [child for child in branch.children if not _usable(child) or node.role == "listitem"])
        if words := labels.words():
            element["name"] = words[:_LONGEST_NAME]
        else:
            await borrow_name(self.scene, node, element)
        branch.children = _within(branch.children, reach) if depth else []
        branch.children = [child for child in branch.children if _usable(child)]

    async def _combo_box(self, branch: Branch, place: Place, depth: int, reach: Sight) -> None:
        element, toolkit = branch.element, self.scene.toolkit
        if "value" not in element and toolkit.web:
            if chosen := await self._chosen_option(place):
                element["value"] = chosen
        elif not element.get("value") or depth:
            await self._children(branch, place, _UNLIMITED, reach if element.get("value") else max(reach, place.sight))
            shut = Branch(element, [child for child in branch.children if not _is_list(child)])
            if not element.get("value"):
                element["value"] = _shown_choice(shut)
            inner = [each for each in shut.descendants() if each.element["role"] == "textbox"]
            branch.children = inner + [child for child in branch.children if _is_list(child)] if depth else []
            return
        if depth and place.node.count and (reach is Sight.HIDDEN or place.node.state & State.EXPANDED):
            await self._children(branch, place, depth, reach)

    async def _chosen_option(self, place: Place) -> str | None:
        link = self.scene.link
        menu = calls.path_of(await link.one(place.node.path, calls.child_at(0))) if place.node.count else None
        if not menu or not calls.offers(await link.one(menu, calls.INTERFACES), "Selection"):
            return (
                tidy(await link.one(place.node.path, calls.ALL_TEXT) or "")
                if self.scene.toolkit is Toolkit.CHROMIUM
                else None
            )
        option = calls.path_of(await link.one(menu, calls.SELECTED_CHILD))
        return tidy(await link.one(option, calls.NAME) or "") if option else None

    async def _prose(self, branch: Branch, place: Place, depth: int, reach: Sight) -> None:
        """Text with the children that are embedded in it."""
        element, node = branch.element, place.node
        many = node.count > 8 * GROUP
        text = (
            OBJECT if many else unpadded(self.scene.toolkit, await self.scene.link.one(node.path, calls.ALL_TEXT) or "")
        )
        longest = max(self.value_length, _LONGEST_NAME)
        labelled = node.role not in _CELLS and node.role not in ("text", "paragraph", "listitem")
        if not labelled:
            # A name made from the content can hold the values of the fields in it.
            element.pop("name", None)
        if OBJECT not in text:
            text = text.strip()
            if len(text) > longest:
                element["partial"] = True
            if text and "name" not in element and node.role in _PROSE - {"document", "form", "region", "dialog"}:
                element["name"] = text[:longest]
                element["role"] = "text" if node.role == "generic" else node.role
            elif text and text != element.get("name") and depth:
                branch.children = [self._run(place, 0, text[:longest])]
            elif not text and node.name and not labelled:
                element["name"] = tidy(node.name)
            return
        if not depth:
            return
        runs = text.split(OBJECT)
        if not any(run.strip() for run in runs):
            await self._children(branch, place, depth, reach)
            return
        await self._mixed(branch, place, runs, depth, reach)

    async def _mixed(self, branch: Branch, place: Place, runs: list[str], depth: int, reach: Sight) -> None:
        scene = self.scene
        # Chromium has an object for each piece of the text too. Firefox has only the embedded ones.
        embedded = [node for node in await scene.children(place.node) if not _is_piece(scene.toolkit, node.native_role)]
        if len(embedded) != len(runs) - 1:
            if scene.toolkit is Toolkit.CHROMIUM:
                await self._children(branch, place, depth, reach)
                return
            runs, embedded = [" ".join(runs), *[""] * len(embedded)], embedded
        places = [enter(scene, place, node) for node in embedded]
        reached = [each for each in places if each.sight <= reach]
        children = dict(
            zip((each.node.path for each in reached), await self._visit_all(reached, depth, reach), strict=True)
        )
        for index, run in enumerate(runs):
            # Text between two children that are both scrolled away is taken to be so too.
            beside = places[max(index - 1, 0) : index + 1]
            if run.strip() and (len(beside) < 2 or any(each.sight <= reach for each in beside)):
                branch.children.append(self._run(place, index, run.strip()[: max(self.value_length, _LONGEST_NAME)]))
            if index < len(places) and (child := children.get(places[index].node.path)):
                branch.children.append(child)
        if reach is Sight.SHOWN and any(each.sight is Sight.OFFSCREEN for each in places):
            branch.element["partial"] = True

    def _run(self, place: Place, index: int, text: str) -> Branch:
        element: Data = {"handle": self.scene.handles.of(place.node.path, "run", index), "role": "text", "name": text}
        if place.sight is not Sight.SHOWN:
            element["states"] = ["offscreen" if place.sight is Sight.OFFSCREEN else "hidden"]
        return Branch(element)

    async def _place_in_table(self, place: Place, element: Data) -> None:
        table = place.nearest("table", "tree")
        grid = self.grids.get(table.node.path) if table else None
        if grid and (position := await grid.position(place.node.path)):
            element["cell"] = {"row": position[0], "column": position[1]}

    async def _table(self, branch: Branch, grid: Grid, depth: int, reach: Sight) -> None:
        place = grid.place
        if not grid.on_demand:
            await self._children(branch, place, depth, reach if self.whole_tables else Sight.SHOWN)
            return
        if grid.sheet:
            branch.element["partial"] = True
            branch.children = await visible_cells(grid, self.value_length) if self.sheet_cells else []
            if any(child.has("focused") for child in branch.children) and branch.has("focused"):
                branch.element["states"].remove("focused")
            return
        if place.in_combo and reach is not Sight.SHOWN:
            rows, columns = range(min(grid.rows, max(self.room, 0))), range(1)
        elif place.sight is Sight.SHOWN:
            rows, columns = await grid.in_view()
            reach = Sight.SHOWN
        else:
            return
        if place.node.role in ("table", "tree"):
            headers = await self.scene.nodes(
                list(filter(None, await grid.header_paths(columns or range(min(grid.columns, GROUP))))), True
            )
            shown = [each for node in headers if (each := enter(self.scene, place, node)).sight is Sight.SHOWN]
            branch.children = await self._visit_all(shown, 1, reach)
        found = []
        for start in range(0, len(rows), GROUP // 4):
            group = rows[start : start + GROUP // 4]
            found += await side_by_side([self.row(grid, row, columns, depth, reach) for row in group])
        branch.children += filter(None, found)
        if sum(map(bool, found)) < grid.rows:
            branch.element["partial"] = True

    async def row(self, grid: Grid, row: int, columns: range, depth: int, reach: Sight) -> Branch | None:
        """These tables have no objects for their rows, so a row goes by its first cell."""
        scene = self.scene
        paths = await grid.paths([(row, column) for column in sorted({0, *columns})])
        nodes = {node.path: node for node in await scene.nodes(list(filter(None, paths)), measured=True)}
        cells = [
            (column, enter(scene, grid.place, nodes[path]))
            for column, path in zip(columns, paths[-len(columns) :], strict=True)
            if path in nodes and path
        ]
        cells = [(column, place) for column, place in cells if place.sight <= reach]
        if not cells or not paths[0]:
            return None
        branches = await self._visit_all([place for _, place in cells], _UNLIMITED, reach)
        if not grid.place.in_combo:
            for (column, _), branch in zip(cells, branches, strict=True):
                branch.element["cell"] = {"row": row, "column": column}
        if grid.columns == 1 and branches[0].element["role"] != "cell":
            return branches[0]
        element: Data = {"handle": scene.handles.of(paths[0], "row"), "role": "row"}
        if all(place.node.state & State.SELECTED for _, place in cells):
            element["states"] = ["selected"]
        return Branch(element, branches if depth > 1 else [])


def _is_piece(toolkit: Toolkit, native_role: int) -> bool:
    return toolkit is Toolkit.CHROMIUM and native_role == Role.STATIC


def _usable(branch: Branch) -> bool:
    """Whether it is more than a part of its parent's face."""
    element = branch.element
    icon = element["role"] == "img" and element.get("name")
    return (
        bool(icon)
        or element["role"] in CHECKS | FIELDS | {"button", "link", "menu", "combobox", "slider"}
        or branch.holds_controls()
    )


def _is_list(branch: Branch) -> bool:
    return any(each.element["role"] == "listbox" for each in (branch, *branch.descendants()))


def _shown_choice(shut: Branch) -> str:
    shown = (each.element for each in shut.descendants() if each.element["role"] in ("text", "textbox", "button"))
    return next(filter(None, (each.get("value", each.get("name")) for each in shown)), "")


def _within(branches: list[Branch], reach: Sight) -> list[Branch]:
    if reach is not Sight.SHOWN:
        return branches
    kept = [branch for branch in branches if not branch.has("offscreen")]
    for branch in kept:
        branch.children = _within(branch.children, reach)
    return kept
