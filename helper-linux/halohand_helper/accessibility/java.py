"""Swing's quirks.

Its wrapper hands text over in an encoding of its own, in which an emoji is not valid. The items of a list, table or
tree are labels that are made anew each time they are asked for, so they go by their places.
"""

from . import calls
from .connection import Link
from .native import Role, State
from .place import Place, enter
from .scene import Scene
from .toolkits import Toolkit

_PIECE = 64
_ITEM_ROLES = {"list": "listitem", "table": "cell", "tree": "treeitem"}


async def mended_text(link: Link, path: str, start: int, end: int) -> str:
    """For a range that has come back empty. A piece that holds an emoji is fetched a UTF-16 unit at a time."""
    spans = [range(at, min(at + _PIECE, end)) for at in range(start, end, _PIECE)]
    pieces = await link.ask(path, *(calls.text_between(span.start, span.stop) for span in spans))
    for index, span in enumerate(spans):
        if not pieces[index]:
            units = await link.ask(path, *(calls.method("Text.GetCharacterAtOffset", "i", at) for at in span))
            pieces[index] = "".join(chr(unit or 0xFFFD) for unit in units)
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def is_item(toolkit: Toolkit, place: Place) -> bool:
    if toolkit is not Toolkit.JAVA:
        return False
    if place.node.state & State.TRANSIENT:
        return True
    # A tree's items and a table's headers do not say so. They are the labels on what fills a viewport.
    holder = next((each for each in place.ancestors() if each.node.native_role != Role.LABEL), None)
    around = holder and holder.parent
    return place.node.native_role == Role.LABEL and around is not None and around.node.native_role == Role.VIEWPORT


async def name_item(scene: Scene, place: Place) -> str:
    """Sets its role, and gives its handle: the lasting object above it, and the index at each level below that."""
    paths: list[str] = []
    owner = place
    while is_item(scene.toolkit, owner) and owner.parent:
        paths.insert(0, owner.node.path)
        owner = owner.parent
    if place.node.role == "text" and place.node.name:
        role = "option" if place.in_combo else _ITEM_ROLES.get(owner.node.role)
        place.node.role = role or "text"
    indexes = await scene.link.ask_each(paths, calls.INDEX)
    if any(index is None or index < 0 for index in indexes):
        return scene.handle(place.node)
    return scene.handles.of(owner.node.path, "item", *indexes)


async def item_at(scene: Scene, place: Place, indexes: tuple[int, ...]) -> Place:
    for index in indexes:
        path = calls.path_of(await scene.link.one(place.node.path, calls.child_at(index)))
        place = enter(scene, place, await scene.node(path))
    await name_item(scene, place)
    return place
