"""The operations of the protocol that go through accessibility."""

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Hashable
from contextlib import aclosing, asynccontextmanager
from functools import partial

from ..clock import now_ms
from ..failure import Failure
from ..last_look import Glance
from ..parts import Action, Data, Window
from ..programs.processes import mapped_files
from . import calls, contents
from .app import App
from .branch import flatten
from .bus import Bus
from .connection import Departed
from .detail import detail
from .events import Events
from .focus import find_focus
from .foresight import Foresight
from .frames import find_scene
from .grid import Grid, open_grid
from .handles import gone
from .perform import perform
from .premises import NoFocus, confirm
from .reading import read_under, read_window
from .scene import Scene
from .switches import why_treeless
from .target import Target, cell_target, locate
from .waking import wake

# How long a busy app may take to tell its focus again.
_FOCUS_MS = 500
_FOCUS_LOOK_S = 0.01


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
        else:
            async with self._looking(window, args["reach"], args.get("depth")) as scene:
                roots = await read_window(scene, args) if scene else []
            if not scene and (why := why_treeless(mapped_files(window.pid))):
                return {"elements": [], "truncated": False, "treeless": why}
        elements, truncated = flatten(roots, args["maxElements"])
        return {"elements": elements, "truncated": truncated}

    async def inspect(self, window: Window, args: Data) -> Data:
        if "handle" not in args:
            return await self._inspect_focus(window, args)
        async with self._looking(window, "inspect", args["handle"]) as found:
            scene = _required(found)
            return {"element": await detail(scene, await locate(scene, args["handle"]), args["valueLength"])}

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

    async def confirm(self, window: Window, premises: list[Data]) -> Glance:
        look = [(premise["handle"], "at" in premise) for premise in premises]
        deadline = now_ms() + _FOCUS_MS
        while True:
            try:
                async with self._looking(window, *look) as scene:
                    return await confirm(_required(scene), {}, premises)
            except NoFocus:
                if now_ms() > deadline:
                    raise
                await asyncio.sleep(_FOCUS_LOOK_S)

    async def perform(self, action: Action, step: Data) -> None:
        async with self._looking(action.window, "perform", step["handle"]) as found:
            scene = _required(found)
            target = await locate(scene, step["handle"])
            await action.last_look.begin(partial(confirm, scene, {step["handle"]: target}))
        sent = _Noting(action)
        try:
            await perform(scene, sent, target, step)
        except Departed:
            # Quitting is what some actions are for.
            if not sent.anything:
                raise

    async def is_behind_dialog(self, window: Window) -> bool:
        scene = await self._scene(window)
        return scene is not None and scene.behind_dialog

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

    @asynccontextmanager
    async def _looking(self, window: Window, *look: Hashable) -> AsyncIterator[Scene | None]:
        """Meanwhile, what the same look asked last time is under way, so nothing may be changed through the scene."""
        async with aclosing(self._candidates(window.pid)) as apps:
            async for app in apps:
                link = await app.link()
                with self._foresight.ahead(link, (app.name, window.id, *look)) as ahead:
                    if scene := await find_scene(app, ahead, window, self._run):
                        scene.link = ahead if app.woken or not app.toolkit.web else link
                        yield await wake(scene)
                        scene.link = link
                        return
        yield None

    async def _candidates(self, pid: int) -> AsyncGenerator[App, None]:
        known = self._bus.connected(pid)
        for app in known:
            yield app
        for app in await self._bus.apps(pid):
            if app not in known:
                yield app

    async def _scene(self, window: Window) -> Scene | None:
        async with self._looking(window) as scene:
            return scene

    async def _locate(self, window: Window, handle: str) -> tuple[Scene, Target]:
        async with self._looking(window, "locate", handle) as found:
            scene = _required(found)
            return scene, await locate(scene, handle)

    async def _grid(self, window: Window, handle: str) -> Grid:
        scene, target = await self._locate(window, handle)
        if not (grid := await open_grid(scene, target.place)):
            raise Failure("action_not_supported", "The element is not a table.")
        return grid


def _required(scene: Scene | None) -> Scene:
    if not scene:
        raise gone()
    return scene


class _Noting:
    """An action that remembers whether this step has sent anything."""

    def __init__(self, action: Action) -> None:
        self.window = action.window
        self.foreground = action.foreground
        self.last_look = action.last_look
        self.known_dialogs = action.known_dialogs
        self.anything = False
        self._action = action

    def sending(self) -> None:
        self._action.sending()
        self.anything = True
