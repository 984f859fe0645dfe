"""The operations of the protocol that go through accessibility."""

import os
from collections.abc import Callable

from ..parts import Data, Window
from . import calls
from .bus import Bus
from .native import State
from .scene import Scene, find_scene
from .vocabulary import states_of


class Atspi:
    def __init__(self, bus_hint: Callable[[], str | None]) -> None:
        self.hung_ms = 2500.0
        self._run = os.urandom(8).hex()
        self._bus = Bus(bus_hint, lambda: self.hung_ms)

    async def enable(self) -> None:
        await self._bus.registry()

    def close(self) -> None:
        self._bus.close()

    async def read(self, window: Window, args: Data) -> Data:
        elements: list[Data] = []
        for app in await self._bus.apps(window.pid):
            if scene := await find_scene(app, window, self._run):
                await self._walk(scene, [scene.frame.path], None, elements)
        return {"elements": elements, "truncated": False}

    async def _walk(self, scene: Scene, paths: list[str], parent: int | None, elements: list[Data]) -> None:
        for node in await scene.nodes(paths):
            if not node.state & (State.VISIBLE if scene.toolkit.value == "gtk4" else State.SHOWING):
                continue
            element: Data = {"handle": scene.handle(node), "role": node.role, "name": node.name}
            element["states"] = states_of(node.role, node.native_role, node.state)
            if parent is not None:
                element["parent"] = parent
            if node.role == "textbox" and "password" not in element["states"]:
                element["value"] = await scene.link.one(node.path, calls.ALL_TEXT) or ""
            elements.append(element)
            if node.role != "textbox" and not node.state & State.MANAGES_DESCENDANTS:
                children = calls.paths(await scene.link.one(node.path, calls.CHILDREN))
                await self._walk(scene, children, len(elements) - 1, elements)

    async def ping(self, pid: int) -> None:
        for app in await self._bus.apps(pid):
            await (await app.link()).ask(calls.ROOT, calls.ROLE)
