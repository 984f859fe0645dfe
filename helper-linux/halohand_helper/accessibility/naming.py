"""What an element is called: its own name, else its label's, else its placeholder or tooltip."""

import html
import re

from . import calls, gtk4
from .native import LABELLED_BY
from .node import Node
from .offsets import OBJECT, PADDING
from .passwords import without_masks
from .scene import Scene
from .toolkits import Toolkit
from .vocabulary import CONTROLS, MENU_ITEMS

_LABELLED = CONTROLS - {"tab", "option"} | {"progressbar", "table", "tree", "list", "listbox", "img", "canvas"}
# GTK 3 falls back on the name of an icon.
_ICON_NAME = "-symbolic"
_TAG = re.compile(r"</?[a-zA-Z][^>]*>")
_BY_TOOLTIP = CONTROLS - {"slider", "tab"} | {"img"}


def tidy(name: str) -> str:
    return name.replace(OBJECT, "").replace(PADDING, "").strip()


def names_its_choice(toolkit: Toolkit, node: Node) -> bool:
    return node.role == "combobox" and (toolkit.gtk3_widgets or toolkit is Toolkit.QT)


def own_name(toolkit: Toolkit, node: Node) -> str:
    if toolkit is Toolkit.GTK4:
        return tidy(gtk4.given_name(node.role, node.name))
    if (toolkit is Toolkit.QT and node.role == "tablist") or (toolkit.web and node.role == "row"):
        # These only repeat the tab in front, and their cells.
        return ""
    if toolkit is Toolkit.GTK3 and node.role in ("img", "combobox") and node.name.endswith(_ICON_NAME):
        return ""
    return tidy(without_masks(node.name) if toolkit.web else node.name)


async def borrowed_name(scene: Scene, node: Node) -> str:
    """For an element with no name of its own."""
    if node.role not in _LABELLED:
        return ""
    toolkit = scene.toolkit
    if toolkit is Toolkit.GTK4 and node.role not in ("textbox", *MENU_ITEMS):
        # It has looked at the labels itself.
        relations, description, attributes = None, node.description, None
        if description is None:
            description = await scene.link.one(node.path, calls.DESCRIPTION)
    else:
        asked = [calls.RELATIONS, calls.DESCRIPTION, *([calls.ATTRIBUTES] if node.role == "textbox" else [])]
        relations, description, attributes, *_ = *await scene.link.ask(node.path, *asked), None
    if labels := calls.related(relations, LABELLED_BY):
        names = [own_name(toolkit, label) for label in await scene.nodes(labels)]
        if toolkit is Toolkit.GTK4 and node.role in MENU_ITEMS and not any(names):
            # In 4.18 a menu item's label has its text, and no name.
            names = [tidy(text or "") for text in await scene.link.ask_each(labels, calls.ALL_TEXT)]
        if name := " ".join(filter(None, names)):
            return name
    attributes = attributes or {}
    if placeholder := attributes.get("placeholder-text") or attributes.get("placeholder"):
        return tidy(placeholder)
    tooltip = description or "" if node.role in _BY_TOOLTIP else ""
    if not tooltip and node.role == "img" and node.name.endswith(_ICON_NAME):
        return node.name.removesuffix(_ICON_NAME)
    # Qt's tooltips can be rich text.
    return tidy(html.unescape(_TAG.sub("", tooltip)) if toolkit is Toolkit.QT else tooltip)
