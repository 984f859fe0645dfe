"""An element's children with their places, asking as little as possible about those that cannot be seen."""

from collections.abc import Awaitable, Callable
from itertools import pairwise

from ..parts import Rect
from . import calls, gtk4, writer
from .native import Role, State, state_bits
from .node import Node
from .place import Place, Sight, enter
from .scene import Scene
from .toolkits import Toolkit

GROUP = 48
_MOST = 100_000
_SAMPLES = 8
# Sticky headers and overlays are at either end, wherever they are drawn.
_ENDS = 3
_IN_ORDER = frozenset({"table", "tree", "list", "listbox", "document"})

Measure = Callable[[list[int]], Awaitable[list[Rect | None]]]


async def in_view(count: int, view: Rect, measure: Measure) -> range | None:
    """A stretch that holds all those of many items that are in view, or None if they do not run from top to bottom."""
    boxes: dict[int, Rect] = {}
    while True:
        ordered = sorted(boxes.items())
        if any(upper.y > lower.y + lower.height for (_, upper), (_, lower) in pairwise(ordered)):
            return None
        below = min((index for index, box in ordered if box.y >= view.y + view.height), default=count)
        above = max((index for index, box in ordered if index < below and box.y + box.height <= view.y), default=-1)
        known = [above, *(index for index, _ in ordered if above < index < below), below]
        gaps = {(known[0], known[1]), (known[-2], known[-1])}
        samples = sorted(
            {
                low + (high - low) * step // _SAMPLES
                for low, high in gaps
                if high - low > 4
                for step in range(1, _SAMPLES)
            }
            - {above, below, *boxes}
        )
        found = {index: box for index, box in zip(samples, await measure(samples), strict=True) if box}
        if not found:
            return range(above + 1, below)
        boxes.update(found)


class Siblings:
    """Goes through the children in groups. Afterwards, `partial` says whether any were left out as scrolled away."""

    def __init__(self, scene: Scene, parent: Place, reach: Sight) -> None:
        self._scene = scene
        self._parent = parent
        self._reach = reach
        self._shown_rows: range | None = None
        self.partial = False

    @property
    def are_few(self) -> bool:
        return self._parent.node.count <= GROUP and not self._gtk4_rows

    @property
    def _gtk4_rows(self) -> bool:
        return self._scene.toolkit is Toolkit.GTK4 and gtk4.is_rows(self._parent)

    async def few(self) -> list[Place]:
        scene, node = self._scene, self._parent.node
        if scene.toolkit is Toolkit.GTK4:
            return self._within_reach(await gtk4.places(scene, self._parent, await scene.children(node)))
        return await self._places(await scene.child_paths(node.path))

    async def groups(self) -> list[list[int]]:
        """The indexes that are worth asking for, a group at a time."""
        count = min(self._parent.node.count, _MOST)
        if self._gtk4_rows:
            self._shown_rows = await gtk4.rows_in_view(self._scene, self._parent)
        stretch = await self._in_view(count) if self._reach is Sight.SHOWN else None
        indexes = list(range(count)) if stretch is None else stretch
        unmade = self._gtk4_rows and await gtk4.has_unlisted_rows(self._scene, self._parent)
        self.partial = unmade or len(indexes) < self._parent.node.count
        return [indexes[start : start + GROUP] for start in range(0, len(indexes), GROUP)]

    async def at(self, indexes: list[int]) -> list[Place]:
        scene, paths = self._scene, await self._paths(indexes)
        if scene.toolkit is not Toolkit.GTK4:
            return await self._places(paths)
        places = await gtk4.places(scene, self._parent, await scene.nodes(paths))
        if self._shown_rows is not None:
            shown = {path for index, path in zip(indexes, paths, strict=False) if index in self._shown_rows}
            for place in places:
                if place.node.path not in shown:
                    gtk4.put_away(place)
        return self._within_reach(places)

    async def _paths(self, indexes: list[int]) -> list[str]:
        found = await self._scene.link.ask(self._parent.node.path, *map(calls.child_at, indexes))
        return calls.own_paths(found, self._scene.app.name)

    async def _in_view(self, count: int) -> list[int] | None:
        scene, parent = self._scene, self._parent
        if self._shown_rows is not None:
            return list(self._shown_rows)
        orderly = parent.node.role in _IN_ORDER or (parent.scrolled and not scene.toolkit.web) or count > 8 * GROUP
        if not orderly or count <= 2 * GROUP:
            return None

        async def measure(indexes: list[int]) -> list[Rect | None]:
            paths = await self._paths(indexes)
            if len(paths) != len(indexes):
                return [None] * len(indexes)
            return [parent.projection.rect(extents) for extents in await scene.link.ask_each(paths, scene.extents)]

        stretch = await in_view(count, parent.inner, measure)
        return None if stretch is None else sorted({*range(_ENDS), *stretch, *range(count - _ENDS, count)})

    async def _places(self, paths: list[str]) -> list[Place]:
        scene, parent = self._scene, self._parent
        if scene.toolkit is Toolkit.OFFICE and parent.in_document:
            listed = await scene.nodes(paths)
            for node in listed:
                writer.mark_listed(node)
            self.partial |= parent.node.native_role == Role.DOCUMENT_TEXT
            return [enter(scene, parent, node) for node in listed]
        in_bulk = scene.bulk.nodes(paths) if scene.bulk else None
        sifts = len(paths) > 2 and self._reach is not Sight.HIDDEN
        measured = scene.toolkit is Toolkit.QT or (scene.toolkit in (Toolkit.GTK3, Toolkit.JAVA) and parent.scrolled)
        measured &= parent.sight is not Sight.HIDDEN
        if in_bulk is not None:
            nodes = [node for node in in_bulk if not sifts or self._may_be_in_reach(node.state)]
            await scene.measure(nodes if measured else [])
        elif sifts:
            # One call each rules most of the unseen ones out.
            every = zip(paths, map(state_bits, await scene.link.ask_each(paths, calls.STATE)), strict=True)
            kept = [(path, state) for path, state in every if self._may_be_in_reach(state)]
            nodes = await scene.nodes([path for path, _ in kept], measured, [state for _, state in kept])
        else:
            nodes = await scene.nodes(paths, measured)
        return self._within_reach([enter(scene, parent, node) for node in nodes if self._counts(node)])

    def _may_be_in_reach(self, state: int) -> bool:
        if state & State.SHOWING:
            return True
        if not state & State.VISIBLE:
            return False
        if self._parent.in_document and self._reach is Sight.SHOWN:
            self.partial = True
            return False
        return self._parent.scrolled

    def _counts(self, node: Node) -> bool:
        # LibreOffice keeps a copy of the menu bar that GTK shows for it.
        bar = self._scene.toolkit is Toolkit.OFFICE and node.native_role == Role.MENU_BAR
        return not (bar and self._parent.node.native_role == Role.ROOT_PANE)

    def _within_reach(self, places: list[Place]) -> list[Place]:
        if self._reach is Sight.SHOWN and any(place.sight is Sight.OFFSCREEN for place in places):
            self.partial = True
        return [place for place in places if place.sight <= self._reach]
