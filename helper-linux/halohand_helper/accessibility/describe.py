"""One object as an element of the protocol, as far as that can be told without reading its children."""

from ..parts import Data
from . import calls, gtk4, java
from .fields import field
from .naming import borrowed_name, names_its_choice, own_name, tidy
from .native import Role, State
from .node import Node
from .passwords import is_password
from .place import Place, Sight
from .scene import Scene
from .toolkits import Toolkit
from .vocabulary import FIELDS, RANGES, states_of

_FIRST_ACTION = calls.action_name(0)
# Named after what is written in them, before any tooltip.
NAMED_BY_CONTENT = frozenset({"button", "tab", "listitem", "option", "cell", "menuitem", "checkbox", "columnheader"})


def number(value: float) -> str:
    return f"{value:.10g}"


async def refine_role(scene: Scene, place: Place) -> None:
    """Tells apart the controls that GTK gives one role."""
    node, toolkit = place.node, scene.toolkit
    if toolkit is Toolkit.GTK4 and gtk4.wraps_button(node):
        if any(child.role == "button" for child in await scene.children(node)):
            node.role, node.name = "generic", ""
        return
    if toolkit is Toolkit.GTK4:
        toggled = "switch" if node.role == "checkbox" and not node.count else None
    elif toolkit is Toolkit.GTK3 and node.native_role == Role.TOGGLE_BUTTON:
        toggled = "switch"
    else:
        toggled = (
            "checkbox" if toolkit is Toolkit.GTK3 and node.role == "cell" and not (node.name or node.count) else None
        )
    if toggled and await scene.link.one(node.path, _FIRST_ACTION) == "toggle":
        node.role = toggled


def outline(scene: Scene, place: Place) -> Data:
    node = place.node
    element: Data = {"handle": scene.handle(node), "role": node.role}
    if name := own_name(scene.toolkit, node):
        element["name"] = name
    states = states_of(scene.toolkit, node.role, node.state)
    if place.sight is not Sight.SHOWN:
        states.append(place.sight.name.lower())
    if states:
        element["states"] = states
    return element


async def describe(scene: Scene, place: Place, value_length: int, in_full: bool = False) -> Data:
    node = place.node
    if node.role in ("button", "checkbox", "cell"):
        await refine_role(scene, place)
    if node.role == "menuitem":
        await _note_submenu(scene, place)
    handle = await java.name_item(scene, place) if java.is_item(scene.toolkit, place) else None
    element = outline(scene, place)
    if handle:
        element["handle"] = handle
    if node.role in FIELDS:
        if await is_password(scene, node):
            element.setdefault("states", []).append("password")
        else:
            element.update(await field(scene, node, value_length, in_full))
    if node.role in RANGES and not element.get("value") and _has_number(scene, node):
        if (value := await scene.link.one(node.path, calls.NUMBER)) is not None and not _blank(scene, node):
            element["value"] = number(value)
    elif node.role == "combobox":
        element.update(await _choice(scene, node, element, value_length, in_full))
    elif node.role == "text" and scene.toolkit is Toolkit.OFFICE and not node.name:
        # The fields of its status bar have text and no name.
        text = tidy(await scene.link.one(node.path, calls.ALL_TEXT) or "")
        element.update({"name": text} if text else {})
    if "name" not in element and node.role not in NAMED_BY_CONTENT:
        await borrow_name(scene, node, element)
    return element


async def _note_submenu(scene: Scene, place: Place) -> None:
    """An item that opens a submenu is collapsed or expanded, which few toolkits say."""
    node, toolkit = place.node, scene.toolkit
    if toolkit.web or not node.count:
        return
    if toolkit.gtk3_widgets:
        opens, is_open = True, bool(node.state & State.SELECTED and scene.window.may_have_popups)
    elif toolkit is Toolkit.QT:
        menus = await scene.children(node) if scene.window.may_have_popups else []
        opens, is_open = True, any(menu.state & State.SHOWING for menu in menus)
    else:
        parts = await scene.children(node)
        is_open = any(part.role == "menu" for part in parts)
        in_bar = place.parent is not None and place.parent.node.role == "menubar"
        opens = is_open or in_bar or bool(node.state & State.HAS_POPUP) or any(map(gtk4.is_arrow, parts))
    if opens:
        node.state = node.state & ~State.EXPANDED | State.EXPANDABLE | (State.EXPANDED if is_open else 0)


async def borrow_name(scene: Scene, node: Node, element: Data) -> None:
    if name := await borrowed_name(scene, node):
        element["name"] = name


def _has_number(scene: Scene, node: Node) -> bool:
    """A GTK 4 scroll bar keeps its number in a child."""
    return not (scene.toolkit is Toolkit.GTK4 and node.role == "scrollbar")


def _blank(scene: Scene, node: Node) -> bool:
    """A web page's empty number field claims to hold 0."""
    return scene.toolkit.web and node.role == "spinbutton" and bool(node.state & State.EDITABLE)


async def _choice(scene: Scene, node: Node, element: Data, value_length: int, in_full: bool) -> Data:
    if scene.toolkit.web and node.state & State.EDITABLE:
        return await field(scene, node, value_length, in_full)
    if not names_its_choice(scene.toolkit, node):
        return {}
    choice = element.pop("name", "")
    if scene.toolkit.gtk3_widgets and (path := calls.path_of(await scene.link.one(node.path, calls.SELECTED_CHILD))):
        # GTK 3 goes by the choice only if the app has given it no name.
        chosen = tidy(await scene.link.one(path, calls.NAME) or "")
        if chosen and choice and chosen != choice:
            return {"name": choice, "value": chosen}
        choice = choice or chosen
    return {"value": choice}
