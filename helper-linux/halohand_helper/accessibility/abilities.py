"""What really works on an element in its toolkit, without taking the person's focus or raising the window.

Toolkits offer much that does not: focusing a GTK 3 or Chromium element activates its window, opening a menu grabs the
person's keyboard, and Firefox accepts edits that it never makes.
"""

from . import calls, gtk4
from .native import Role, State
from .place import Sight
from .scene import Scene
from .target import Target
from .toolkits import Toolkit
from .vocabulary import CHECKS, FIELDS, MENU_ITEMS, PARAGRAPHS, RANGES, is_editable, is_enabled

_MOST_ACTIONS = 6
_CLICKS = frozenset({"click", "press", "jump", "check", "uncheck", "switch", "toggle", "clickancestor", "select"})
_STEPS = frozenset({"increase", "decrease", "increment", "decrement"})
# These toolkits show a button going down and up before they click it.
_PRESS_MS = {Toolkit.QT: 100, Toolkit.GTK4: 250}


def press_ms(toolkit: Toolkit, role: str) -> int:
    return _PRESS_MS.get(toolkit, 0) if role in ("button", "link", "tab" if toolkit is Toolkit.GTK4 else "") else 0


def _opens_popup(toolkit: Toolkit, target: Target) -> bool:
    node, parent = target.node, target.place.parent
    if node.role == "combobox" or (node.role in MENU_ITEMS and node.count and toolkit is not Toolkit.GTK4):
        return True
    if toolkit is Toolkit.GTK4:
        return node.role == "button" and bool(parent and parent.node.native_role in (Role.PUSH_BUTTON, Role.COMBO_BOX))
    # A page draws its own popups.
    return bool(node.state & State.HAS_POPUP) and not target.place.in_document


def _protocol_names(toolkit: Toolkit, target: Target, native: str) -> list[str]:
    node = target.node
    role, state = node.role, node.state
    if native == "expand or contract":
        return ["collapse" if state & State.EXPANDED else "expand"] if state & State.EXPANDABLE else []
    if native == "activate" and not toolkit.web:
        if role in FIELDS:
            return ["confirm"]
        return ["activate"] if role in ("cell", "listitem", "row") else ["press"] if role in ("button", "img") else []
    if native in _STEPS:
        return [native]
    if native not in _CLICKS or role in FIELDS | RANGES or role == "option" or _opens_popup(toolkit, target):
        return []
    if toolkit is Toolkit.GTK3 and role == "checkbox" and node.native_role == Role.TABLE_CELL:
        # It activates the row and leaves the check box as it is.
        return []
    if toolkit is Toolkit.QT and native == "toggle":
        # It does not send what a click sends, and on a cell it only flips the selection.
        return ["toggle"] if role in CHECKS or role == "button" else []
    if toolkit is Toolkit.QT and role in MENU_ITEMS and target.place.sight is Sight.SHOWN:
        # The menu would stay open.
        return []
    return ["press", "toggle"] if role in ("checkbox", "switch", "menuitemcheckbox") else ["press"]


async def native_actions(scene: Scene, path: str, interfaces: list[str] | None) -> list[str]:
    count = await scene.link.one(path, calls.ACTION_COUNT) if calls.offers(interfaces, "Action") else 0
    names = await scene.link.ask(path, *map(calls.action_name, range(min(count or 0, _MOST_ACTIONS))))
    return [(name or "").lower() for name in names]


def actions(scene: Scene, target: Target, natives: list[str]) -> dict[str, int]:
    """Each with the index of the toolkit's action."""
    found: dict[str, int] = {}
    if is_enabled(target.node.state) and scene.app.survives_dialogs:
        for index, native in enumerate(natives):
            for name in _protocol_names(scene.toolkit, target, native):
                found.setdefault(name, index)
    return found


def abilities(scene: Scene, target: Target, interfaces: list[str] | None, natives: list[str]) -> list[str]:
    toolkit, node = scene.toolkit, target.node
    found = []
    if is_enabled(node.state):
        in_sheet = target.address.part == "cell"
        if in_sheet or (toolkit is Toolkit.QT and "setfocus" in natives):
            found.append("focus")
        # A sheet's cell takes no text. Calc's formula bar offers to, and crashes when it is set from the background.
        if not toolkit.web and (node.role in FIELDS or node.role in PARAGRAPHS):
            if calls.offers(interfaces, "EditableText") and is_editable(toolkit, node.role, node.state):
                found += ("setText", "insertText")
            if calls.offers(interfaces, "Text") and not (
                toolkit is Toolkit.GTK4 and gtk4.ignores_selecting(scene, node)
            ):
                found.append("selectText")
        if calls.offers(interfaces, "Value") and (in_sheet or node.role in RANGES - {"progressbar"}):
            found.append("setNumber")
        if _selectable(scene, target):
            found.append("select")
    if _revealable(toolkit, target):
        found.append("reveal")
    return found


def _selectable(scene: Scene, target: Target) -> bool:
    toolkit, node, place = scene.toolkit, target.node, target.place
    if node.role == "option" and place.in_combo:
        return toolkit.gtk3_widgets or toolkit is Toolkit.CHROMIUM
    if target.grid and target.position and target.grid.on_demand:
        return bool(node.state & State.SELECTABLE)
    if toolkit is Toolkit.GTK4 and node.role == "listitem":
        if place.parent and place.parent.scrolled and gtk4.lists_rows_in_view_alone(scene):
            return False
        # In a longer list, a row's index is not its position.
        return bool(place.parent and place.parent.node.count <= gtk4.MOST_ROWS)
    if toolkit.web or toolkit is Toolkit.QT:
        # Where several can be selected, Chromium would add the option to them, or take it away.
        several = place.parent and place.parent.node.state & State.MULTISELECTABLE
        return node.role == "tab" or (node.role == "option" and toolkit is Toolkit.CHROMIUM and not several)
    return node.role in ("tab", "listitem", "option", "img") and bool(node.state & State.SELECTABLE)


def _revealable(toolkit: Toolkit, target: Target) -> bool:
    place = target.place
    if place.sight is Sight.HIDDEN:
        return False
    if toolkit is Toolkit.QT:
        # Its item views keep their scroll bars to themselves.
        return place.sight is Sight.OFFSCREEN and not target.grid
    return bool(place.parent and place.parent.scrolled)
