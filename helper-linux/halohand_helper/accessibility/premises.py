"""Whether what an action relies on still holds."""

from collections.abc import Mapping
from dataclasses import replace

from ..failure import Failure
from ..last_look import Glance
from ..parts import Data
from ..rectangles import contains
from . import calls
from .branch import side_by_side
from .covers import is_covered
from .detail import bounds_of, element_of
from .focus import find_focus
from .glance import Answers
from .native import State
from .scene import Scene
from .target import Target, locate


class NoFocus(Failure):
    """A dialog that has just opened would get the keys. Or the app has yet to learn that it has our attention."""

    def __init__(self) -> None:
        super().__init__("focus_unverified", "the element has just lost the focus")


async def confirm(scene: Scene, located: Mapping[str, Target], premises: list[Data]) -> Glance:
    """`located` are the elements, by handle, that this look has found already."""
    answers = Answers(scene.app, scene.link)
    await side_by_side([_confirm(scene, answers, located.get(premise["handle"]), premise) for premise in premises])
    return answers.still_stand


async def _confirm(scene: Scene, answers: Answers, target: Target | None, premise: Data) -> None:
    target = target or await locate(scene, premise["handle"])
    node = target.node
    answers.keep(node.path, calls.NAME, node.name)
    element = await element_of(replace(scene, link=answers), target, 0, in_full=False)
    name = element.get("name", "")
    if (element["role"], name) != (premise["role"], premise.get("name", name)):
        raise Failure("element_not_found", "the app has just begun to use the element for something else")
    if at := premise.get("at"):
        bounds = await bounds_of(scene, target)
        if not (bounds and contains(bounds, at["x"], at["y"])):
            raise Failure("element_not_clickable", "the element has just moved")
        if await is_covered(scene, target.place, at["x"], at["y"]):
            raise Failure("element_not_clickable", "another control lies over the element")
        if node.extents:
            answers.keep(node.path, scene.extents, node.extents)
    if premise.get("focused"):
        if not node.state & State.FOCUSED:
            await _confirm_focus(scene, target)
        answers.keep_focus(node)


async def _confirm_focus(scene: Scene, target: Target) -> None:
    focus = await find_focus(scene)
    if not focus:
        raise NoFocus()
    is_same = focus.node.path == target.node.path or focus.address == target.address
    # A browser calls a field's highlighted suggestion focused, and the keys still go to the field.
    if not is_same and not (scene.toolkit.web and focus.node.role == "option"):
        raise Failure("focus_unverified", "the app has just moved the focus to another element")
