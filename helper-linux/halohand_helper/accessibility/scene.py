"""One window as its app shows it, for the length of one request."""

from dataclasses import dataclass

from ..parts import Rect, Window
from . import calls
from .app import App
from .connection import Connection
from .geometry import Projection, fit, overlap, placed
from .handles import Handles, gone
from .native import Role, State, state_bits
from .node import Node
from .toolkits import Toolkit
from .vocabulary import role_of
from .wire import Call

# How far a frame's extents may be from a window's for the two to be one, when their titles differ.
_SAME_OUTLINE = 12


async def probe(link: Connection, toolkit: Toolkit, paths: list[str], extents: Call | None = None) -> list[Node]:
    """Those of the objects that still exist."""
    asked = (calls.STATE, calls.ROLE, calls.NAME, extents) if extents else (calls.STATE, calls.ROLE, calls.NAME)
    replies = await link.ask_each(paths, *asked)
    nodes = []
    for index, path in enumerate(paths):
        words, role, name, *rest = replies[index * len(asked) : (index + 1) * len(asked)]
        state = state_bits(words)
        if role is not None and not state & State.DEFUNCT:
            nodes.append(Node(path, role, state, name or "", role_of(toolkit, role, state), *rest))
    return nodes


def extents_call(toolkit: Toolkit) -> Call:
    """GTK 4 does not know where on the screen its windows are."""
    return calls.EXTENTS[calls.WINDOW if toolkit is Toolkit.GTK4 else calls.SCREEN]


@dataclass
class Scene:
    app: App
    link: Connection
    toolkit: Toolkit
    window: Window
    handles: Handles
    frame: Node
    popups: list[Node]
    projection: Projection

    @property
    def extents(self) -> Call:
        return extents_call(self.toolkit)

    @property
    def view(self) -> Rect:
        return Rect(0, 0, self.window.bounds.width, self.window.bounds.height)

    async def nodes(self, paths: list[str], measured: bool = False) -> list[Node]:
        return await probe(self.link, self.toolkit, paths, self.extents if measured else None)

    async def node(self, path: str | None) -> Node:
        found = await self.nodes([path], measured=True) if path else []
        if not found:
            raise gone()
        return found[0]

    async def children(self, path: str) -> list[Node]:
        return await self.nodes(calls.paths(await self.link.one(path, calls.CHILDREN)))

    def box(self, node: Node) -> Rect | None:
        return self.projection.rect(node.extents)

    def handle(self, node: Node) -> str:
        # Qt gives the number of its newest object to the next one, if the newest has died by then.
        return (
            self.handles.of(node.path, "as", node.native_role)
            if self.toolkit is Toolkit.QT
            else self.handles.of(node.path)
        )


def match_frame(tops: list[Node], window: Window, positioned: bool) -> tuple[Node, Projection] | None:
    """The top-level object that is this window, and its projection onto the screen."""
    ranked = []
    for order, top in enumerate(tops):
        distance, projection = fit(top.extents or (0, 0, 0, 0), [window.bounds, window.frame], positioned)
        titled = top.name == window.title
        # Browsers add a profile's name, or a note about the page, to the accessible title.
        alike = bool(top.name and window.title) and (top.name in window.title or window.title in top.name)
        if titled or alike or distance <= _SAME_OUTLINE:
            showing = bool(top.state & State.SHOWING)
            ranked.append(
                ((showing != window.shown, distance > _SAME_OUTLINE, not titled, distance, order), projection)
            )
    if not ranked:
        return None
    rank, projection = min(ranked)
    return tops[rank[-1]], projection


async def find_scene(app: App, window: Window, run: str) -> Scene | None:
    link = await app.link()
    paths = calls.paths(await link.one(calls.ROOT, calls.CHILDREN))
    tops = await probe(link, app.toolkit, paths, extents_call(app.toolkit))
    match = match_frame(tops, window, positioned=app.toolkit is not Toolkit.GTK4)
    if not match:
        return None
    frame, on_screen = match

    def is_popup(top: Node) -> bool:
        if top is frame or not top.state & State.SHOWING or not placed(top.extents) or top.native_role == Role.TOOL_TIP:
            return False
        box = on_screen.rect(top.extents)
        shared = [both for popup in window.popups if box and (both := overlap(box, popup))]
        return bool(box) and any(2 * both.width * both.height > box.width * box.height for both in shared if box)

    projection = Projection(on_screen.scale, on_screen.x - window.bounds.x, on_screen.y - window.bounds.y)
    handles = Handles(run, window.pid, window.start, app.name)
    return Scene(app, link, app.toolkit, window, handles, frame, list(filter(is_popup, tops)), projection)
