"""Input where the compositor takes keycodes, and reads them by the person's own keymap."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from typing import Literal, NamedTuple

from ..failure import Failure
from .portal_keymap import Keys


class Event(NamedTuple):
    """A key's or button's code and whether it goes down, a place, or notches."""

    kind: Literal["key", "button", "move", "wheel"]
    first: int
    second: int


class KeycodeInput(ABC):
    @abstractmethod
    async def keys(self) -> Keys:
        """For the keyboard as it is right now."""

    @abstractmethod
    async def deliver(self, events: Sequence[Event]) -> None: ...

    @abstractmethod
    def rest(self) -> None:
        """Ends the session."""

    async def learn(self, keysyms: Sequence[int], shortcut: bool = False) -> set[int]:
        keys = await self.keys()
        return {keysym for keysym in set(keysyms) if keys.stroke(keysym, shortcut=shortcut) is None}

    async def strike(self, keysym: int, modifiers: Sequence[str]) -> None:
        keys = await self.keys()
        stroke = keys.stroke(keysym, shortcut=bool(set(modifiers) - {"shift"}))
        if stroke is None:
            raise Failure("unsupported_capability", "the keyboard's layout has no such key", "none")
        codes = [*_codes(keys, [*modifiers, *stroke.modifiers]), stroke.code]
        # All at once: a key that stayed down over a stall would repeat.
        await self.deliver([*_keys(codes, True), *_keys(codes[::-1], False)])

    @contextlib.asynccontextmanager
    async def holding(self, modifiers: Sequence[str]) -> AsyncIterator[None]:
        codes = _codes(await self.keys(), modifiers)
        try:
            if codes:
                await self.deliver(_keys(codes, True))
            yield
        finally:
            if codes:
                await self._release(_keys(codes[::-1], False))

    async def button(self, code: int, down: bool) -> None:
        await (self.deliver if down else self._release)([Event("button", code, down)])

    async def wheel(self, dx: int, dy: int) -> None:
        await self.deliver([Event("wheel", dx, dy)])

    async def _release(self, events: Sequence[Event]) -> None:
        """If that fails, the end of the session lets go of everything."""
        try:
            await self.deliver(events)
        except BaseException:
            self.rest()
            raise


def _codes(keys: Keys, modifiers: Sequence[str]) -> list[int]:
    if lacking := [name for name in modifiers if name not in keys.modifiers]:
        raise Failure("unsupported_capability", f"the keyboard's layout has no {lacking[0]} key", "none")
    return [keys.modifiers[name] for name in dict.fromkeys(modifiers)]


def _keys(codes: Sequence[int], down: bool) -> list[Event]:
    return [Event("key", code, down) for code in codes]
