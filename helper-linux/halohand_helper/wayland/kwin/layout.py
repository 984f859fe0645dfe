"""KWin's windows and monitors."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence

from ...clock import now_ms
from ...failure import Failure
from ...parts import Data, Rect
from ..backend import Monitor, Point, Surface
from . import surfaces
from .bus import Bus, BusError, Remote
from .script import Script

_LOCK_SCREEN = Remote("org.freedesktop.ScreenSaver", "/ScreenSaver", "org.freedesktop.ScreenSaver")


class KWinLayout:
    lists_popups = True
    knows_modality = False

    def __init__(self, script: Script) -> None:
        self._script = script
        self._state: Data = {"windows": [], "monitors": [], "overview": False}
        self._surfaces: list[Surface] = []
        self._x11_pids: dict[str, int] = {}
        self._identifying: asyncio.Task[None] | None = None
        self._locked = False
        self._listeners: list[Callable[[], None]] = []
        # With the time up to which the script has told everything.
        self.on_caught_up: Callable[[float], None] = lambda _: None
        script.on_state = self._heard

    async def follow_lock_screen(self, bus: Bus) -> None:
        bus.subscribe(_LOCK_SCREEN, "ActiveChanged", self._lock)
        # KWin can run without a screen locker.
        with contextlib.suppress(BusError):
            self._lock(*await bus.call(_LOCK_SCREEN, "GetActive"))

    def surfaces(self) -> Sequence[Surface]:
        return self._surfaces

    def monitors(self) -> Sequence[Monitor]:
        return surfaces.monitors(self._state)

    async def catch_up(self) -> None:
        asked_at = now_ms()
        await self._script.ask("look")
        if self._identifying:
            await asyncio.shield(self._identifying)
        self.on_caught_up(asked_at)

    def listen(self, changed: Callable[[], None]) -> Callable[[], None]:
        self._listeners.append(changed)
        return lambda: self._listeners.remove(changed)

    async def arrange(self, surface: Surface, action: str, bounds: Rect) -> None:
        await self._script.ask(
            "arrange", self.uuid(surface), "place" if action in ("move", "resize") else action, bounds
        )

    async def pointer(self) -> Point:
        await self._script.ask("look")
        return self._script.pointer

    def uuid(self, surface: Surface) -> str:
        found = [window["id"] for window in self._state["windows"] if surfaces.number(window["id"]) == surface.id]
        # Two share a number once in a billion, and then neither is touched.
        if len(found) != 1:
            raise Failure("window_not_found", "the window has closed")
        return str(found[0])

    def _lock(self, locked: bool) -> None:
        self._locked = locked
        self._update()

    def _heard(self, state: Data) -> None:
        self._state = state
        present = {window["id"] for window in state["windows"]}
        self._x11_pids = {uuid: pid for uuid, pid in self._x11_pids.items() if uuid in present}
        if self._strangers() and not self._identifying:
            self._identifying = asyncio.create_task(self._identify())
        self._update()

    def _update(self) -> None:
        before, self._surfaces = self._surfaces, surfaces.surfaces(self._state, self._x11_pids, self._locked)
        if self._surfaces != before:
            for changed in tuple(self._listeners):
                changed()

    def _strangers(self) -> list[str]:
        managed = (
            window for window in self._state["windows"] if window["type"] == surfaces.X11 and not window["popup"]
        )
        return [window["id"] for window in managed if window["id"] not in self._x11_pids]

    async def _identify(self) -> None:
        from .x11_owners import x11_owners

        try:
            while strangers := self._strangers():
                owners = await asyncio.to_thread(x11_owners)
                known = dict(zip(await self._script.ask("identify", list(owners)), owners.values(), strict=True))
                self._x11_pids |= {uuid: known.get(uuid, 0) for uuid in strangers}
                self._update()
        finally:
            self._identifying = None
