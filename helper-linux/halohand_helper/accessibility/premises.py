"""Whether what an action relies on still holds."""

from collections.abc import Mapping

from ..failure import Failure
from ..parts import Data
from ..rectangles import contains
from .branch import side_by_side
from .detail import bounds_of, element_of
from .scene import Scene
from .target import Target, locate


async def confirm(scene: Scene, located: Mapping[str, Target], premises: list[Data]) -> None:
    """`located` are the elements, by handle, that this look has found already."""
    await side_by_side([_confirm(scene, located.get(premise["handle"]), premise) for premise in premises])


async def _confirm(scene: Scene, target: Target | None, premise: Data) -> None:
    target = target or await locate(scene, premise["handle"])
    element = await element_of(scene, target, 0, in_full=False)
    name = element.get("name", "")
    if (element["role"], name) != (premise["role"], premise.get("name", name)):
        raise Failure("element_not_found", "the app has just begun to use the element for something else")
    if at := premise.get("at"):
        bounds = await bounds_of(scene, target)
        if not (bounds and contains(bounds, at["x"], at["y"])):
            raise Failure("element_not_clickable", "the element has just moved")
