"""Keeps the agent's keyboard on the person's layout, and lends unused keys to characters that it lacks.

Apps read every keyboard's keys through one keymap, usually the person's, so a lent key is set on both keyboards.
"""

import asyncio
import struct
from collections.abc import Sequence
from typing import NamedTuple

from Xlib import X

from ..failure import Failure
from .connection import Connection
from .journal import Journal
from .layout import Stroke, read_layout
from .requests import ask
from .seat import Seat

_FIRST_KEY, _KEYS = 8, 248


class _Mapping(NamedTuple):
    """A keyboard's core mapping, which is quick to read and changes with its layout."""

    keysyms: bytes
    modifiers: bytes

    @classmethod
    def read(cls, connection: Connection) -> "_Mapping":
        keysyms = ask(connection, 101, 0, struct.pack("=BB", _FIRST_KEY, _KEYS))
        return cls(bytes(keysyms.body[24:]), bytes(ask(connection, 119, 0).body[24:]))

    def unused(self) -> list[int]:
        size = len(self.keysyms) // _KEYS
        empty = (index for index in range(1, _KEYS) if not any(self.keysyms[index * size : (index + 1) * size]))
        return [keycode for index in empty if (keycode := _FIRST_KEY + index) not in self.modifiers]


class Keymap:
    def __init__(self, connection: Connection, seat: Seat, journal: Journal) -> None:
        self._person = connection
        self._seat = seat
        self._journal = journal
        self._known = _Mapping(b"", b"")
        self._strokes: dict[int, Stroke] = {}
        self._unused: list[int] = []
        self._lent: dict[int, list[int]] = {}

    async def follow(self) -> None:
        """Catches up with a change of layout, and with a keyboard that was made anew."""
        if _Mapping.read(self._person) != self._known:
            self.give_back()
            known = _Mapping.read(self._person)
            self._strokes = read_layout(await self._persons_source())
            self._known, self._unused = known, known.unused()
        if _Mapping.read(self._seat.connection) != self._known:
            source = await self._persons_source()
            for device in (self._seat.pair.keys, self._seat.pair.keyboard):
                await _xkbcomp("-i", str(device), "-", self._person.display.get_display_name(), source=source)

    def stroke(self, keysym: int) -> Stroke | None:
        lent = (Stroke(key, syms.index(keysym) * X.ShiftMask) for key, syms in self._lent.items() if keysym in syms)
        return self._strokes.get(keysym) or next(lent, None)

    def modifier_keys(self, mask: int) -> list[tuple[int, int]]:
        """The bit and a key of each of these modifiers."""
        size = len(self._known.modifiers) // 8
        keys = ((1 << bit, self._known.modifiers[bit * size]) for bit in (2, 3, 6, 0, 7))
        return [(bit, keycode) for bit, keycode in keys if bit & mask and keycode]

    def lend(self, coming: Sequence[int], *, unshifted: bool) -> None:
        """Gives keys to as many of the coming keysyms as fit. The app must have read all earlier strokes."""
        if not self._unused:
            raise Failure("unsupported_capability", "the layout lacks a character, and has no unused key for it")
        missing = list(dict.fromkeys(keysym for keysym in coming if keysym not in self._strokes))
        step = 1 if unshifted else 2
        levels = ((missing[at : at + step] * 2)[:2] for at in range(0, len(missing), step))
        lent = dict(zip(self._unused, levels, strict=False))
        self._lent |= lent
        self._journal.note(keys=self._lent)
        # Apps are told of each change, and read the keymap again only once if the changes arrive together.
        for connection in (self._seat.connection, self._person):
            with connection.alone():
                for keycode, keysyms in lent.items():
                    connection.display.change_keyboard_mapping(keycode, [keysyms])
        self._known = _Mapping.read(self._person)

    def give_back(self) -> None:
        if self._lent:
            unchanged = _Mapping.read(self._person) == self._known
            for connection in (self._seat.connection, self._person):
                with connection.alone():
                    unbind(connection, self._lent)
            self._lent = {}
            self._journal.note(keys=None)
            if unchanged:
                self._known = _Mapping.read(self._person)

    async def _persons_source(self) -> bytes:
        return await _xkbcomp("-xkb", self._person.display.get_display_name(), "-")


def unbind(connection: Connection, keys: dict[int, list[int]]) -> None:
    """A key that no longer has our symbols belongs to a layout that the person has chosen since."""
    for keycode, keysyms in keys.items():
        if set(keysyms) & set(connection.display.get_keyboard_mapping(keycode, 1)[0]):
            connection.display.change_keyboard_mapping(keycode, [(X.NoSymbol, X.NoSymbol)])


async def _xkbcomp(*arguments: str, source: bytes = b"") -> bytes:
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec("xkbcomp", "-w", "0", *arguments, stdin=pipe, stdout=pipe, stderr=pipe)
    # Stopped halfway, it would leave half a keymap.
    output, complaint = await asyncio.shield(child.communicate(source))
    if child.returncode:
        raise Failure("unsupported_capability", f"xkbcomp failed: {complaint.decode(errors='replace').strip()}")
    return output
