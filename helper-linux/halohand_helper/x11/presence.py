"""When the agent's devices exist, which window they attend to, and when they step back."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from Xlib import XK
from Xlib.error import ConnectionClosedError

from ..failure import Failure
from .attention import Attention
from .connection import Connection
from .journal import Journal
from .keyboard import Keyboard
from .keymap import Keymap
from .pointer import Pointer
from .receipt import HUNG_S, all_received, require_received
from .relay import Relay
from .seat import PERSONS_KEYBOARD, Seat, pair_name
from .tree import Identity
from .windows import X11Windows

log = logging.getLogger(__name__)

Chore = Callable[[], Awaitable[None]]

# Apps open menus and ask where the pointer is some time after the event.
_LINGER_S = 1.0
_HOVER_S = 30.0
# The next action may be waiting, so a chore that would take longer tries again later.
_CHORE_S = 0.25
_DEEPEST_MENU = 5
_MENUS = ("POPUP_MENU", "DROPDOWN_MENU", "COMBO", "MENU")


class Presence:
    def __init__(self, connection: Connection, windows: X11Windows, journal: Journal) -> None:
        self._connection = connection
        self._windows = windows
        self._journal = journal
        self.seat = Seat()
        self.keymap = Keymap(connection, self.seat, journal)
        self.keyboard = Keyboard(self.seat, self.keymap)
        self.pointer = Pointer(windows, self.seat, journal, self._brush)
        self._attention = Attention(windows, self.seat, self.pointer, lambda: self._soon(self._leave))
        self._relay = Relay(windows)
        self._turn = asyncio.Lock()
        self._chores: dict[Chore, asyncio.Task[None]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._hover_until = 0.0
        self._resting = False
        # The windows that the agent has worked in, and all that may have events of the devices in their queues.
        self._visited: set[int] = set()
        self._brushed: set[int] = set()
        self._introduced: set[Identity] = set()
        self._stop_listening = windows.listen(self._notice_layout)

    @asynccontextmanager
    async def at(self, window: int, *, sent: bool = False, hovering: bool = False) -> AsyncIterator[None]:
        """The devices exist, have the person's layout and attend to the window. Hold it for a moment only.

        `sent` says that the window will get sent events, and none from the devices.
        """
        async with self._turn:
            self._resting = False
            try:
                if self.seat.exists and not self.seat.is_intact():
                    self.seat.forget()
                    self._remove()
                if self._attention.is_elsewhere(window):
                    await self._leave_for(window)
                self._create()
                if self.seat.is_grabbed() and not self._may_hold_grab(window):
                    await self._escape_grab(sent)
                await self.keymap.follow()
                await self._introduce(window)
                self.visit(window)
                self._attention.attend(window)
                hovering |= self._attention.needs_pointer(window)
                yield
            finally:
                self._hover_until = asyncio.get_running_loop().time() + _HOVER_S if hovering else 0
                self._after_lingering()
                self.seat.connection.display.sync()

    def visit(self, window: int) -> None:
        self._visited.add(window)
        self._brush(window)

    def _brush(self, window: int) -> None:
        if window not in self._brushed:
            self._brushed.add(window)
            self._journal.note(visited=sorted(self._brushed))

    def shares_devices(self) -> bool:
        return self.seat.shared if self.seat.exists else self._windows.hints.window_manager().crashes_on_removal

    def leaves_after_step(self) -> bool:
        """The person gets their pointer back, and no hole stays where the agent's pointer may draw their click."""
        return self.seat.shared or self.pointer.is_in_hole()

    def end_step(self, window: int) -> None:
        if self.leaves_after_step():
            self.pointer.park()
            if self._attention.needs_pointer(window) and self._windows.hints.shown(window):
                self.pointer.enter(window)

    def lost_keys(self, window: int) -> bool:
        return self._attention.needs_pointer(window) and not self.pointer.is_in(window) and not self.seat.is_grabbed()

    def rest(self) -> None:
        self._soon(self._rest)

    async def close(self) -> None:
        """What a hung app keeps us from undoing stays in the journal."""
        self._stop_listening()
        self.rest()
        await asyncio.wait(self._chores.values())
        if self._timer:
            self._timer.cancel()
        self.seat.connection.close()

    def _create(self) -> None:
        if self.shares_devices():
            self.seat.share()
        elif not self.seat.exists:
            self._relay.start()
            self._journal.note(pair=pair_name())
            self.seat.create()

    async def _introduce(self, window: int) -> None:
        """GTK asks for good the keyboard that it first got its keymap from, and exits if that one has gone."""
        identity = self._windows.tree.identity(window)
        if identity not in self._introduced and not self.seat.shared:
            self.seat.requests.tell_state(PERSONS_KEYBOARD, window)
            self.seat.connection.display.sync()
            await require_received(self._connection, self._windows, window)
            self._introduced.add(identity)

    async def _is_unused(self, seconds: float) -> bool:
        """GTK exits if it handles an event of a device that has gone, so this must be true before `_remove`."""
        self.pointer.park()
        self._attention.take_devices_back()
        if self.seat.exists and not self.seat.shared:
            # Xlib too asks the keyboard that it last got its keymap from, until it hears that this one is new.
            self.seat.requests.announce_anew(self.seat.pair.keyboard)
        self.seat.connection.display.sync()
        received = await all_received(self._connection, self._windows, self._brushed, seconds)
        return received and not self._is_held()

    def _remove(self) -> None:
        self.pointer.park()
        self._attention.take_devices_back()
        self.seat.remove()
        self._relay.stop()
        self._visited, self._brushed, self._introduced = set(), set(), set()
        self._journal.note(pair=None, visited=None)

    def _may_hold_grab(self, window: int) -> bool:
        """X does not say who holds a grab, but an open menu does, and so does being the only app to know of us."""
        client = self._windows.tree.client
        popups = self._windows.unmanaged()
        if any(client(popup) != client(window) and self._windows.hints.is_type(popup, *_MENUS) for popup in popups):
            return False
        only_app = not self.seat.shared and set(map(client, self._visited)) == {client(window)}
        return only_app or client(window) in map(client, popups)

    def _is_held(self) -> bool:
        """Whether an app that we visited may have grabbed the devices. Qt's menus grab them unvisited, and survive."""
        client = self._windows.tree.client
        strangers = set(map(client, self._windows.unmanaged())) - set(map(client, self._visited))
        own = self.seat.exists and not self.seat.shared
        return own and (self.seat.is_keyboard_grabbed() or (self.seat.is_grabbed() and not strangers))

    async def _escape_grab(self, sent: bool) -> None:
        """Qt's menus grab every pointer, ours too, but not one that is made later."""
        if not self.seat.shared:
            await self._close_menus()
            if await self._is_unused(HUNG_S):
                self._remove()
                self._create()
                return
        if not sent:
            raise Failure("user_active", "another app has grabbed the keyboard or the pointer")

    def _menus(self) -> list[int]:
        """Those of the visited windows, while one of them holds the devices."""
        if not (self.seat.exists and self.seat.is_grabbed()):
            return []
        return [popup for window in self._visited for popup in self._windows.popups(window)]

    async def _close_menus(self) -> None:
        """A menu that holds the agent's devices would not hear the person click elsewhere."""
        escape = self.keymap.stroke(XK.XK_Escape)
        for _ in range(_DEEPEST_MENU):
            if not (escape and (menus := self._menus()) and not self.seat.shared):
                return
            if self.seat.is_keyboard_grabbed():
                self.keyboard.press(escape, menus[-1])
            else:
                self.keyboard.send(escape, menus[-1], self.seat.connection.time())
            self.seat.connection.display.sync()
            if not await self._connection.until(partial(self._has_closed, menus), _CHORE_S):
                return

    def _has_closed(self, menus: list[int]) -> bool:
        return not all(self._windows.tree.look(menu).mapped for menu in menus)

    async def _leave_for(self, window: int) -> None:
        if self._windows.tree.client(window) != self._windows.tree.client(self._attention.window or 0):
            await self._close_menus()
        await self._leave()

    async def _leave(self) -> None:
        self.pointer.park()
        self._attention.leave()

    async def _rest(self) -> None:
        self._resting = True
        window = self._attention.window
        if window and not self.seat.exists and self._windows.hints.shown(window):
            # GTK believes only a keyboard that it has lost the focus.
            self._create()
            self.visit(window)
            self._attention.attend(window)
        if not await self._has_caught_up():
            self.pointer.park()
            self._after_lingering()
            return
        await self._close_menus()
        await self._leave()
        if await self._is_unused(_CHORE_S):
            self.keymap.give_back()
            self._remove()
            if self._timer:
                self._timer.cancel()
        else:
            self._after_lingering()

    async def _has_caught_up(self) -> bool:
        """An app that opens a menu after it has given our devices back takes the person's."""
        borrower = self._attention.borrower
        return borrower is None or await all_received(self._connection, self._windows, [borrower], _CHORE_S)

    async def _step_back(self) -> None:
        if self._resting:
            await self._rest()
            return
        if await self._has_caught_up() and not self._menus():
            self._attention.take_devices_back()
            if asyncio.get_running_loop().time() > self._hover_until:
                self.pointer.park()
                # The window keeps its belief that it has the focus, and the person gets their own keyboard back.
                if self._relay.used and await self._is_unused(_CHORE_S):
                    self._remove()
        if self.seat.exists:
            self._after_lingering()

    def _notice_layout(self) -> None:
        if self.seat.exists:
            self._soon(self._stay_clear)

    async def _stay_clear(self) -> None:
        if self.pointer.strayed() and not self._menus():
            self.pointer.park()

    def _after_lingering(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_LINGER_S, self._soon, self._step_back)

    def _soon(self, chore: Chore) -> None:
        """Runs it once the devices are not in use."""

        async def run() -> None:
            try:
                async with self._turn:
                    await chore()
            except (Failure, ConnectionClosedError) as cause:
                log.warning("the agent's devices could not step back: %s", cause)
            finally:
                del self._chores[chore]

        if chore not in self._chores:
            self._chores[chore] = asyncio.create_task(run())
