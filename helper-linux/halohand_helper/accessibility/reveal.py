"""Scrolls an element into view. Only browsers do that on request; elsewhere the scroll bars around it are moved."""

import asyncio
from itertools import pairwise

from ..failure import Failure
from ..parts import Action
from . import calls, gtk4
from .geometry import way_to
from .native import State, state_bits
from .node import Node
from .place import Place, Sight
from .scene import Scene
from .target import Target, locate
from .toolkits import Toolkit
from .vocabulary import PARAGRAPHS

_ANYWHERE = 6
_ATTEMPTS = 8
_MOST_PAGES = 200
# GTK lays out and browsers report on their next frame.
_FRAME = 0.02
_MOST_FRAMES = 25


async def reveal(scene: Scene, action: Action, target: Target, handle: str) -> None:
    for attempt in range(_ATTEMPTS):
        place = target.place
        if place.sight is Sight.SHOWN and (attempt > 1 or not place.box or way_to(place.box, place.view) == (0, 0)):
            return
        if scene.toolkit.web:
            await scene.app.send(action, target.node.path, calls.method("Component.ScrollTo", "u", _ANYWHERE))
        elif scene.toolkit is Toolkit.OFFICE and place.node.role in PARAGRAPHS:
            end = min(await scene.link.one(place.node.path, calls.LENGTH) or 0, 1)
            asked = calls.method("Text.ScrollSubstringTo", "iiu", 0, end, _ANYWHERE)
            await scene.app.send(action, place.node.path, asked)
        elif not await _scroll_towards(scene, action, target):
            break
        elif place.sight is Sight.SHOWN:
            await _await_move(scene, place, handle)
        target = await locate(scene, handle)
        if target.place.sight is not Sight.SHOWN:
            await asyncio.sleep(_FRAME * (attempt + 1))
            target = await locate(scene, handle)
    if target.place.sight is not Sight.SHOWN:
        raise Failure("action_not_supported", "The app did not scroll the element into view.")


async def _await_move(scene: Scene, was: Place, handle: str) -> None:
    """Until GTK 4 has laid out, it gives the old place, and a second move from that would go too far."""
    for _ in range(_MOST_FRAMES):
        if (await locate(scene, handle)).place.box != was.box:
            return
        await asyncio.sleep(_FRAME)


async def _scroll_towards(scene: Scene, action: Action, target: Target) -> bool:
    place = target.place
    for around in place.ancestors():
        # Qt has no such role, and an app may give the pane around its table another.
        holds_grid = target.grid is not None and around is target.grid.place.parent
        if not around.box or not (around.node.role == "scrollarea" or scene.toolkit is Toolkit.QT or holds_grid):
            continue
        if not (bars := await _scroll_bars(scene, around)):
            continue
        moved = [await _move(scene, action, target, around, upright, bar) for upright, bar in bars.items()]
        if any(moved):
            return True
    return False


async def _move(scene: Scene, action: Action, target: Target, around: Place, upright: bool, bar: Node) -> bool:
    if target.grid and target.grid.sheet:
        # Calc's scroll bars take a number without scrolling. Their actions are a line and a page, back and on.
        away, shown = await _cells_away(target, upright)
        pages, lines = divmod(abs(away), max(shown, 1))
        steps = [calls.do_action(2 + (away > 0))] * min(pages, _MOST_PAGES) or [calls.do_action(away > 0)] * lines
    else:
        now, low, high = await scene.link.ask(bar.path, calls.NUMBER, calls.MINIMUM, calls.MAXIMUM)
        if now is None or not high:
            return False
        if upright and scene.toolkit.gtk3_widgets and not target.grid and not target.place.box:
            return await _sweep(scene, action, target, bar, around.inner.height / around.projection.scale, now, high)
        wanted = min(max(await _wanted(scene, target, around, upright, now, high), low), high)
        steps = [calls.set_number(float(wanted))] if abs(wanted - now) >= 1 else []
    if steps:
        await scene.app.send(action, bar.path, *steps)
    return bool(steps)


async def _sweep(scene: Scene, action: Action, target: Target, bar: Node, page: float, now: float, high: float) -> bool:
    """GTK 3 does not say where a widget is until it is in view, so it is looked for, page by page."""
    for value in range(0, int(high + page), max(int(page), int(high) // _MOST_PAGES, 1)):
        await scene.app.send(action, bar.path, calls.set_number(min(float(value), high)))
        if state_bits(await scene.link.one(target.node.path, calls.STATE)) & State.SHOWING:
            return True
    await scene.app.send(action, bar.path, calls.set_number(now))
    return False


async def _cells_away(target: Target, upright: bool) -> tuple[int, int]:
    """How many rows or columns the cell is from the middle of the view, if outside it, and how many are in view."""
    if not target.grid or not target.position:
        return 0, 0
    shown, index = (await target.grid.in_view())[not upright], target.position[not upright]
    return index - (shown[0] + shown[-1]) // 2 if shown and index not in shown[:-1] else 0, len(shown)


async def _wanted(scene: Scene, target: Target, around: Place, upright: bool, now: float, high: float) -> float:
    """GTK does not say where a row is until it is in view, so its place is estimated from its index."""
    place, grid = target.place, target.grid
    if place.box:
        # A row's own view ends at the column headers, which the pane's takes in.
        view = place.view if place.sight is Sight.SHOWN else around.inner
        return now + way_to(place.box, view)[upright] / place.projection.scale
    page = (around.inner.height if upright else around.inner.width) / place.projection.scale
    if grid:
        return now + (await _cells_away(target, upright))[0] * (high + page) / (grid.rows if upright else grid.columns)
    lineage = pairwise((place, *place.ancestors()))
    row, rows = next(((row, rows) for row, rows in lineage if gtk4.is_rows(rows)), (None, None))
    shown = await gtk4.rows_in_view(scene, rows) if rows and upright else None
    if not row or not shown:
        return now
    index: int = await scene.link.one(row.node.path, calls.INDEX) or 0
    return now + (index - (shown[0] + shown[-1]) / 2) * page / len(shown)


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
