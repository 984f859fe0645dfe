"""A layout that has to be asked for, as its compositor announces only some changes."""

import asyncio
from abc import abstractmethod
from collections.abc import Callable, Sequence

from ...failure import Failure
from ...log import log
from ..backend import Layout, Monitor, Surface

# Neither compositor tells when the person drags a window.
_POLL_S = 0.1


class PolledLayout(Layout):
    lists_popups = False
    knows_modality = False

    def __init__(self) -> None:
        self._surfaces: Sequence[Surface] = ()
        self._monitors: Sequence[Monitor] = ()
        self._listeners: list[Callable[[], None]] = []
        self._announced = asyncio.Event()
        self._following = asyncio.create_task(self._follow())

    @abstractmethod
    async def ask(self) -> tuple[Sequence[Surface], Sequence[Monitor]]: ...

    def surfaces(self) -> Sequence[Surface]:
        return self._surfaces

    def monitors(self) -> Sequence[Monitor]:
        return self._monitors

    async def catch_up(self) -> None:
        told = await self.ask()
        if told != (self._surfaces, self._monitors):
            self._surfaces, self._monitors = told
            for changed in list(self._listeners):
                changed()

    def listen(self, changed: Callable[[], None]) -> Callable[[], None]:
        if not self._listeners:
            self.announce()
        self._listeners.append(changed)
        return lambda: self._listeners.remove(changed)

    async def still(self) -> bool:
        """Waits for the screen to show the windows where they are said to be, and tells whether it does."""
        return True

    def announce(self) -> None:
        self._announced.set()

    async def _follow(self) -> None:
        loop = asyncio.get_running_loop()
        while await self._announced.wait():
            self._announced.clear()
            try:
                await self.catch_up()
            except Failure as failure:
                log.warning("the windows are not known: %s", failure.message)
            if self._listeners:
                timer = loop.call_later(_POLL_S, self.announce)
                await self._announced.wait()
                timer.cancel()
