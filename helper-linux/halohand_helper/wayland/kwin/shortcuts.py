"""Esc and the stop key, as global shortcuts. The script takes them away if the helper is killed."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from ...log import log
from .bus import Bus, Remote
from .keymap import Keymap

_SERVICE = Remote("org.kde.kglobalaccel", "/kglobalaccel", "org.kde.KGlobalAccel")
_COMPONENT = Remote(_SERVICE.name, "/component/halohand", "org.kde.kglobalaccel.Component")
# With this prefix a shortcut is never written to the person's settings.
ESCAPE, STOP = "_k_session:escape", "_k_session:stop"
_PRESENT_AND_EXACT = 2 | 4

# Qt's numbers.
_MODIFIERS = {"shift": 1 << 25, "ctrl": 1 << 26, "alt": 1 << 27, "meta": 1 << 28}
_SHIFT, _CTRL, _ALT, _ = _MODIFIERS.values()
_SPECIAL = 1 << 24
_KEYSYMS = {0xFF1B: 0, 0xFF09: 1, 0xFF08: 3, 0xFF0D: 4, 0xFF63: 6, 0xFFFF: 7, 0xFF61: 9, 0xFF50: 0x10, 0xFF57: 0x11}
_KEYSYMS |= {0xFF51 + index: 0x12 + index for index in range(6)} | {0xFFBE + index: 0x30 + index for index in range(24)}
# The agent's own modifiers may be down just then.
_ESCAPES = [_SPECIAL | shift | ctrl for shift in (0, _SHIFT) for ctrl in (0, _CTRL)]


def _sequence(key: int) -> tuple[list[int]]:
    return ([key, 0, 0, 0],)


class Shortcuts:
    def __init__(self, bus: Bus, keymap: Keymap, pressed: Callable[[str], None]) -> None:
        self._bus = bus
        self._wanted: set[str] = set()
        self._held: dict[str, asyncio.Future[tuple[list[tuple[list[int]]]]]] = {}
        self._lent = False
        self._keymap = keymap
        keymap.on_change = self._rebind
        bus.subscribe(_COMPONENT, "globalShortcutPressed", lambda _component, name, _time: pressed(name))

    async def clear(self) -> None:
        """Also of what an earlier helper has left."""
        self._wanted.clear()
        self._held.clear()
        await asyncio.gather(*map(self._unregister, (ESCAPE, STOP)))

    def hold(self, names: set[str]) -> None:
        self._wanted = names
        self._update()

    async def can_stop(self) -> bool:
        """Whether KWin has given us at least one of the keys. The person may have them for something else."""
        answers = await asyncio.gather(*map(asyncio.shield, self._held.values()), return_exceptions=True)
        return any(key[0][0] for answer in answers if isinstance(answer, tuple) for key in answer[0] if key[0])

    @contextlib.asynccontextmanager
    async def without_escape(self) -> AsyncIterator[None]:
        """Meanwhile an Esc of ours reaches the app."""
        self._lent = True
        try:
            self._held.pop(ESCAPE, None)
            await self._unregister(ESCAPE)
            yield
        finally:
            self._lent = False
            self._update()

    async def taker(self, keysym: int, modifiers: Sequence[str]) -> str | None:
        """The program whose global shortcut this is. The app would never get it."""
        if keysym in _KEYSYMS:
            key = _SPECIAL | _KEYSYMS[keysym]
        elif keysym < 0x100 and set(modifiers) - {"shift"}:
            key = ord(chr(keysym).upper()[0])
        else:
            return None
        held = sum(_MODIFIERS[name] for name in set(modifiers))
        (action,) = await self._bus.call(_SERVICE, "actionList", "(ai)", _sequence(key | held))
        return str(action[0]) if action and action[1] != ESCAPE else None

    def _update(self) -> None:
        wanted = self._wanted - ({ESCAPE} if self._lent else set())
        for name in self._held.keys() - wanted:
            del self._held[name]
            self._unregister(name).add_done_callback(_report)
        for name in wanted - self._held.keys():
            action = ["halohand", name, "halohand", "Stop the agent"]
            self._bus.call(_SERVICE, "doRegister", "as", action).add_done_callback(_report)
            keys = [_sequence(key) for key in (_ESCAPES if name == ESCAPE else self._stop_keys())]
            self._held[name] = self._bus.call(_SERVICE, "setShortcutKeys", "asa(ai)u", action, keys, _PRESENT_AND_EXACT)
            self._held[name].add_done_callback(_report)

    def _stop_keys(self) -> list[int]:
        signs = self._keymap.shifted_full_stops()
        return [_CTRL | _ALT | _SHIFT | ord("."), *(_CTRL | _ALT | ord(sign) for sign in signs)]

    def _rebind(self) -> None:
        if self._held.pop(STOP, None):
            self._unregister(STOP).add_done_callback(_report)
            self._update()

    def _unregister(self, name: str) -> asyncio.Future[tuple[object, ...]]:
        return self._bus.call(_SERVICE, "unregister", "ss", "halohand", name)


def _report(call: asyncio.Future[Any]) -> None:
    if not call.cancelled() and call.exception():
        log.warning("a shortcut was not changed: %s", call.exception())
