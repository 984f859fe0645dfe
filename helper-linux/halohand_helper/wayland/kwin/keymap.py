"""The person's keymap, which KWin sends to every client."""

import os
import re
from collections.abc import Callable

from ...keysyms import keysym_of
from ..portal_keymap import keys_of
from ..wire import Display

_FULL_STOP = ord(".")
# What the key of the full stop gives with Shift, on one layout or another.
_SIGNS = ".>:,;·"


class Keymap:
    def __init__(self, display: Display) -> None:
        self.text = ""
        self.layouts = 0
        self.on_change: Callable[[], None] = lambda: None
        display.create(display.bind("wl_seat", 1), 1, events={0: ("uhu", self._changed)})

    def shifted_full_stops(self) -> set[str]:
        """One for each layout. KWin names a shortcut's key by what it gives with Shift."""
        found = set()
        for layout in range(self.layouts):
            keys = keys_of(self.text, layout, False)
            if key := keys.stroke(_FULL_STOP):
                found |= {sign for sign in _SIGNS if keys.stroke(keysym_of(sign)) == (key.code, ("shift",))}
        return found

    def _changed(self, _format: int, descriptor: int, size: int) -> None:
        self.text = os.pread(descriptor, size, 0).rstrip(b"\0").decode()
        os.close(descriptor)
        self.layouts = max(1, len(re.findall(r"^\s*name\[(?:Group)?\d\]", self.text, re.MULTILINE)))
        self.on_change()
