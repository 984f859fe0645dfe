"""When the agent's devices exist, which window they attend to, and when they step back."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from ..failure import Failure
from .attention import Attention
from .connection import Connection
from .keyboard import Keyboard
from .keymap import Keymap
from .leftovers import Journal
from .pointer import Pointer
from .receipt import received
from .right_of_way import RightOfWay
from .seat import Seat
from .windows import X11Windows

log = logging.getLogger(__name__)

# Apps open menus and ask where the pointer is some time after the event.
_LINGER_S = 1.0
_HOVER_S = 30.0
# How long the person's key may wait for the app to finish with our devices, and how long we then stay away.
_YIELD_S = 0.15
_AWAY_S = 0.6
_MENUS = ("POPUP_MENU", "DROPDOWN_MENU", "COMBO", "MENU")


class Presence:
    def __init__(self, connection: Connection, windows: X11Windows, journal: Journal) -> None:
        self._connection = connection
        self._windows = windows
        self.seat = Seat(journal)
        self.keymap = Keymap(connection, self.seat, journal)
        self.keyboard = Keyboard(self.seat, self.keymap)
        self.pointer = Pointer(windows, self.seat, journal)
        self._attention = Attention(windows, self.seat, lambda: self._later(self._leave_to_person))
        self._right_of_way = RightOfWay(connection, windows, lambda: self._later(self._give_way))
        self._turn = asyncio.Lock()
        self._chores: dict[Callable[[], Any], asyncio.Task[None]] = {}
        self._linger: asyncio.TimerHandle | None = None
        self._hovering = False
        self._away_until = 0.0
        windows.listen(lambda: self._later(self._stay_clear) if self.seat.exists else None)

    @asynccontextmanager
    async def at(self, window: int, *, sent: bool = False, hovering: bool = False) -> AsyncIterator[None]:
        """The devices exist, have the person's layout and attend to the window. Hold it for a moment only.

        `sent` says that the window will get sent events, and none from the devices.
        """
        await self._arrive()
        try:
            if self._linger:
                self._linger.cancel()
            if window != self._attention.window:
                self.pointer.park()
            if self.seat.exists and not self.seat.is_intact():
                self.seat.forget()
                self._remove()
            self._create()
            if self.seat.is_grabbed() and not self._may_hold_grab(window):
                await self._escape_grab(sent)
            await self.keymap.follow()
            self._attention.attend(window)
            if not sent and self._attention.needs_pointer(window):
                self.pointer.enter(window)
                hovering = True
            yield
        finally:
            self._turn.release()
            self._hovering = hovering
            self._linger = asyncio.get_running_loop().call_later(_LINGER_S, self._later, self._step_back)
            self.seat.connection.display.sync()

    def shares_devices(self) -> bool:
        return self.seat.shared if self.seat.exists else self._windows.hints.window_manager().crashes_on_removal

    def give_pointer_back(self) -> None:
        if self.seat.shared and not self._hovering:
            self.pointer.park()

    def lost_keys(self, window: int) -> bool:
        return self._attention.needs_pointer(window) and self.pointer.strayed() and not self.seat.is_grabbed()

    def rest(self) -> None:
        self._later(self._rest)

    async def close(self) -> None:
        self.rest()
        await asyncio.wait(self._chores.values())
        if self._linger:
            self._linger.cancel()
        self.seat.connection.close()

    async def _arrive(self) -> None:
        while True:
            await self._turn.acquire()
            if (wait := self._away_until - time.monotonic()) <= 0:
                return
            self._turn.release()
            await asyncio.sleep(wait)

    def _create(self) -> None:
        if self.shares_devices():
            self.seat.share()
        elif not self.seat.exists:
            self._right_of_way.guard()
            self.seat.create()

    async def _escape_grab(self, sent: bool) -> None:
        if not self.seat.shared:
            await self._drain(_YIELD_S)
            self._attention.leave()
            self._remove()
            self._create()
        elif not sent:
            raise Failure("user_active", "another app has grabbed the keyboard or the pointer")

    def _remove(self) -> None:
        try:
            self.pointer.park()
            self._attention.take_devices_back()
            self.seat.remove()
        finally:
            self._right_of_way.give()

    def _may_hold_grab(self, window: int) -> bool:
        """X does not say who holds a grab. Qt's menus take every pointer, ours too, but not one made later."""
        tree = self._windows.tree
        popups = self._windows.unmanaged()
        others = [popup for popup in popups if tree.client(popup) != tree.client(window)]
        return len(others) < len(popups) and not any(self._windows.hints.is_type(popup, *_MENUS) for popup in others)

    async def _drain(self, seconds: float) -> None:
        """An app that handles an event of a device that has gone can crash on its next question about it."""
        self.pointer.park()
        self._attention.take_devices_back()
        self.seat.connection.display.sync()
        if self._attention.window:
            await received(self._connection, self._windows, self._attention.window, seconds)

    async def _give_way(self) -> None:
        try:
            await self._drain(_YIELD_S)
        finally:
            self._remove()
            self._away_until = time.monotonic() + _AWAY_S

    async def _rest(self) -> None:
        window = self._attention.window
        if window and self._windows.hints.shown(window) and not self.seat.exists:
            # GTK believes only a keyboard that it has lost the focus.
            self._create()
            self._attention.attend(window)
        self.pointer.park()
        self._attention.leave()
        if window:
            await received(self._connection, self._windows, window, _LINGER_S)
        self.keymap.give_back()
        self._remove()

    async def _leave_to_person(self) -> None:
        self.pointer.park()
        self._attention.leave()

    async def _step_back(self) -> None:
        window = self._attention.window
        loop = asyncio.get_running_loop()
        if window and self._windows.popups(window) and self.seat.exists and self.seat.is_grabbed():
            self._linger = loop.call_later(_LINGER_S, self._later, self._step_back)
            return
        self._attention.take_devices_back()
        if self._hovering:
            self._hovering = False
            self._linger = loop.call_later(_HOVER_S, self._later, self._step_back)
        else:
            self.pointer.park()

    async def _stay_clear(self) -> None:
        if self.pointer.strayed() and not (self._attention.window and self._windows.popups(self._attention.window)):
            self.pointer.park()

    def _later(self, chore: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Runs it once the devices are not in use."""

        async def run() -> None:
            try:
                async with self._turn:
                    await chore()
            except Exception:
                log.exception("the agent's devices could not step back")
            finally:
                del self._chores[chore]

        if chore not in self._chores:
            self._chores[chore] = asyncio.create_task(run())
