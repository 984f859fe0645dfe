"""Combo boxes. Each toolkit builds one from other parts; all read as a value, perhaps a field, and a list."""

from typing import TYPE_CHECKING

from . import calls, gtk4
from .branch import UNLIMITED, Branch
from .naming import tidy
from .native import State, state_bits
from .place import Place, Sight
from .scene import Scene
from .siblings import GROUP
from .toolkits import Toolkit

if TYPE_CHECKING:
    from .walk import Walk


async def read_combo_box(walk: "Walk", branch: Branch, place: Place, reach: Sight, depth: int) -> None:
    element, node, scene = branch.element, place.node, walk.scene
    if scene.toolkit.web:
        if "value" not in element and (chosen := await _web_choice(scene, place)) is not None:
            element["value"] = chosen
        if depth and node.count and (reach is Sight.HIDDEN or node.state & State.EXPANDED):
            await walk.children(branch, place, reach, depth)
        return
    if element.get("value") and not depth and node.count <= 1:
        return
    await walk.children(branch, place, max(reach if depth else Sight.SHOWN, place.sight), UNLIMITED)
    lists = [
        child for child in branch.children if any(each.role == "listbox" for each in (child, *child.descendants()))
    ]
    face = list(Branch(element, [child for child in branch.children if child not in lists]).descendants())
    fields = [each for each in face if each.role == "textbox"]
    if any(field.has("password") for field in fields):
        element.pop("value", None)
    elif fields and "value" in fields[0].element:
        element["value"] = fields[0].element["value"]
    elif not element.get("value"):
        labels = (each.element.get("name") for each in face if each.role in ("text", "button"))
        element["value"] = next(filter(None, labels), "")
        if scene.toolkit is Toolkit.GTK4 and element["value"] == node.name:
            # Later versions name the button after the box, and not after its choice.
            element["value"] = tidy(await gtk4.first_label(scene, node))
    branch.children = fields + lists if depth else []
    if scene.toolkit is Toolkit.QT and not scene.window.popups:
        _mark_choice(branch)


def _mark_choice(box: Branch) -> None:
    """The selection in Qt's shut list is whatever was last pointed at."""
    for option in (each for each in box.descendants() if each.role == "option"):
        others = [state for state in option.element.get("states", ()) if state != "selected"]
        option.element["states"] = (
            ["selected", *others] if option.element.get("name") == box.element.get("value") else others
        )


async def _web_choice(scene: Scene, place: Place) -> str | None:
    link, node = scene.link, place.node
    menu = calls.path_of(await link.one(node.path, calls.child_at(0))) if node.count else None
    if not menu:
        return None
    if calls.offers(await link.one(menu, calls.INTERFACES), "Selection"):
        option = calls.path_of(await link.one(menu, calls.SELECTED_CHILD))
    else:
        options = calls.paths(await link.one(menu, calls.CHILDREN))[: 8 * GROUP]
        states = map(state_bits, await link.ask_each(options, calls.STATE))
        option = next((path for path, state in zip(options, states, strict=True) if state & State.SELECTED), None)
    # A box that the page draws itself holds its choice as text.
    return tidy(await link.one(option or menu, calls.NAME) or "")
