"""The keymaps of the agent's virtual keyboard, which owe nothing to the person's layout."""

from collections.abc import Iterable
from typing import NamedTuple

from ...keysyms import keysym_of

SHIFT = 1
# The protocol's modifiers, with their evdev code and their mask.
MODIFIERS = {"shift": (42, SHIFT), "ctrl": (29, 4), "alt": (56, 8), "meta": (125, 64)}
_XKB_OFFSET = 8
# By the code of their first key. Apps know some keys by their place, so these lie as on an American keyboard.
_ROWS = {
    2: ("1234567890-=", "!@#$%^&*()_+"),
    16: ("qwertyuiop[]", "QWERTYUIOP{}"),
    30: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    43: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
}
_NAMED = {
    **{"Escape": 1, "Backspace": 14, "Tab": 15, "Enter": 28, "Space": 57, "Print": 99, "Home": 102, "Up": 103},
    **{"PageUp": 104, "Left": 105, "Right": 106, "End": 107, "Down": 108, "PageDown": 109, "Insert": 110},
    **{"Delete": 111, "Menu": 127, "F11": 87, "F12": 88},
    **{f"F{number}": 58 + number for number in range(1, 11)},
    **{f"F{number}": 170 + number for number in range(13, 25)},
}
_HELD = {42: ("Shift_L", "Shift"), 29: ("Control_L", "Control"), 56: ("Alt_L", "Mod1"), 125: ("Super_L", "Mod4")}


class Key(NamedTuple):
    code: int
    shifted: bool


_FIXED = {keysym_of(name): Key(code, False) for name, code in _NAMED.items()}
AMERICAN = _FIXED | {
    ord(character): Key(first + index, bool(level))
    for first, levels in _ROWS.items()
    for level, row in enumerate(levels)
    for index, character in enumerate(row)
}


def keys_for(keysyms: Iterable[int]) -> dict[int, Key]:
    """Keys for as many of these as fit, from the first on. A character keeps its American key where it can."""
    places = sorted((key for keysym, key in AMERICAN.items() if keysym not in _FIXED), key=lambda key: key.shifted)
    wanted = [keysym for keysym in dict.fromkeys(keysyms) if keysym not in _FIXED][: len(places)]
    taken = {AMERICAN[keysym] for keysym in wanted if keysym in AMERICAN}
    foreign = (keysym for keysym in wanted if keysym not in AMERICAN)
    lent = dict(zip(foreign, (key for key in places if key not in taken), strict=False))
    return {keysym: key for keysym, key in AMERICAN.items() if key not in lent.values()} | lent


def source(keys: dict[int, Key]) -> bytes:
    levels: dict[int, list[str]] = {code: [name] for code, (name, _) in _HELD.items()}
    for keysym, key in sorted(keys.items(), key=lambda each: each[1]):
        levels.setdefault(key.code, []).append(f"{keysym:#x}")
    levels[_NAMED["Tab"]].append("ISO_Left_Tab")
    codes = "".join(f"<K{code}> = {code + _XKB_OFFSET};" for code in levels)
    symbols = "".join(f"key <K{code}> {{ [{', '.join(names)}] }};" for code, names in levels.items())
    held = "".join(f"modifier_map {modifier} {{ <K{code}> }};" for code, (_, modifier) in _HELD.items())
    return (
        f'xkb_keymap {{ xkb_keycodes "halohand" {{ minimum = 8; maximum = 255; {codes} }};'
        'xkb_types "halohand" { include "complete" }; xkb_compat "halohand" { include "complete" };'
        f'xkb_symbols "halohand" {{ {symbols}{held} }}; }};\0'
    ).encode()
