"""Whether another control of the same window lies over an element, and would get the click that is meant for it."""

import asyncio
import re

from ..parts import Rect
from ..rectangles import contains
from . import calls, gtk4
from .abilities import native_actions
from .branch import side_by_side
from .geometry import holds, middle
from .native import Role, State
from .node import Node
from .place import Place, enter
from .scene import Scene
from .target import place_if_there
from .toolkits import Toolkit
from .vocabulary import CELLS, CONTROLS, PARAGRAPHS

# Not the panes around these, whose middle any floating button may lie over.
_CONTENT = CELLS | PARAGRAPHS | {"row", "listitem", "treeitem", "text", "img"}
_TINY = 20
# More children than this are a list's, and lie side by side.
_LARGEST_PILE = 64
# A browser answers from what it knew, if anything, and only then has the page look.
_SECOND_HIT_S = 0.05
# Such an address says nothing of what the link's script does.
_PLACEHOLDER = re.compile(r"^javascript:|#[!0_/]?$")
_ADDRESS = calls.method("Hyperlink.GetURI", "i", 0)
# As Chromium and Firefox call it.
_PAGE_ADDRESS = [calls.method("Document.GetAttributeValue", "s", name) for name in ("URI", "DocURL")]


async def is_covered(scene: Scene, place: Place, x: int, y: int) -> bool:
    lineage = [place, *place.ancestors()]
    if any(each.popup for each in lineage):
        return False
    if scene.toolkit in (Toolkit.QT, Toolkit.GTK3, Toolkit.GTK4):
        # Their hit tests find the first child at a point, or only what has been read. The last child is drawn on top.
        return any(await side_by_side([_under_sibling(scene, each, x, y) for each in lineage]))
    page = _page_of(scene, place)
    if not page or await _hits_another(scene, place, page, x, y) is False:
        return False
    await asyncio.sleep(_SECOND_HIT_S)
    return bool(await _hits_another(scene, place, page, x, y))


async def prepare_to_point(scene: Scene, place: Place) -> None:
    """Has the page look now, so that `is_covered` gets more than a guess when a pointer's turn comes."""
    if (page := _page_of(scene, place)) and place.bounds:
        await _hit(scene, page, *middle(place.bounds))


def _page_of(scene: Scene, place: Place) -> Place | None:
    return place.nearest("document") if scene.toolkit.web and place.node.role in CONTROLS | _CONTENT else None


async def _hit(scene: Scene, page: Place, x: int, y: int) -> str | None:
    return calls.path_of(await scene.link.one(page.node.path, scene.at_point(*page.projection.back(x, y))))


async def _hits_another(scene: Scene, place: Place, page: Place, x: int, y: int) -> bool | None:
    """None if the browser does not say."""
    own = {each.node.path for each in (place, *place.ancestors())}
    path = await _hit(scene, page, x, y)
    if path in own:
        return False
    if not path or not (hit := await place_if_there(scene, path)):
        return None
    lineage = [hit, *hit.ancestors()]
    if any(each.node.path == place.node.path for each in lineage):
        return False
    others = [each for each in lineage if each.node.path not in own]
    cover = next((each for each in others if each.node.role in CONTROLS), None)
    if not cover and any(each.node.role in CELLS for each in others):
        # A sticky column header, or a cell that spans rows.
        return True
    if cover and place.node.role in CONTROLS:
        return not await _is_same_link(scene, page.node, place.node, cover.node)
    docked = [each.box for each in others if each.box and _is_docked(each.box, page)]
    if cover:
        # A link can be stretched over its card by a part that has no place of its own.
        is_there = cover.box is not None and contains(cover.box, x, y)
        return is_there and (bool(docked) or not _is_overlay(cover, place))
    # An editor draws over a tiny field, and hands it the keys.
    is_hidden_field = place.node.role == "textbox" and place.box is not None and place.box.width < _TINY
    is_banner = any(2 * box.width >= page.inner.width for box in docked)
    return is_banner and not is_hidden_field and any(await side_by_side([_listens(scene, each) for each in others]))


def _is_docked(box: Rect, page: Place) -> bool:
    """As a sticky header or footer is, a banner, or the backdrop of a dialog."""
    view = page.inner
    return min(abs(box.y - view.y), abs(box.y + box.height - view.y - view.height)) < _TINY * page.projection.scale


def _is_overlay(cover: Place, meant: Place) -> bool:
    """A card lays a control over all of its content, and a picture has one on it, to take the clicks on those."""
    if not cover.box or not meant.box:
        return False
    return holds(cover.box, meant.box) or (meant.node.role == "img" and holds(meant.box, cover.box))


async def _listens(scene: Scene, place: Place) -> bool:
    interfaces = await scene.link.one(place.node.path, calls.INTERFACES)
    return "click" in await native_actions(scene, place.node.path, interfaces)


async def _is_same_link(scene: Scene, page: Node, meant: Node, cover: Node) -> bool:
    """A card's link often lies over its title's, and leads to the same place."""
    if (meant.role, cover.role) != ("link", "link") or (cover.name and meant.name not in cover.name):
        return False
    address, other = await scene.link.ask_each([meant.path, cover.path], _ADDRESS)
    if not address or address != other or _PLACEHOLDER.search(address):
        return False
    # An empty address reads as the page's own.
    return all((own or "").partition("#")[0] != address for own in await scene.link.ask(page.path, *_PAGE_ADDRESS))


async def _under_sibling(scene: Scene, place: Place, x: int, y: int) -> bool:
    # Qt lists the windows inside a window in the order of their making.
    if not place.parent or place.node.native_role == Role.FRAME:
        return False
    paths = await _pile(scene, place.parent)
    later = paths[paths.index(place.node.path) + 1 :] if place.node.path in paths else []
    return await _has_control_at(scene, place.parent, later, x, y)


async def _pile(scene: Scene, place: Place) -> list[str]:
    node = place.node
    piles = 0 < node.count <= _LARGEST_PILE and not node.state & State.MANAGES_DESCENDANTS
    return await scene.child_paths(node.path) if piles else []


async def _has_control_at(scene: Scene, parent: Place, paths: list[str], x: int, y: int) -> bool:
    boxes = map(parent.projection.rect, await scene.link.ask_each(paths, scene.extents))
    there = [path for path, box in zip(paths, boxes, strict=True) if box and contains(box, x, y)]
    for node in await scene.nodes(there, measured=True):
        place = enter(scene, parent, node)
        if not (place.bounds and contains(place.bounds, x, y)):
            continue
        # Listing its parts also makes GTK 4 able to name them when it is pointed at.
        parts = await _pile(scene, place)
        if node.role not in CONTROLS:
            found = await _has_control_at(scene, place, parts, x, y)
        else:
            found = scene.toolkit is not Toolkit.GTK4 or await gtk4.answers_pointing(scene, place)
        if found:
            return True
    return False
