"""Finds the element that has a window's keyboard focus."""

from ..parts import Data
from . import calls
from .branch import Branch
from .grid import open_grid
from .handles import Address
from .native import CONTROLLED_BY, State, state_bits
from .place import Place, Sight, top_place
from .scene import Scene
from .sheets import cursor
from .target import Target, cell_target, in_table, locate, place_if_there, place_of
from .vocabulary import CONTROLS, FIELDS
from .walk import Walk

# A rule that matches by state alone, and the first match anywhere under an element.
_FOCUSED: tuple[object, ...] = ([State.FOCUSED, 0], 1, {}, 1, [0, 0, 0, 0], 1, [], 1, False)
_FIND_FOCUSED = calls.method("Collection.GetMatches", "(aiia{ss}iaiiasib)uib", _FOCUSED, 1, 4, True)
# Nothing inside these can have the focus in their stead.
_FINAL = CONTROLS - {"combobox", "tab"} | {"paragraph", "heading"}


def likeliest(focused: list[Data]) -> Data | None:
    """Containers of the focus can claim it too. When in doubt, a password field must not be missed."""
    # Qt calls every widget focused that hands its focus on to the field.
    ranked = sorted(
        focused, key=lambda each: ("password" in each["states"], each["role"] in FIELDS, each["role"] in _FINAL)
    )
    return ranked[-1] if ranked else None


async def find_focus(scene: Scene) -> Target | None:
    app, window = scene.app, scene.window
    last = app.last_focus
    may_stand = last and last[0] == window.id and not window.may_have_popups
    if last and may_stand and (target := await _if_still_focused(scene, last[1])):
        return await _inside(scene, target)
    app.last_focus = None
    target = await _search(scene, Sight.SHOWN)
    if not target or (scene.toolkit.web and target.node.role == "document"):
        target = await _out_of_view(scene) or target
    if target and (target.node.role in _FINAL or target.node.state & State.MANAGES_DESCENDANTS):
        final = target.node.role in _FINAL or bool(target.place.parent and target.place.parent.in_document)
        app.last_focus = (window.id, target.node.path) if final and target.node.role != "document" else None
    return await _inside(scene, target) if target else None


async def _if_still_focused(scene: Scene, path: str) -> Target | None:
    if not state_bits(await scene.link.one(path, calls.STATE)) & State.FOCUSED:
        return None
    # A field goes on saying so in a browser's tab that is no longer in front.
    place = await place_if_there(scene, path)
    return await in_table(scene, Address(path), place) if place and place.sight is not Sight.HIDDEN else None


async def _search(scene: Scene, reach: Sight) -> Target | None:
    walk = Walk(scene, 0, 5000)
    walk.cells = False
    roots = Branch({}, [await walk.visit(top_place(scene, top), reach) for top in (scene.frame, *scene.popups)])
    element = likeliest([branch.element for branch in roots.descendants() if branch.has("focused")])
    if not element and scene.window.may_have_popups:
        # An open GTK 3 menu takes the keys without claiming the focus.
        menus = [each for each in roots.descendants() if each.role in ("menu", "menuitem", "listbox") and each.children]
        element = menus[-1].element if menus else None
    return await locate(scene, element["handle"]) if element else None


async def _out_of_view(scene: Scene) -> Target | None:
    if not scene.toolkit.web:
        return await _search(scene, Sight.OFFSCREEN) if scene.frame.state & State.ACTIVE else None
    # The browser looks through a page far quicker than it can be walked. A sheet would never come to its end.
    paths = calls.paths(await scene.link.one(scene.frame.path, _FIND_FOCUSED))
    return await in_table(scene, Address(paths[-1]), await place_of(scene, paths[-1])) if paths else None


async def _inside(scene: Scene, target: Target) -> Target:
    """A sheet keeps the focus for its cell. A browser names a field's highlighted suggestion, and not the field."""
    if scene.toolkit.web and target.node.role == "option":
        return await _suggesting_field(scene, target.place) or target
    grid = await open_grid(scene, target.place)
    if grid and grid.sheet and (position := await cursor(grid)):
        return await cell_target(grid, *position)
    return target


async def _suggesting_field(scene: Scene, option: Place) -> Target | None:
    choices = option.nearest("listbox")
    relations = await scene.link.one(choices.node.path, calls.RELATIONS) if choices else None
    for node in await scene.nodes(calls.related(relations, CONTROLLED_BY)):
        if node.state & State.EDITABLE and node.state & State.EXPANDED:
            return Target(Address(node.path), await place_of(scene, node.path))
    return None
