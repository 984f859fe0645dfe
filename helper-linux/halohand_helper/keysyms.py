"""Which key, with which modifiers, gives each character of a keymap."""

import ctypes
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from .failure import Failure

_NAMES = {"Enter": "Return", "Backspace": "BackSpace", "PageUp": "Prior", "PageDown": "Next", "Space": "space"}
_KEYPAD = range(0xFF80, 0xFFBE)
# Keymaps repeat some characters on keys that few keyboards have, and apps know the usual ones better.
_USUAL_KEYS = range(8, 94)
_OTHER_KEYS = range(94, 256)
# Shift, Mod5 (which is AltGr), and both.
_LEVELS = (0, 0x01, 0x80, 0x81)


class Stroke(NamedTuple):
    keycode: int
    modifiers: int = 0
    group: int = 0


@cache
def _library() -> Any:
    library = ctypes.CDLL("libxkbcommon.so.0")
    for name in ("xkb_context_new", "xkb_keymap_new_from_string", "xkb_state_new"):
        getattr(library, name).restype = ctypes.c_void_p
    return library


def keysym_of(key: str) -> int:
    """Of one character, or of one of the protocol's named keys. Each character has one keysym here."""
    if len(key) > 1:
        keysym: int = _library().xkb_keysym_from_name(_NAMES.get(key, key).encode(), 0)
        if not keysym:
            raise Failure("invalid_argument", "there is no such key", "none")
        return keysym
    if key in "\n\t":
        return keysym_of("Enter" if key == "\n" else "Tab")
    point = ord(key)
    if point < 0x20 or 0x7F <= point < 0xA0:
        raise Failure("invalid_argument", f"no key types the control character U+{point:04X}", "none")
    return point if point < 0x100 else 0x1000000 + point


def read_layout(keymap: bytes) -> dict[int, Stroke]:
    """The simplest stroke for each keysym. A dead key gives no character, so none is ever used."""
    strokes: dict[int, Stroke] = {}
    for keysym, stroke in all_strokes(keymap):
        strokes.setdefault(keysym, stroke)
    return strokes


def all_strokes(keymap: bytes, locked: int = 0) -> Iterator[tuple[int, Stroke]]:
    """The simpler ones first, with those modifiers locked."""
    for keysym, stroke in _strokes(keymap, locked):
        if keysym and keysym not in _KEYPAD:
            point = _library().xkb_keysym_to_utf32(keysym)
            yield keysym_of(chr(point)) if point >= 0xA0 else keysym, stroke


def _strokes(source: bytes, locked: int) -> Iterator[tuple[int, Stroke]]:
    xkb = _library()
    no_includes = 1
    context = ctypes.c_void_p(xkb.xkb_context_new(no_includes))
    keymap = ctypes.c_void_p(xkb.xkb_keymap_new_from_string(context, source, 1, 0))
    xkb.xkb_context_unref(context)
    if not keymap:
        raise Failure("unsupported_capability", "the keyboard's layout cannot be read", "none")
    state = ctypes.c_void_p(xkb.xkb_state_new(keymap))
    try:
        for keycodes in (_USUAL_KEYS, _OTHER_KEYS):
            for group in range(xkb.xkb_keymap_num_layouts(keymap)):
                for modifiers in _LEVELS:
                    xkb.xkb_state_update_mask(state, modifiers, 0, locked, 0, 0, group)
                    for keycode in keycodes:
                        yield xkb.xkb_state_key_get_one_sym(state, keycode), Stroke(keycode, modifiers, group)
    finally:
        xkb.xkb_state_unref(state)
        xkb.xkb_keymap_unref(keymap)
