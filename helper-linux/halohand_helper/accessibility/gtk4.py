"""What GTK 4 leaves for a client to work out: which widgets are really there, and what they are called."""

import re

from . import calls
from .geometry import holds, middle, mostly_within
from .native import Role, State
from .node import Node
from .place import Place, Sight, enter
from .scene import Scene
from .vocabulary import CONTROLS, is_enabled

# A widget with no name gives its class's. Apps' own classes can be told from words only where words are unlikely.
_LIBRARY_CLASS = re.compile(r"(Gtk|Adw|Panel)[A-Z]\w+")
_ANY_CLASS = re.compile(r"([A-Z][a-z]+){2,}")
_STOCK_NAMES = {"tab": "Tab", "tablist": "Tab list"}
_CONTAINERS = frozenset({"generic", "group", "scrollarea", "list", "table", "tree", "menu", "scrollbar", "tablist"})
_LARGEST_PILE = 32
_DECORATIONS = frozenset({"GtkBuiltinIcon", "GtkGizmo", "GtkPanedHandle"})


def given_name(role: str, name: str) -> str:
    if role == "text":
        return "" if name == "GtkLabel" else name
    if _LIBRARY_CLASS.fullmatch(name) or (role not in CONTROLS and _ANY_CLASS.fullmatch(name)):
        return ""
    # A stack's tab keeps its mnemonic's mark, so the label inside it is the better name.
    if name == _STOCK_NAMES.get(role) or (role == "tab" and "_" in name):
        return ""
    # A button's label is counted once as its content and once as its label.
    half = name[: len(name) // 2]
    return half if role == "button" and name == f"{half} {half}" else name


async def places(scene: Scene, parent: Place, nodes: list[Node]) -> list[Place]:
    """The places of these siblings. Only those that could be out of sight are measured."""
    nodes = [node for node in nodes if node.count or node.name not in _DECORATIONS]
    whole = parent.node.role != "list" and (not parent.box or holds(parent.view, parent.box))
    pages = [node for node in nodes if is_page(node)]
    if pages:
        contents = {page.path: await scene.children(page) for page in pages}
        nodes = [each for node in nodes for each in contents.get(node.path, [node])]
    doubtful = [node for node in nodes if pages or not whole or node.role in _CONTAINERS or parent.node.name]
    await scene.measure(doubtful)
    found = [enter(scene, parent, node) for node in nodes]
    if may_be_covered(parent, bool(pages)):
        await _hide_covered(scene, [place for place in found if place.sight is Sight.SHOWN and place.box], bool(pages))
    return found


def may_be_covered(parent: Place, paged: bool) -> bool:
    """Stacks put their children on top of each other, and so may any container with no role."""
    return 1 < parent.node.count <= _LARGEST_PILE and (paged or parent.node.native_role == Role.FILLER)


def is_page(node: Node) -> bool:
    """A stack's page is no widget. It is the only panel with a name, and it stands around exactly one."""
    return node.native_role == Role.PANEL and bool(node.name) and node.count == 1 and node.extents is None


async def _hide_covered(scene: Scene, siblings: list[Place], paged: bool) -> None:
    """A page that has gone to the back keeps its last size. It gives itself away by having nothing at any point."""
    piled = [
        (place, place.box)
        for place in siblings
        if place.box
        and (paged or place.node.count)
        and is_enabled(place.node.state)
        and any(other is not place and other.box and mostly_within(place.box, other.box) for other in siblings)
    ]
    asked = [
        scene.link.ask(place.node.path, scene.at_point(*place.projection.back(*middle(box)))) for place, box in piled
    ]
    hits = [calls.path_of((await reply)[0]) for reply in asked]
    if any(hits):
        for (place, _), hit in zip(piled, hits, strict=True):
            if not hit:
                place.sight = Sight.HIDDEN


def wraps_button(node: Node) -> bool:
    """A menu button is a button around the one that can be pressed."""
    return node.role == "button" and node.count > 0 and not node.state & State.FOCUSABLE
