"""The text of a document. An element there holds text of its own, with a mark for each child that is embedded in it."""

from typing import TYPE_CHECKING

from ..parts import Data
from . import calls
from .branch import LONGEST_NAME, Branch
from .fields import repeats_text, unpadded
from .native import State
from .offsets import OBJECT
from .place import Place, Sight, enter
from .siblings import GROUP
from .toolkits import Toolkit
from .vocabulary import CELLS, PARAGRAPHS

if TYPE_CHECKING:
    from .walk import Walk

# Their text is their name. The name that a browser makes up for them can hold the values of the fields inside.
_ONLY_TEXT = CELLS | {"text", "paragraph", "listitem"}
# Their text is their name unless they were given one.
_TEXT_OR_NAME = frozenset({"generic", "heading", "link", "treeitem", "alert", "status", "tooltip", "group"})
_PROSE = _ONLY_TEXT | _TEXT_OR_NAME | {"document", "form", "region", "dialog"}


def is_prose(toolkit: Toolkit, place: Place) -> bool:
    return place.in_document and (place.node.role in _PROSE if toolkit.web else place.node.role in PARAGRAPHS)


async def read_prose(walk: "Walk", branch: Branch, place: Place, reach: Sight, depth: int) -> None:
    element, node, scene = branch.element, place.node, walk.scene
    many = node.count > 8 * GROUP
    text = OBJECT if many else unpadded(scene.toolkit, await scene.link.one(node.path, calls.ALL_TEXT) or "")
    runs = [run.strip() for run in text.split(OBJECT)]
    longest = max(walk.value_length, LONGEST_NAME)
    if any(len(run) > longest for run in runs):
        element["partial"] = True
        runs = [run[:longest] for run in runs]
    if node.role in _ONLY_TEXT and text.strip():
        element.pop("name", None)
    if len(runs) == 1 and (runs[0] or not node.count):
        if runs[0] and "name" not in element and node.role in _ONLY_TEXT | _TEXT_OR_NAME:
            element.update(name=runs[0], role="text" if node.role == "generic" else node.role)
        elif runs[0] and runs[0] != element.get("name") and depth:
            branch.children = [_run(walk, place, 0, runs[0])]
    elif depth and any(runs):
        await _mixed(walk, branch, place, runs, reach, depth)
    elif depth:
        await walk.children(branch, place, reach, depth)
    if node.role == "document" and node.state & State.BUSY:
        # It is still loading, or still being described.
        element["partial"] = True
    if node.role == "document" and branch.has("focused") and walk.cells:
        # A page has the focus whenever nothing in it does, which tells nobody anything.
        element["states"].remove("focused")


async def _mixed(walk: "Walk", branch: Branch, place: Place, runs: list[str], reach: Sight, depth: int) -> None:
    scene = walk.scene
    embedded = [node for node in await scene.children(place.node) if not repeats_text(scene.toolkit, node)]
    if scene.toolkit is Toolkit.CHROMIUM and len(embedded) != len(runs) - 1:
        await walk.children(branch, place, reach, depth)
        return
    places = [enter(scene, place, node) for node in embedded]
    children = iter(await walk.visit_all([each for each in places if each.sight <= reach], reach, depth - 1))
    for index in range(max(len(runs), len(places))):
        # Text between two children that are both scrolled away is taken to be so too.
        beside = places[max(index - 1, 0) : index + 1]
        if index < len(runs) and runs[index] and (len(beside) < 2 or any(each.sight <= reach for each in beside)):
            branch.children.append(_run(walk, place, index, runs[index]))
        if index < len(places) and places[index].sight <= reach:
            branch.children.append(next(children))
    if reach is Sight.SHOWN and any(each.sight is Sight.OFFSCREEN for each in places):
        branch.element["partial"] = True


def _run(walk: "Walk", place: Place, index: int, text: str) -> Branch:
    element: Data = {"handle": walk.scene.handles.of(place.node.path, "run", index), "role": "text", "name": text}
    if place.sight is not Sight.SHOWN:
        element["states"] = [place.sight.name.lower()]
    return Branch(element)
