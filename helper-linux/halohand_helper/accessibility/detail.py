"""One element in full."""

import re

from ..parts import Data, Rect
from ..rectangles import overlap
from . import calls, writer
from .abilities import abilities, actions, native_actions, press_ms
from .covers import prepare_to_point
from .fields import field, marks, whole_text
from .geometry import middle, way_to
from .handles import gone
from .native import Role
from .offsets import OBJECT
from .place import Sight, enter
from .scene import Scene
from .sheets import sheet_cell, sheet_texts
from .target import Target
from .toolkits import Toolkit
from .vocabulary import FIELDS, PARAGRAPHS, RANGES
from .walk import Walk


def formatting(attributes: dict[str, str]) -> list[str]:
    weight = attributes.get("weight", "")
    found = ["bold"] if weight == "bold" or (weight.isdigit() and int(weight) >= 600) else []
    if attributes.get("style") in ("italic", "oblique"):
        found.append("italic")
    found += (key for key in ("underline", "strikethrough") if attributes.get(key, "none") not in ("none", "false", ""))
    if size := re.match(r"\d+(\.\d+)?", attributes.get("size", "")):
        found.append(f"{float(size[0]):g}pt")
    if family := attributes.get("family-name", "").strip('"'):
        found.append(family)
    return found


async def element_of(scene: Scene, target: Target, value_length: int, in_full: bool) -> Data:
    """As a read gives it, but without its children."""
    place, part = target.place, target.address.part
    reach = max(place.sight, Sight.OFFSCREEN)
    branch = await Walk(scene, value_length).visit(place, reach, 1 if part == "run" else 0, in_full)
    element = branch.element
    if part == "run":
        handle = scene.handles.of(place.node.path, part, *target.address.numbers)
        if not (runs := [child.element for child in branch.children if child.element["handle"] == handle]):
            raise gone()
        return runs[0]
    if part == "row":
        states = [state for state in element.get("states", ()) if state in ("selected", "offscreen", "hidden")]
        element = {"handle": scene.handles.of(place.node.path, part), "role": "row", "states": states}
    if target.grid and target.position:
        if target.grid.sheet:
            (text,) = await sheet_texts(target.grid, [target.position])
            states = element.get("states", [])
            return {**sheet_cell(target.grid, *target.position, text, value_length), "states": states}
        if not place.in_combo:
            element["cell"] = {"row": target.position[0], "column": target.position[1]}
    return element


async def detail(scene: Scene, target: Target, value_length: int) -> Data:
    place, node, link = target.place, target.node, scene.link
    element = await element_of(scene, target, value_length, in_full=True)
    interfaces = await link.one(node.path, calls.INTERFACES)
    natives = await native_actions(scene, node.path, interfaces)
    element["actions"] = list(actions(scene, target, natives))
    element["abilities"] = abilities(scene, target, interfaces, natives)
    if "press" in element["actions"] and (delay := press_ms(scene.toolkit, node.role)):
        element["pressMs"] = delay
    if bounds := await bounds_of(scene, target):
        element["bounds"] = bounds._asdict()
        await prepare_to_point(scene, place)
    elif place.sight is Sight.OFFSCREEN and place.box and place.view.height:
        (x, y), (dx, dy) = middle(place.view), way_to(place.box, place.view)
        if dx or dy:
            element["beyond"] = {"at": {"x": x, "y": y}, "dx": dx, "dy": dy}
    if node.role in RANGES and calls.offers(interfaces, "Value"):
        low, high = await link.ask(node.path, calls.MINIMUM, calls.MAXIMUM)
        if low is not None and high is not None and low < high:
            element["range"] = {"min": low, "max": high}
    if node.role == "cell" and "value" not in element and not target.address.part:
        element["value"] = element.get("name", "")[:value_length]
    prose = node.role in PARAGRAPHS and not target.address.part and not scene.toolkit.web
    if prose and calls.offers(interfaces, "Text"):
        element.update(await field(scene, node, value_length, in_full=True))
    if "selection" in element and (prose or node.role in FIELDS):
        start = (await marks(scene, node.path))[2]
        run = await link.one(node.path, calls.method("Text.GetAttributeRun", "ib", start, True))
        if found := formatting(run[0] if run else {}):
            element["formatting"] = found
    return element


async def bounds_of(scene: Scene, target: Target) -> Rect | None:
    place, (path, part, numbers) = target.place, target.address
    bounds = place.bounds
    guesses = scene.window.popups_unknown and scene.toolkit is not Toolkit.QT and not place.in_document
    if guesses and any(each.popup for each in (place, *place.ancestors())):
        # GTK measures a popup from the widget that it hangs on, and a click there could hit another item.
        return None
    if scene.toolkit is Toolkit.OFFICE and place.in_document and place.sight is Sight.SHOWN and not place.box:
        return await writer.feel_for(scene, place)
    if part == "row" and place.box and place.sight is not Sight.HIDDEN:
        return overlap(Rect(place.view.x, place.box.y, place.view.width, place.box.height), place.view)
    if part == "run" and bounds and scene.toolkit is Toolkit.CHROMIUM:
        # It measures a range as the whole element, but has an object for each piece of text.
        embedded = 0
        for child in await scene.children(place.node, measured=True):
            embedded += child.native_role != Role.STATIC
            if embedded == numbers[0] and child.native_role == Role.STATIC and child.name.strip():
                return enter(scene, place, child).bounds
    elif part == "run" and bounds:
        runs = (await whole_text(scene, path)).split(OBJECT)[: numbers[0] + 1]
        end = len(OBJECT.join(runs))
        asked = calls.method("Text.GetRangeExtents", "iiu", end - len(runs[-1]), end, calls.SCREEN)
        box = place.projection.rect(await scene.link.one(path, asked))
        return overlap(box, place.view) if box else bounds
    return bounds
