"""The seat's keyboard and pointer, through the RemoteDesktop portal. A session lasts while an agent has control."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Literal, NamedTuple

from ..failure import Failure
from .portal import Portal
from .portal_ei import Ei
from .portal_keymap import Keys, keys_of

_CAPS_LOCK = 2


class Event(NamedTuple):
    """A key's or button's code and whether it goes down, a place, or notches."""

    kind: Literal["key", "button", "move", "wheel"]
    first: int
    second: int


class PortalInput:
    """A back end that knows more of its compositor overrides `layout` and `deliver`."""

    def __init__(self, portal: Portal, ended: Callable[[], None]) -> None:
        """`ended` is called when the desktop ends the session, as when the person turns off its indicator."""
        self._portal = portal
        self._ended = ended
        self._ei: Ei | None = None

    async def open(self) -> None:
        if self._ei is None or self._ei.closed:
            self._ei = Ei(await self._portal.open(), self._ended)
        await self._ei.ready()

    async def learn(self, keysyms: Sequence[int]) -> set[int]:
        keys = await self._keys()
        return {keysym for keysym in set(keysyms) if keys.stroke(keysym) is None}

    async def strike(self, keysym: int, modifiers: Sequence[str]) -> None:
        keys = await self._keys()
        stroke = keys.stroke(keysym, shortcut=bool(set(modifiers) - {"shift"}))
        if stroke is None:
            raise Failure("unsupported_capability", "the keyboard's layout has no such key", "none")
        codes = [*_codes(keys, [*modifiers, *stroke.modifiers]), stroke.code]
        # All at once: a key that stayed down over a stall would repeat.
        await self.deliver([*_keys(codes, True), *_keys(codes[::-1], False)])

    @contextlib.asynccontextmanager
    async def holding(self, modifiers: Sequence[str]) -> AsyncIterator[None]:
        codes = _codes(await self._keys(), modifiers)
        try:
            if codes:
                await self.deliver(_keys(codes, True))
            yield
        finally:
            if codes:
                await self._release(_keys(codes[::-1], False))

    async def move(self, x: int, y: int) -> None:
        if not self.ei.reaches(x, y):
            raise Failure("window_not_focused", "the point is beyond the screen's edge")
        await self.deliver([Event("move", x, y)])

    async def button(self, code: int, down: bool) -> None:
        await (self.deliver if down else self._release)([Event("button", code, down)])

    async def wheel(self, dx: int, dy: int) -> None:
        await self.deliver([Event("wheel", dx, dy)])

    def rest(self) -> None:
        if self._ei:
            self._ei.close()
            self._ei = None
        self._portal.close()

    @property
    def ei(self) -> Ei:
        if self._ei is None or self._ei.closed:
            raise Failure("permission_denied", "the desktop has ended halohand's remote control")
        return self._ei

    async def layout(self) -> tuple[int, bool]:
        """The index of the active layout, and whether Caps Lock is on."""
        return self.ei.group, bool(self.ei.locked & _CAPS_LOCK)

    async def deliver(self, events: Sequence[Event]) -> None:
        self.send(events)
        await asyncio.sleep(0)

    def send(self, events: Sequence[Event]) -> None:
        ei = self.ei
        for kind, first, second in events:
            if kind in ("key", "button"):
                (ei.key if kind == "key" else ei.button)(first, bool(second))
            else:
                (ei.move if kind == "move" else ei.wheel)(first, second)

    async def _release(self, events: Sequence[Event]) -> None:
        """If that fails, the end of the session lets go of everything."""
        try:
            await self.deliver(events)
        except BaseException:
            self.rest()
            raise

    async def _keys(self) -> Keys:
        group, caps = await self.layout()
        await self.ei.ready()
        return keys_of(self.ei.keymap, group, caps)


def _codes(keys: Keys, modifiers: Sequence[str]) -> list[int]:
    if lacking := [name for name in modifiers if name not in keys.modifiers]:
        raise Failure("unsupported_capability", f"the keyboard's layout has no {lacking[0]} key", "none")
    return [keys.modifiers[name] for name in dict.fromkeys(modifiers)]


def _keys(codes: Sequence[int], down: bool) -> list[Event]:
    return [Event("key", code, down) for code in codes]
