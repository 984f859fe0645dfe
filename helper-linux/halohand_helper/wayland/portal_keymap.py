"""Finds the keys that give a symbol on the person's own keymap, which an EIS connection cannot change."""

import ctypes
from ctypes import c_char_p, c_int, c_uint32, c_void_p
from functools import cache, lru_cache
from typing import Any, NamedTuple

_SHIFT, _LOCK, _LEVEL_THREE = 1, 2, 128
_EVDEV_OFFSET = 8
# X11 apps know no higher keycode.
_KEYCODES = range(9, 256)
_MODIFIER_SYMBOLS = {"shift": 0xFFE1, "ctrl": 0xFFE3, "alt": 0xFFE9, "meta": 0xFFEB, "level3": 0xFE03}
_KEYPAD = range(0xFF80, 0xFFBE)

_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "context_new": (c_void_p, c_int),
    "context_unref": (None, c_void_p),
    "keymap_new_from_string": (c_void_p, c_void_p, c_char_p, c_int, c_int),
    "keymap_unref": (None, c_void_p),
    "keymap_num_layouts": (c_uint32, c_void_p),
    "state_new": (c_void_p, c_void_p),
    "state_unref": (None, c_void_p),
    "state_update_mask": (c_int, c_void_p, *[c_uint32] * 6),
    "state_key_get_one_sym": (c_uint32, c_void_p, c_uint32),
    "keysym_to_utf32": (c_uint32, c_uint32),
}


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libxkbcommon.so.0")
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(library, f"xkb_{name}")
        function.restype, function.argtypes = result, arguments
    return library


class Stroke(NamedTuple):
    code: int
    modifiers: tuple[str, ...]


def _meaning(keysym: int) -> int | str:
    """One character can have several symbols."""
    point = _library().xkb_keysym_to_utf32(keysym)
    return chr(point) if point >= 0x20 and point != 0x7F else keysym


class Keys:
    """By evdev's codes, for one active layout and one state of Caps Lock."""

    def __init__(self, keymap: str, group: int, caps: bool) -> None:
        c = _library()
        context = c.xkb_context_new(0)
        parsed = c.xkb_keymap_new_from_string(context, keymap.encode(), 1, 0)
        c.xkb_context_unref(context)
        self._typed: dict[int | str, Stroke] = {}
        self._chords: dict[int | str, Stroke] = {}
        self.modifiers: dict[str, int] = {}
        if not parsed:
            return
        state = c.xkb_state_new(parsed)

        def level(layout: int, held: int, locked: int) -> list[tuple[int, int]]:
            c.xkb_state_update_mask(state, held, 0, locked, 0, 0, layout)
            found = ((c.xkb_state_key_get_one_sym(state, code), code - _EVDEV_OFFSET) for code in _KEYCODES)
            # What the keypad gives depends on NumLock.
            return [(keysym, code) for keysym, code in found if keysym and keysym not in _KEYPAD]

        plain = dict(reversed(level(group, 0, 0)))
        self.modifiers = {name: plain[keysym] for name, keysym in _MODIFIER_SYMBOLS.items() if keysym in plain}
        levels = {0: (), _SHIFT: ("shift",), _LEVEL_THREE: ("level3",), _SHIFT | _LEVEL_THREE: ("shift", "level3")}
        for held, names in levels.items():
            if all(name in self.modifiers for name in names):
                for table, locked in ((self._typed, _LOCK * caps), (self._chords, 0)):
                    for keysym, code in level(group, held, locked):
                        table.setdefault(_meaning(keysym), Stroke(code, names))
        # Under a Russian layout, apps find Ctrl+V by what that key gives in a Latin one.
        for layout in range(c.xkb_keymap_num_layouts(parsed)):
            for keysym, code in level(layout, 0, 0):
                self._chords.setdefault(_meaning(keysym), Stroke(code, ()))
        c.xkb_state_unref(state)
        c.xkb_keymap_unref(parsed)

    def stroke(self, keysym: int, *, shortcut: bool = False) -> Stroke | None:
        return (self._chords if shortcut else self._typed).get(_meaning(keysym))


keys_of = lru_cache(maxsize=4)(Keys)
