"""One window as its app shows it, for the length of one request."""

from dataclasses import dataclass
from zlib import crc32

from ..parts import Rect, Window
from . import calls
from .app import App
from .bulk import Bulk
from .connection import Link
from .geometry import Projection
from .handles import Handles, gone
from .native import Role
from .node import Node, coordinates, probe
from .toolkits import Toolkit
from .wire import Call


@dataclass
class Scene:
    app: App
    link: Link
    toolkit: Toolkit
    window: Window
    handles: Handles
    frame: Node
    # The app's other top-level objects that are this window's menus and popups.
    popups: list[Node]
    projection: Projection
    # Another window of the app says that it is a modal dialog, which would get this one's keys.
    behind_dialog: bool
    bulk: Bulk | None = None

    @property
    def extents(self) -> Call:
        return calls.EXTENTS[coordinates(self.toolkit)]

    @property
    def view(self) -> Rect:
        return Rect(0, 0, self.window.bounds.width, self.window.bounds.height)

    @property
    def popup_areas(self) -> list[Rect]:
        x, y = self.window.bounds[:2]
        return [Rect(popup.x - x, popup.y - y, popup.width, popup.height) for popup in self.window.popups]

    def at_point(self, x: int, y: int) -> Call:
        return calls.at_point(x, y, coordinates(self.toolkit))

    async def nodes(self, paths: list[str], measured: bool = False, states: list[int] | None = None) -> list[Node]:
        return await probe(self.link, self.toolkit, paths, measured, states)

    async def node(self, path: str | None) -> Node:
        found = await self.nodes([path], measured=True) if path else []
        if not found:
            raise gone()
        return found[0]

    async def children(self, parent: Node, measured: bool = False) -> list[Node]:
        """For a parent with few of them."""
        if not parent.count:
            return []
        if self.bulk and not measured and (known := self.bulk.children(parent)) is not None:
            return known
        return await self.nodes(await self.child_paths(parent.path), measured)

    async def child_paths(self, parent: str) -> list[str]:
        return calls.own_paths(await self.link.one(parent, calls.CHILDREN), self.app.name)

    async def measure(self, nodes: list[Node]) -> None:
        if missing := [node for node in nodes if node.extents is None]:
            replies = await self.link.ask_each([node.path for node in missing], self.extents)
            for node, extents in zip(missing, replies, strict=True):
                node.extents = extents

    def handle(self, node: Node) -> str:
        if self.toolkit is Toolkit.QT:
            return self.handles.of(node.path, "as", *qt_identity(node))
        return self.handles.of(node.path)


def qt_identity(node: Node) -> tuple[int, ...]:
    """Qt gives the number of its newest object to the next one, if the newest has died by then."""
    if node.native_role == Role.PAGE_TAB:
        # It stands for a place in the bar, whichever tab is there. A star only marks unsaved changes.
        return node.native_role, crc32(node.name.strip("* ").encode()) % 10**9
    return (node.native_role,)
