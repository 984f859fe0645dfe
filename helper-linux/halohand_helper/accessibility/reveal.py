"""Scrolls an element into view. Only browsers do that on request; elsewhere the scroll bars around it are moved."""

import asyncio

from ..failure import Failure
from ..parts import Action
from . import calls
from .geometry import way_to
from .native import State
from .node import Node
from .place import Place, Sight
from .scene import Scene
from .target import Target, locate
from .toolkits import Toolkit

_ANYWHERE = 6
_ATTEMPTS = 8
# GTK lays out and browsers report on their next frame.
_FRAME = 0.02


async def reveal(scene: Scene, action: Action, target: Target, handle: str) -> None:
    for attempt in range(_ATTEMPTS):
        place = target.place
        if place.sight is Sight.SHOWN and (attempt or not place.box or way_to(place.box, place.view) == (0, 0)):
            return
        if scene.toolkit.web:
            await scene.app.send(action.sending, target.node.path, calls.method("Component.ScrollTo", "u", _ANYWHERE))
        elif scene.toolkit is Toolkit.OFFICE and place.node.role in ("paragraph", "heading"):
            asked = calls.method("Text.ScrollSubstringTo", "iiu", 0, 0, _ANYWHERE)
            await scene.app.send(action.sending, target.node.path, asked)
        elif not await _scroll_towards(scene, action, target):
            break
        target = await locate(scene, handle)
        if target.place.sight is not Sight.SHOWN:
            await asyncio.sleep(_FRAME * (attempt + 1))
            target = await locate(scene, handle)
    if target.place.sight is not Sight.SHOWN:
        raise Failure("action_not_supported", "The app did not scroll the element into view.")


async def _scroll_towards(scene: Scene, action: Action, target: Target) -> bool:
    place = target.place
    for around in place.ancestors():
        if not around.box or (around.node.role != "scrollarea" and scene.toolkit is not Toolkit.QT):
            continue
        if not (bars := await _scroll_bars(scene, around)):
            continue
        moved = False
        for upright, bar in bars.items():
            now, low, high = await scene.link.ask(bar.path, calls.NUMBER, calls.MINIMUM, calls.MAXIMUM)
            if now is None or not high:
                continue
            wanted = min(max(await _wanted(scene, target, around, upright, now, high), low), high)
            if abs(wanted - now) >= 1:
                await scene.app.send(action.sending, bar.path, calls.set_number(float(wanted)))
                moved = True
        if moved:
            return True
    return False


async def _wanted(scene: Scene, target: Target, around: Place, upright: bool, now: float, high: float) -> float:
    place, grid = target.place, target.grid
    if grid and target.position and (grid.sheet or not place.box):
        rows, columns = await grid.in_view()
        shown, index = (rows, target.position[0]) if upright else (columns, target.position[1])
        if not shown or index in shown:
            return now
        away = index - (shown[0] + shown[-1]) / 2
        # A sheet scrolls by rows and columns, and the others by pixels.
        page = (around.inner.height if upright else around.inner.width) / place.projection.scale
        return now + away * (1 if grid.sheet else (high + page) / (grid.rows if upright else grid.columns))
    if place.box:
        return now + way_to(place.box, around.inner)[upright] / place.projection.scale
    item = next((each for each in (place, *place.ancestors()) if each.node.role == "listitem"), None)
    if not upright or not item or not item.parent:
        return now
    index = await scene.link.one(item.node.path, calls.INDEX) or 0
    return high * index / max(item.parent.node.count - 1, 1)


async def _scroll_bars(scene: Scene, around: Place) -> dict[bool, Node]:
    """By whether they are upright. Qt wraps each in a container, and GTK 4 keeps the number in a child."""
    bars: dict[bool, Node] = {}
    if around.node.count > 16:
        return bars
    for child in await scene.children(around.node, measured=True):
        wrapped = scene.toolkit is Toolkit.QT and child.count == 1
        for bar in await scene.children(child, measured=True) if wrapped else [child]:
            if bar.role == "scrollbar":
                inner = await scene.children(bar) if scene.toolkit is Toolkit.GTK4 else []
                bars[_is_upright(bar, bool(bars))] = inner[0] if inner else bar
    return bars


def _is_upright(bar: Node, second: bool) -> bool:
    if bar.state & (State.VERTICAL | State.HORIZONTAL):
        return bool(bar.state & State.VERTICAL)
    width, height = bar.extents[2:] if bar.extents else (0, 0)
    return height > width if width != height else second
