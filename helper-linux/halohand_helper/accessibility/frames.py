"""Which of an app's top-level objects is a given window, and which are its popups."""

from ..parts import Window
from . import calls, unplaced
from .app import App
from .connection import Link
from .geometry import Projection, fit, mostly_within
from .handles import Handles
from .native import Role, State
from .node import Node, probe
from .scene import Scene
from .stray_menus import StrayMenus
from .toolkits import Toolkit

# How far a frame's extents may be from a window's for the two to be one, when their titles differ.
_SAME_OUTLINE = 24
_OPEN_MODAL = State.MODAL | State.SHOWING


def match_frame(tops: list[Node], window: Window, positioned: bool) -> tuple[Node, Projection] | None:
    """The top-level object that is this window, and its projection onto the screen."""
    ranked = []
    for top in tops:
        outlines = [window.bounds, window.frame, window.surface]
        distance, projection = fit(top.extents or (0, 0, 0, 0), outlines, positioned)
        # Browsers add their own name, or a note about the page, to the accessible title.
        alike = bool(top.name and window.title) and (top.name in window.title or window.title in top.name)
        astray = abs(projection.x) + abs(projection.y) if positioned else 0
        shadowed = not (window.placed or window.title) and unplaced.with_margins(top, window.bounds)
        if alike or shadowed or distance + astray <= _SAME_OUTLINE:
            stowed = window.shown and not top.state & State.SHOWING
            rank = (stowed, top.name != window.title, not alike, round(distance, 2))
            ranked.append((rank, top, projection))
    if not ranked:
        return None
    best = min(rank for rank, _, _ in ranked)
    twins = [(top, projection) for rank, top, projection in ranked if rank == best]
    # Windows that nothing else tells apart were made in the same order on both sides.
    return twins[min(window.twin, len(twins) - 1)]


def is_popup(top: Node, window: Window, on_screen: Projection) -> bool:
    box = on_screen.rect(top.extents)
    if not box or not top.state & State.SHOWING or top.native_role == Role.TOOL_TIP:
        return False
    if window.popups_unknown:
        # A popup closes when its window loses the focus, so any that shows is this one's.
        return top.native_role in (Role.WINDOW, Role.MENU, Role.POPUP_MENU)
    # A Wayland app is sure only of a popup's size.
    pairs = ((box if window.placed else box._replace(x=popup.x, y=popup.y), popup) for popup in window.popups)
    return any(mostly_within(told, popup) and mostly_within(popup, told) for told, popup in pairs)


async def _unlisted_menus(
    app: App, link: Link, window: Window, on_screen: Projection, listed: list[Node]
) -> list[Node]:
    """No object has a context menu of Qt, or one of a GTK 3 button, as a child. Only its events tell of it."""
    heard = list(dict.fromkeys(app.appeared))
    parents = calls.paths(await link.ask_each(heard[-4:], calls.PARENT))
    paths = [path for path in dict.fromkeys(heard + parents) if all(path != popup.path for popup in listed)]
    roles = await link.ask_each(paths, calls.ROLE)
    menus = [path for path, role in zip(paths, roles, strict=True) if role in (Role.MENU, Role.POPUP_MENU)]
    return [menu for menu in await probe(link, app.toolkit, menus, measured=True) if is_popup(menu, window, on_screen)]


async def _measure_by_content(link: Link, tops: list[Node]) -> None:
    """Java gives a window no place, or adds its position twice. The pane that fills it is measured right."""
    panes = map(calls.path_of, await link.ask_each([top.path for top in tops], calls.child_at(0)))
    filled = [(top, pane) for top, pane in zip(tops, panes, strict=True) if pane]
    places = await link.ask_each([pane for _, pane in filled], calls.EXTENTS[calls.SCREEN])
    for (top, _), extents in zip(filled, places, strict=True):
        top.extents = extents


async def find_scene(app: App, link: Link, window: Window, run: str) -> Scene | None:
    tops = await probe(link, app.toolkit, calls.paths(await link.one(calls.ROOT, calls.CHILDREN)), measured=True)
    if app.toolkit is Toolkit.JAVA:
        await _measure_by_content(link, tops)
    positioned = app.toolkit is not Toolkit.GTK4
    match = match_frame(tops, window, positioned and window.placed)
    if not match:
        return None
    frame, on_screen = match
    if not window.placed:
        on_screen = await unplaced.project(link, app.toolkit, frame, window) or on_screen
    # GTK 4's popups are never top-level objects.
    popups = [top for top in tops if positioned and top is not frame and is_popup(top, window, on_screen)]
    if positioned and (window.popups_unknown or len(popups) < len(window.popups)):
        popups += await _unlisted_menus(app, link, window, on_screen, popups)
    projection = Projection(on_screen.scale, on_screen.x - window.bounds.x, on_screen.y - window.bounds.y)
    handles = Handles(run, window.pid, window.start, app.name)
    blocked = _is_behind_dialog(app.toolkit, frame, tops)
    if app.toolkit.gtk3_widgets and window.popups and not window.placed:
        scene = StrayMenus(app, link, app.toolkit, window, handles, frame, popups, projection, blocked)
        await scene.put_right(popups)
        return scene
    return Scene(app, link, app.toolkit, window, handles, frame, popups, projection, blocked)


def _is_behind_dialog(toolkit: Toolkit, frame: Node, tops: list[Node]) -> bool:
    # A combo box's list can be a modal window too.
    dialogs = [top for top in tops if top.state & _OPEN_MODAL == _OPEN_MODAL and top.native_role != Role.WINDOW]
    if toolkit in (Toolkit.GTK3, Toolkit.OFFICE, Toolkit.GECKO):
        # GTK 3 hands its newest modal dialog the keys of other windows, and lists its windows in the order of showing.
        return bool(dialogs) and dialogs[-1] is not frame
    return toolkit is Toolkit.GTK4 and bool(dialogs) and not frame.state & State.MODAL
