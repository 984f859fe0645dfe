"""What GTK 4 leaves for a client to work out: which widgets are really there, and what they are called.

It has no state for showing, and a widget that has gone out of sight keeps its last extents. Such a widget gives itself
away by having nothing at any point.
"""

import re

from ..rectangles import overlap
from . import calls
from .geometry import middle, mostly_within
from .native import Role, State
from .node import Node
from .place import Place, Sight, enter
from .scene import Scene
from .vocabulary import CONTROLS, is_enabled

# A widget with no name gives its class's. Apps' own classes can be told from words only where words are unlikely.
_WIDGET_CLASS = re.compile(r"(Gtk|Adw)[A-Z]\w+|([A-Z][a-z]+)+(View|Entry|Button|Row)")
_ANY_CLASS = re.compile(r"([A-Z][a-z]+){2,}")
_STOCK_NAMES = {"tab": "Tab", "tablist": "Tab list"}
_DECORATIONS = frozenset({"GtkBuiltinIcon", "GtkGizmo", "GtkPanedHandle"})
# A list view has widgets for about this many rows around those in view, and none for the rest.
MOST_ROWS = 200
_LARGEST_PILE = 32
_DEEPEST_ROW = 24


def given_name(role: str, name: str) -> str:
    if role == "text":
        return "" if name == "GtkLabel" else name
    if _WIDGET_CLASS.fullmatch(name) or (role not in CONTROLS and _ANY_CLASS.fullmatch(name)):
        return ""
    # A stack's tab keeps its mnemonic's mark, so the label inside it is the better name.
    if name == _STOCK_NAMES.get(role) or (role == "tab" and "_" in name):
        return ""
    # A button's label is counted once with its mnemonic's mark and once without.
    unmarked = name.replace("_", "", 1)
    half = unmarked[: len(unmarked) // 2]
    return half if role == "button" and unmarked == f"{half} {half}" else name


def wraps_button(node: Node) -> bool:
    """A menu button is a button around the one that can be pressed."""
    return node.role == "button" and node.count > 0 and not node.state & State.FOCUSABLE


def is_arrow(part: Node) -> bool:
    """Of a menu item's parts. A check mark is further down."""
    return part.name == "GtkBuiltinIcon"


def is_page(node: Node) -> bool:
    """A stack's page, which is no widget and stands around exactly one. Some calls show it and others skip it."""
    return node.native_role == Role.PANEL and node.count == 1 and node.extents is None


async def places(scene: Scene, parent: Place, nodes: list[Node]) -> list[Place]:
    nodes = [node for node in nodes if node.count or node.name not in _DECORATIONS]
    await scene.measure(nodes)
    if any(map(is_page, nodes)):
        nodes = [each for node in nodes for each in (await scene.children(node, True) if is_page(node) else [node])]
    found = [enter(scene, parent, node) for node in nodes]
    # An overlay's children lie on each other by design, and need not take clicks.
    if 1 < len(found) <= _LARGEST_PILE and parent.node.name != "GtkOverlay" and not is_rows(parent):
        await _hide_covered(scene, [place for place in found if place.sight is Sight.SHOWN])
    return found


async def answers_pointing(scene: Scene, place: Place) -> bool:
    if not place.box:
        return False
    box, (x, y) = place.box, middle(place.box)
    # One point can fall on a part that takes no clicks.
    points = ((x, y), (box.x + box.width // 5, box.y + box.height // 5), (x + box.width // 3, y + box.height // 3))
    return bool(
        calls.paths(
            await scene.link.ask(place.node.path, *(scene.at_point(*place.projection.back(*point)) for point in points))
        )
    )


async def _hide_covered(scene: Scene, siblings: list[Place]) -> None:
    boxes = [place.box for place in siblings if place.box]
    piled = [
        place
        for place in siblings
        if (box := place.box) and is_enabled(place.node.state) and sum(mostly_within(box, other) for other in boxes) > 1
    ]
    hits = [await answers_pointing(scene, place) for place in piled]
    if any(hits):
        for place, hit in zip(piled, hits, strict=True):
            if not hit:
                place.sight = Sight.HIDDEN


async def first_label(scene: Scene, node: Node) -> str:
    for child in await scene.children(node):
        if name := child.name if child.role == "text" else await first_label(scene, child):
            return name
    return ""


def lists_rows_in_view_alone(scene: Scene) -> bool:
    """So it is in 4.18, and not in 4.8. A row's index then says nothing of its position."""
    return _version(scene) > (4, 8)


def ignores_selecting(scene: Scene, node: Node) -> bool:
    """From 4.14 a text view takes no caret and no selection, though a field does."""
    return _version(scene) >= (4, 14) and bool(node.state & State.MULTI_LINE)


def _version(scene: Scene) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", scene.app.version)[:2]))


async def has_unlisted_rows(scene: Scene, rows: Place) -> bool:
    if not lists_rows_in_view_alone(scene):
        return rows.node.count >= MOST_ROWS
    # A list that ends above its bottom edge is all in view.
    box = rows.box
    return not box or await _row_at(scene, rows, box.x + box.width // 2, box.y + box.height - 1, -1) is not None


def is_rows(place: Place) -> bool:
    return place.node.role in ("list", "listbox", "table", "tree") and place.scrolled and place.node.count > 1


async def rows_in_view(scene: Scene, rows: Place) -> range | None:
    """The indexes from the row at the list's top to the one at its bottom."""
    area = overlap(rows.box, rows.view) if rows.box else None
    if not area:
        return None
    first = await _row_at(scene, rows, area.x + min(12, area.width // 2), area.y, 1)
    last = await _row_at(scene, rows, area.x + area.width - min(24, area.width // 2), area.y + area.height - 1, -1)
    if first is None:
        return None
    return range(first, rows.node.count if last is None else last + 1)


async def _row_at(scene: Scene, rows: Place, x: int, y: int, inwards: int) -> int | None:
    for step in (1, 6, 14, 30):
        path = calls.path_of(
            await scene.link.one(rows.node.path, scene.at_point(*rows.projection.back(x, y + step * inwards)))
        )
        for _ in range(_DEEPEST_ROW):
            if not path or path == rows.node.path:
                break
            parent, index = await scene.link.ask(path, calls.PARENT, calls.INDEX)
            path = calls.path_of(parent)
            if path == rows.node.path:
                return int(index)
    return None


def put_away(place: Place) -> None:
    """For a row outside `rows_in_view`, whose extents cannot be trusted if they say otherwise."""
    if place.sight is Sight.SHOWN:
        place.sight, place.box = Sight.OFFSCREEN, None
