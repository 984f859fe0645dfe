"""What an element's surroundings say about it: whether it can be seen, where, and what it is part of."""

from dataclasses import dataclass
from enum import IntEnum

from ..parts import Rect
from ..rectangles import overlap
from .geometry import Projection
from .native import Role, State
from .node import Node
from .scene import Scene
from .toolkits import Toolkit


class Sight(IntEnum):
    SHOWN = 0
    OFFSCREEN = 1
    HIDDEN = 2


REACH = {"visible": Sight.SHOWN, "reachable": Sight.OFFSCREEN, "all": Sight.HIDDEN}
_SCROLLERS = frozenset({"scrollarea", "document", "table", "tree"})
# The most that a GTK 4 popover differs from its window.
_MARGIN = 48
_IN_COMBO = {"menu": "listbox", "list": "listbox", "menuitem": "option", "listitem": "option"}


@dataclass(slots=True)
class Place:
    node: Node
    parent: "Place | None"
    sight: Sight
    projection: Projection
    # The element's whole area, if it was measured, and the view through which it shows.
    box: Rect | None
    view: Rect
    # The view through which its children show.
    inner: Rect
    scrolled: bool = False
    in_document: bool = False
    in_combo: bool = False
    popup: bool = False

    @property
    def bounds(self) -> Rect | None:
        return overlap(self.box, self.view) if self.box and self.sight is Sight.SHOWN else None

    def ancestors(self) -> list["Place"]:
        """Nearest first."""
        found, place = [], self.parent
        while place:
            found.append(place)
            place = place.parent
        return found

    def nearest(self, *roles: str) -> "Place | None":
        return next((place for place in self.ancestors() if place.node.role in roles), None)


def _is_gecko_prompt(scene: Scene) -> bool:
    """It is a page with no document around it, and its question is in a section that does not claim to show."""
    return scene.toolkit is Toolkit.GECKO and bool(scene.frame.state & State.MODAL)


def top_place(scene: Scene, node: Node) -> Place:
    box = scene.projection.rect(node.extents)
    if node.path == scene.frame.path:
        prompt = _is_gecko_prompt(scene)
        node.role = node.role if node.role in ("dialog", "alert") else "dialog" if prompt else "window"
        return Place(node, None, Sight.SHOWN, scene.projection, scene.view, scene.view, scene.view, in_document=prompt)
    sight = Sight.SHOWN if box and node.state & State.SHOWING else Sight.HIDDEN
    return Place(node, None, sight, scene.projection, box, box or scene.view, box or scene.view, popup=True)


def _popover_area(scene: Scene, parent: Place, node: Node, box: Rect) -> Rect | None:
    """A GTK 4 popover gives about its true size, but the position of the widget that it hangs on."""
    taken = [place.box for place in (parent, *parent.ancestors()) if place.popup]
    free = [area for area in scene.popup_areas if area not in taken]
    misfits = sorted((abs(area.width - box.width) + abs(area.height - box.height), area) for area in free)
    leeway = _MARGIN if node.role == "menu" or "Popover" in node.name.removesuffix("PopoverContent") else 2
    return misfits[0][1] if misfits and misfits[0][0] <= leeway else None


def _sight(toolkit: Toolkit, node: Node, parent: Place, box: Rect | None, view: Rect) -> Sight:
    beyond = box is not None and not overlap(box._replace(width=box.width or 1, height=box.height or 1), view)
    if not node.state & (State.VISIBLE | State.SHOWING):
        # Qt says so of the rows that are scrolled away too.
        in_rows = toolkit is Toolkit.QT and parent.node.state & State.MANAGES_DESCENDANTS and box
        return Sight.OFFSCREEN if in_rows else Sight.HIDDEN
    if toolkit is Toolkit.QT and parent.node.role == "combobox" and not box:
        # The list of a shut box claims to show.
        return Sight.HIDDEN
    if toolkit.web and parent.node.role == "combobox" and node.role == "menu":
        return parent.sight if parent.node.state & State.EXPANDED else Sight.HIDDEN
    if toolkit is Toolkit.GECKO and parent.node.native_role == Role.MENU and not node.state & State.VISIBLE:
        # The items of a menu that has been open go on claiming to show.
        return Sight.HIDDEN
    if toolkit is Toolkit.GTK4:
        # It says nothing of showing, and gives no size to what it has not laid out.
        if node.extents is not None and not (node.extents[2] > 0 and node.extents[3] > 0):
            unlaid_row = parent.scrolled and node.role in ("listitem", "option", "row", "cell")
            return (
                Sight.OFFSCREEN if unlaid_row or (parent.sight is Sight.OFFSCREEN and not parent.box) else Sight.HIDDEN
            )
        return (Sight.OFFSCREEN if parent.scrolled else Sight.HIDDEN) if beyond else parent.sight
    if node.role == "cell" and toolkit is Toolkit.GTK3 and node.extents:
        # Every cell claims to show, and so does every renderer in it, used or not.
        if node.extents[2] <= 0:
            return Sight.HIDDEN
        if not box:
            return Sight.OFFSCREEN
    if node.state & State.SHOWING:
        return Sight.OFFSCREEN if beyond and not toolkit.web else Sight.SHOWN
    # GTK 3 gives a widget that is scrolled away no position, but still its size.
    laid_out = node.extents is not None and min(node.extents[2:]) > 1 and parent.node.role != "tab"
    return Sight.OFFSCREEN if parent.in_document or (parent.scrolled and laid_out) else Sight.HIDDEN


