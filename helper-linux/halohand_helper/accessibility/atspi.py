"""The operations of the protocol that go through accessibility."""

import asyncio
import os
from collections.abc import Callable

from ..failure import Failure
from ..parts import Action, Data, Window
from ..programs.processes import mapped_files
from . import calls, contents
from .app import App
from .branch import flatten, side_by_side
from .bus import Bus
from .connection import Departed
from .detail import confirm, detail
from .events import Events
from .focus import find_focus
from .foresight import Foresight
from .frames import find_scene
from .grid import Grid, open_grid
from .handles import gone
from .perform import perform
from .reading import read_under, read_window
from .scene import Scene
from .switches import why_treeless
from .target import Target, cell_target, locate
from .waking import wake


class Atspi:
    def __init__(self, bus_hint: Callable[[], str | None]) -> None:
        self.hung_ms = 2500.0
        self._run = os.urandom(8).hex()
        self._bus = Bus(bus_hint, lambda: self.hung_ms)
        self._events = Events(self._bus)
        self._foresight = Foresight()

    async def enable(self) -> None:
        """Turns accessibility on for the apps that start from now on."""
        await self._bus.registry()

    def close(self) -> None:
        self._events.close()
        self._bus.close()

    async def read(self, window: Window, args: Data) -> Data:
        if "root" in args:
            roots = await read_under(*await self._locate(window, args["root"]), args)
        elif scene := await self._scene(window):
            look = (scene.app.name, window.id, args["reach"], args.get("depth"))
            with self._foresight.ahead(await scene.app.link(), look) as scene.link:
                roots = await read_window(scene, args)
        elif why := why_treeless(mapped_files(window.pid)):
            return {"elements": [], "truncated": False, "treeless": why}
        else:
            roots = []
        elements, truncated = flatten(roots, args["maxElements"])
        return {"elements": elements, "truncated": truncated}

    async def inspect(self, window: Window, args: Data) -> Data:
        if "handle" in args:
            scene = await self._scene_of_element(window)
            with self._foresight.ahead(await scene.app.link(), (scene.app.name, args["handle"])) as scene.link:
                return {"element": await detail(scene, await locate(scene, args["handle"]), args["valueLength"])}
        return await self._inspect_focus(window, args)

    async def _inspect_focus(self, window: Window, args: Data) -> Data:
        scene = await self._scene(window)
        target = await find_focus(scene) if scene else None
        return {"element": await detail(scene, target, args["valueLength"])} if scene and target else {}

    async def text(self, window: Window, args: Data) -> Data:
        return await contents.text(*await self._locate(window, args["handle"]), args["limit"], args.get("skip", 0))

    async def rows(self, window: Window, args: Data) -> Data:
        return await contents.rows(await self._grid(window, args["handle"]), args)

    async def cell(self, window: Window, args: Data) -> Data:
        grid = await self._grid(window, args["handle"])
        target = await cell_target(grid, args["row"], args["column"])
        return {"element": await detail(grid.scene, target, args["valueLength"])}

    async def confirm(self, window: Window, premises: list[Data]) -> None:
        scene = await self._scene_of_element(window)
        look = (scene.app.name, *((premise["handle"], "at" in premise) for premise in premises))
        with self._foresight.ahead(await scene.app.link(), look) as scene.link:
            await side_by_side([confirm(scene, premise) for premise in premises])

    async def perform(self, action: Action, step: Data) -> None:
        scene, found = await self._locate(action.window, step["handle"])
        sent = _Noting(action)
        try:
            await perform(scene, sent, found, step)
        except Departed:
            # Quitting is what some actions are for.
            if not sent.anything:
                raise

    async def catch_up_on_scrolling(self, pid: int) -> None:
        self._foresight.forget()
        await asyncio.sleep(max((app.toolkit.places_lag_s for app in self._bus.connected(pid)), default=0))

    async def ping(self, pid: int) -> None:
        for app in await self._apps(pid):
            try:
                await (await app.link()).ask(calls.ROOT, calls.ROLE)
            except Departed:
                # An app that has quit is not busy.
                continue

    async def listen(self, pid: int, changed: Callable[[], None]) -> Callable[[], None]:
        stops: list[Callable[[], None]] = []

        def stop() -> None:
            for each in stops:
                each()

        try:
            for app in await self._apps(pid):
                stops.append(await self._events.listen(app, changed))
        except BaseException:
            stop()
            raise
        return stop

    def hush(self) -> None:
        self._events.hush()

    async def _apps(self, pid: int) -> list[App]:
        return self._bus.connected(pid) or await self._bus.apps(pid)

    async def _scene(self, window: Window) -> Scene | None:
        known = self._bus.connected(window.pid)
        for app in known:
            if scene := await find_scene(app, window, self._run):
                return await wake(scene)
        for app in await self._bus.apps(window.pid):
            if app not in known and (scene := await find_scene(app, window, self._run)):
                return await wake(scene)
        return None

    async def _locate(self, window: Window, handle: str) -> tuple[Scene, Target]:
        scene = await self._scene_of_element(window)
        return scene, await locate(scene, handle)

    async def _scene_of_element(self, window: Window) -> Scene:
        if not (scene := await self._scene(window)):
            raise gone()
        return scene

    async def _grid(self, window: Window, handle: str) -> Grid:
        scene, target = await self._locate(window, handle)
        if not (grid := await open_grid(scene, target.place)):
            raise Failure("action_not_supported", "The element is not a table.")
        return grid


class _Noting:
    """An action that remembers whether this step has sent anything."""

    def __init__(self, action: Action) -> None:
        self.window = action.window
        self.foreground = action.foreground
        self.anything = False
        self._action = action

    async def last_look(self) -> None:
        await self._action.last_look()

    def sending(self) -> None:
        self._action.sending()
        self.anything = True
