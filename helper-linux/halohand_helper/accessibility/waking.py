"""Browsers describe their pages only once a client has shown an interest, and take a moment over it."""

import asyncio

from . import calls
from .geometry import placed
from .native import Role, State
from .node import Node
from .scene import Scene

_PATIENCE = 2.0
_PATIENCE_WHILE_BUSY = 8.0
_PAUSE = 0.015
_DEEPEST = 16
_AROUND_PAGES = frozenset({"generic", "scrollarea", "group"})


async def wake(scene: Scene) -> Scene:
    if not scene.toolkit.web or scene.app.woken:
        return scene
    # Chromium takes these questions for the sign of an assistive tool.
    await scene.link.ask(scene.frame.path, calls.ATTRIBUTES, calls.RELATIONS)
    loop = asyncio.get_running_loop()
    # A window without a page, or with an empty one, is waited for once. A page that is still filling gets longer.
    started = loop.time()
    while not ((page := await _page(scene)) and await _is_described(scene, page)):
        waited = loop.time() - started
        if waited > (_PATIENCE_WHILE_BUSY if page and page.state & State.BUSY else _PATIENCE):
            break
        await asyncio.sleep(_PAUSE + waited / 20)
    scene.app.woken = True
    scene.frame = await scene.node(scene.frame.path)
    return scene


async def _page(scene: Scene) -> Node | None:
    level = [await scene.node(scene.frame.path)]
    for _ in range(_DEEPEST):
        found = await asyncio.gather(*map(scene.children, level))
        children = [child for each in found for child in each if child.state & State.SHOWING]
        pages = [child for child in children if child.native_role == Role.DOCUMENT_WEB]
        if pages:
            return pages[0]
        level = [child for child in children if child.role in _AROUND_PAGES]
    return None


async def _is_described(scene: Scene, page: Node) -> bool:
    """Firefox sends each kind of fact about a page only after it was first asked for."""
    first = calls.path_of(await scene.link.one(page.path, calls.child_at(0))) if page.count else None
    if not first or page.state & State.BUSY:
        return False
    asked = (calls.ALL_TEXT, calls.ATTRIBUTES, calls.RELATIONS, calls.ACTION_COUNT, calls.CARET, scene.extents)
    await scene.link.ask(first, *asked)
    return placed(await scene.link.one(page.path, scene.extents))