def enter(scene: Scene, parent: Place, node: Node) -> Place:
    toolkit, projection, view = scene.toolkit, parent.projection, parent.inner
    scene.app.note_parent(node.path, parent.node.path)
    box = projection.rect(node.extents)
    if toolkit is Toolkit.OFFICE and box and parent.box and box[2:] == parent.box[2:]:
        # LibreOffice's own objects leave the menu bar out of their positions, and the GTK widgets among them do not.
        projection, box = projection.moved(box, parent.box), parent.box
    if toolkit.gtk3_widgets and node.native_role == Role.VIEWPORT and node.state & State.VISIBLE:
        # Once it is scrolled, GTK 3 takes a viewport to be out of its own view.
        node.state |= State.SHOWING
        box = box or parent.box
    if node.native_role == Role.SECTION and node.state & State.VISIBLE and _is_gecko_prompt(scene):
        node.state |= State.SHOWING
    popup = False
    if toolkit is Toolkit.GTK4 and scene.window.popups and box and (area := _popover_area(scene, parent, node, box)):
        # Its margin shows as its distance from that widget. Later versions give its true position.
        hung = parent.box if parent.box and abs(parent.box.x - box.x) + abs(parent.box.y - box.y) <= _MARGIN else box
        projection, box, view, popup = projection.moved(hung, area), area, area, True
    elif (toolkit is not Toolkit.GTK4 or scene.window.popups_unknown) and _leaves_window(node, parent):
        view, popup = box or view, True
    sight = _sight(toolkit, node, parent, box, view)
    # A web element can show outside a parent that does not, and an open menu under an item that is folded away.
    if not (toolkit.web or popup) or parent.sight is Sight.HIDDEN:
        sight = max(sight, parent.sight)
    if parent.in_combo or parent.node.role == "listbox":
        node.role = _IN_COMBO.get(node.role, node.role)
    if node.role == "window":
        # Qt calls any framed panel a window.
        node.role = "generic"
    _drop_borrowed_states(toolkit, node, parent.node)
    scrolls = node.role in _SCROLLERS or node.native_role == Role.VIEWPORT
    # Every Qt widget clips its children, and no role tells which of them scroll. GTK 4's rows slide under headers.
    clips = scrolls or toolkit is Toolkit.QT or (toolkit is Toolkit.GTK4 and node.role == "list" and parent.scrolled)
    inner = (overlap(box, view) or Rect(box.x, box.y, 0, 0)) if box and clips else view
    return Place(
        node,
        parent,
        sight,
        projection,
        box,
        view,
        inner,
        scrolled=scrolls or (parent.scrolled and not popup),
        in_document=parent.in_document or node.role == "document",
        in_combo=parent.in_combo or node.role == "combobox",
        popup=popup,
    )


def _drop_borrowed_states(toolkit: Toolkit, node: Node, parent: Node) -> None:
    if toolkit is Toolkit.GTK3 and parent.role == "cell":
        node.state &= ~(State.FOCUSED | State.EXPANDABLE | State.EXPANDED)
    elif toolkit is Toolkit.QT and parent.state & State.MANAGES_DESCENDANTS and not parent.state & State.FOCUSED:
        # A view's current item is called focused, wherever the focus is.
        node.state &= ~State.FOCUSED


def _leaves_window(node: Node, parent: Place) -> bool:
    """Whether it is drawn in a window of its own, which nothing around it clips."""
    above = parent.node
    if above.role == "combobox":
        return node.role in ("menu", "list", "listbox", "window", "scrollarea")
    return node.role == "menu" or (above.native_role == Role.MENU and above.role == "menuitem")
