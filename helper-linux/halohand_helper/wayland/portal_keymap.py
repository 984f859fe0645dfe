"""Finds the keys that give a symbol on the person's own keymap, whose active layout stays as it is."""

from functools import lru_cache
from typing import NamedTuple

from ..keysyms import all_strokes

_CAPS_LOCK = 0x02
_EVDEV_OFFSET = 8
_MASKS = {"shift": 0x01, "level3": 0x80}
_MODIFIERS = {0xFFE1: "shift", 0xFFE3: "ctrl", 0xFFE9: "alt", 0xFFEB: "meta", 0xFE03: "level3"}


class Stroke(NamedTuple):
    code: int
    modifiers: tuple[str, ...]


class Keys:
    """By evdev's codes, for one active layout and one state of Caps Lock."""

    def __init__(self, keymap: str, group: int, caps: bool) -> None:
        self._chords = _table(keymap, group, 0)
        self._typed = _table(keymap, group, _CAPS_LOCK) if caps else dict(self._chords)
        plain = {keysym: code for keysym, (code, held) in self._chords.items() if not held}
        self.modifiers = {name: plain[keysym] for keysym, name in _MODIFIERS.items() if keysym in plain}
        # Under a Russian layout, apps find Ctrl+V by what that key gives in a Latin one.
        for keysym, stroke in all_strokes(keymap.encode()):
            if not stroke.modifiers:
                self._chords.setdefault(keysym, Stroke(stroke.keycode - _EVDEV_OFFSET, ()))

    def stroke(self, keysym: int, *, shortcut: bool = False) -> Stroke | None:
        return (self._chords if shortcut else self._typed).get(keysym)


def _table(keymap: str, group: int, locked: int) -> dict[int, Stroke]:
    table: dict[int, Stroke] = {}
    for keysym, stroke in all_strokes(keymap.encode(), locked):
        if stroke.group == group:
            held = tuple(name for name, mask in _MASKS.items() if stroke.modifiers & mask)
            table.setdefault(keysym, Stroke(stroke.keycode - _EVDEV_OFFSET, held))
    return table


keys_of = lru_cache(maxsize=4)(Keys)
