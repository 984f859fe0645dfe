"""Whether what an action relies on still holds."""

from collections.abc import Mapping
from dataclasses import replace

from ..failure import Failure
from ..last_look import Glance
from ..parts import Data
from ..rectangles import contains
from . import calls
from .branch import side_by_side
from .detail import bounds_of, element_of
from .focus import find_focus
from .glance import Answers
from .native import State
from .scene import Scene
from .target import Target, locate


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
        if node.extents:
            answers.keep(node.path, scene.extents, node.extents)
    if premise.get("focused"):
        # An app that does not believe itself in front names no focus at all.
        focus = target if node.state & State.FOCUSED else await find_focus(scene)
        if focus and focus.node.path != node.path and focus.address != target.address:
            raise Failure("focus_unverified", "the app has just moved the focus to another element")
        answers.keep_focus(node)
