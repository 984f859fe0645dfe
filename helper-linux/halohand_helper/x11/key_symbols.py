"""Changes the symbols of scattered keys in one request.

Every app reads its keymap again at each change, and a window manager also redoes its grabs. Changed one by one, a
few hundred characters would stall it for seconds.
"""

import struct
from collections.abc import Mapping, Sequence

from .connection import Connection
from .requests import ask, tell, use_xkb

_KEY_SYMBOLS = 2
_TWO_LEVEL = 1
# Each group's type, the number of groups, the number of levels, and the number of symbols that follow.
_HEAD = struct.Struct("=4BBBH")


def _entry(keysyms: Sequence[int]) -> bytes:
    if not keysyms:
        return bytes(_HEAD.size)
    return _HEAD.pack(_TWO_LEVEL, 0, 0, 0, 1, 2, 2) + struct.pack("=2I", *keysyms)


def change_keys(
    connection: Connection, keyboards: Sequence[int], keys: Mapping[int, Sequence[int]], *, bind: bool
) -> None:
    """Binds or unbinds them. A key that no longer has our symbols belongs to a layout that was chosen since."""
    if not keys:
        return
    xkb = use_xkb(connection)
    first, count = min(keys), max(keys) - min(keys) + 1
    with connection.alone():
        for keyboard in dict.fromkeys(keyboards):
            reply = ask(connection, xkb, 8, struct.pack("=3H2x2B14x", keyboard, 0, _KEY_SYMBOLS, first, count)).body
            entries, at = [], 32
            for keycode in range(first, first + count):
                entry = bytes(reply[at : at + _HEAD.size + 4 * _HEAD.unpack_from(reply, at)[-1]])
                at += len(entry)
                if keycode in keys and (bind or entry == _entry(keys[keycode])):
                    entry = _entry(keys[keycode] if bind else ())
                entries.append(entry)
            symbols = sum(len(entry) - _HEAD.size for entry in entries) // 4
            head = struct.pack("=3H2B2x2BH18x", keyboard, _KEY_SYMBOLS, 0, reply[2], reply[3], first, count, symbols)
            tell(connection, xkb, 9, head + b"".join(entries))
