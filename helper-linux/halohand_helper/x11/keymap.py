"""Keeps the agent's keyboard on the person's layout, and lends unused keys to characters that it lacks.

Apps read every keyboard's keys through one keymap, usually the person's, so a lent key is set on both keyboards.
"""

import asyncio
import struct
from collections.abc import Sequence
from typing import NamedTuple

from Xlib import X

from ..failure import Failure
from ..keysyms import Stroke, read_layout
from .connection import Connection
from .journal import Journal
from .key_symbols import change_keys
from .requests import ask
from .seat import PERSONS_KEYBOARD, Seat
from .tree import resource_id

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
        self._change(lent, bind=True)
        self._known = _Mapping.read(self._person)

    def give_back(self) -> None:
        if self._lent:
            unchanged = _Mapping.read(self._person) == self._known
            self._change(self._lent, bind=False)
            self._lent = {}
            self._journal.note(keys=None)
            if unchanged:
                self._known = _Mapping.read(self._person)

    def has_lost(self, keysyms: Sequence[int]) -> bool:
        """The person's master takes over the keymap of whichever keyboard they turn to."""
        lent = any(keysym not in self._strokes for keysym in keysyms)
        return lent and _Mapping.read(self._person) != self._known

    def _change(self, keys: dict[int, list[int]], *, bind: bool) -> None:
        own = (self._seat.pair.keys, self._seat.pair.keyboard) if self._seat.exists else ()
        focus = resource_id(self._person.display.get_input_focus().focus)
        with self._seat.connection.alone():
            change_keys(self._seat.connection, (*own, PERSONS_KEYBOARD), keys, bind=bind)
            # With a new keymap Qt takes the modifiers as they are by then, also for the keys that it has yet to read.
            if focus > X.PointerRoot:
                self._seat.requests.tell_state(PERSONS_KEYBOARD, focus)

    async def _persons_source(self) -> bytes:
        return await _xkbcomp("-xkb", self._person.display.get_display_name(), "-")


async def _xkbcomp(*arguments: str, source: bytes = b"") -> bytes:
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec("xkbcomp", "-w", "0", *arguments, stdin=pipe, stdout=pipe, stderr=pipe)
    # Stopped halfway, it would leave half a keymap.
    output, complaint = await asyncio.shield(child.communicate(source))
    if child.returncode:
        raise Failure("unsupported_capability", f"xkbcomp failed: {complaint.decode(errors='replace').strip()}")
    return output
