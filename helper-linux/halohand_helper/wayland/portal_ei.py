"""A keyboard and an absolute pointer on an EIS connection, through libei."""

import asyncio
import ctypes
import os
from collections.abc import Callable
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any

from ..failure import Failure

_DISCONNECT, _SEAT_ADDED, _DEVICE_ADDED, _DEVICE_REMOVED, _PAUSED, _RESUMED, _MODIFIERS = 2, 3, 5, 6, 7, 8, 9
_ABSOLUTE, _KEYBOARD, _SCROLL, _BUTTON = 2, 4, 16, 32
_NOTCH = 120
_READY_S = 10.0

# What each gives, and what it takes after the object that it is called on.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "new_sender": (c_void_p,),
    "unref": (c_void_p,),
    "configure_name": (None, c_char_p),
    "setup_backend_fd": (c_int, c_int),
    "get_fd": (c_int,),
    "dispatch": (None,),
    "now": (c_uint64,),
    "get_event": (c_void_p,),
    "event_unref": (c_void_p,),
    "event_get_type": (c_int,),
    "event_get_seat": (c_void_p,),
    "event_get_device": (c_void_p,),
    "event_keyboard_get_xkb_mods_depressed": (c_uint32,),
    "event_keyboard_get_xkb_mods_locked": (c_uint32,),
    "event_keyboard_get_xkb_group": (c_uint32,),
    "seat_bind_capabilities": (None,),
    "device_ref": (c_void_p,),
    "device_unref": (c_void_p,),
    "device_has_capability": (c_bool, c_int),
    "device_start_emulating": (None, c_uint32),
    "device_frame": (None, c_uint64),
    "device_get_region": (c_void_p, c_size_t),
    "device_keyboard_get_keymap": (c_void_p,),
    "device_keyboard_key": (None, c_uint32, c_bool),
    "device_pointer_motion_absolute": (None, c_double, c_double),
    "device_button_button": (None, c_uint32, c_bool),
    "device_scroll_discrete": (None, c_int, c_int),
    "region_contains": (c_bool, c_double, c_double),
    "keymap_get_fd": (c_int,),
    "keymap_get_size": (c_size_t,),
}


@cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libei.so.1")
    except OSError as error:
        raise Failure("unsupported_capability", "libei is not installed, so no input can be sent", "none") from error
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(library, f"ei_{name}")
        function.restype, function.argtypes = result, [c_void_p, *arguments]
    return library


def is_installed() -> bool:
    try:
        _library()
    except Failure:
        return False
    return True


class Ei:
    """Codes are evdev's. When the connection ends, the compositor lets go of whatever is still held."""

    def __init__(self, descriptor: int, lost: Callable[[], None] = lambda: None) -> None:
        """Takes the descriptor over. `lost` is called if the compositor ends the connection."""
        self._c = c = _library()
        self._lost = lost
        self._ei = c.ei_new_sender(None)
        self._added: set[int] = set()
        self._resumed: list[int] = []
        self._pointer: int | None = None
        self._sequence = 0
        self._changed = asyncio.Event()
        self.closed = False
        # The person's keymap, as XKB text. Only some compositors tell its state.
        self.keymap = ""
        self.depressed = self.locked = self.group = 0
        c.ei_configure_name(self._ei, b"halohand")
        c.ei_setup_backend_fd(self._ei, descriptor)
        asyncio.get_running_loop().add_reader(c.ei_get_fd(self._ei), self.poll)

    async def ready(self) -> None:
        """Also after a change of the layout or the monitors, for which the compositor replaces the devices."""
        self.poll()
        while not self.closed and not (self._with(_KEYBOARD) and self._with(_ABSOLUTE)):
            self._changed.clear()
            try:
                await asyncio.wait_for(self._changed.wait(), _READY_S)
            except asyncio.TimeoutError:
                break
        self._one(_KEYBOARD)
        self._one(_ABSOLUTE)

    def key(self, code: int, down: bool) -> None:
        self._send(self._c.ei_device_keyboard_key, self._one(_KEYBOARD), code, down)

    def reaches(self, x: float, y: float) -> bool:
        return self._pointer_at(x, y) is not None

    def move(self, x: float, y: float) -> None:
        if (device := self._pointer_at(x, y)) is None:
            raise Failure("window_not_focused", "the point is beyond the screen's edge")
        self._pointer = device
        self._send(self._c.ei_device_pointer_motion_absolute, device, x, y)

    def button(self, code: int, down: bool) -> None:
        self._send(self._c.ei_device_button_button, self._moved(), code, down)

    def wheel(self, dx: int, dy: int) -> None:
        """In notches."""
        self._send(self._c.ei_device_scroll_discrete, self._moved(), dx * _NOTCH, dy * _NOTCH)

    def poll(self) -> None:
        if self.closed:
            return
        self._c.ei_dispatch(self._ei)
        ended = False
        while event := self._c.ei_get_event(self._ei):
            kind = self._c.ei_event_get_type(event)
            ended |= kind == _DISCONNECT
            self._handle(kind, event)
            self._c.ei_event_unref(event)
        self._changed.set()
        if ended:
            self.close()
            self._lost()

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            asyncio.get_running_loop().remove_reader(self._c.ei_get_fd(self._ei))
            for device in self._added:
                self._c.ei_device_unref(device)
            self._resumed.clear()
            self._c.ei_unref(self._ei)

    def _handle(self, kind: int, event: int) -> None:
        c = self._c
        device = c.ei_event_get_device(event)
        if kind == _SEAT_ADDED:
            c.ei_seat_bind_capabilities(c.ei_event_get_seat(event), _KEYBOARD, _ABSOLUTE, _BUTTON, _SCROLL, None)
        elif kind == _DEVICE_ADDED:
            self._added.add(c.ei_device_ref(device))
            if c.ei_device_has_capability(device, _KEYBOARD) and (keymap := c.ei_device_keyboard_get_keymap(device)):
                self.keymap = (
                    os.pread(c.ei_keymap_get_fd(keymap), c.ei_keymap_get_size(keymap), 0).rstrip(b"\0").decode()
                )
        elif kind == _RESUMED:
            self._sequence += 1
            c.ei_device_start_emulating(device, self._sequence)
            self._resumed.append(device)
        elif kind in (_PAUSED, _DEVICE_REMOVED):
            self._resumed = [other for other in self._resumed if other != device]
            if kind == _DEVICE_REMOVED and device in self._added:
                self._added.remove(device)
                c.ei_device_unref(device)
        elif kind == _MODIFIERS:
            self.depressed = c.ei_event_keyboard_get_xkb_mods_depressed(event)
            self.locked = c.ei_event_keyboard_get_xkb_mods_locked(event)
            self.group = c.ei_event_keyboard_get_xkb_group(event)

    def _with(self, capability: int) -> list[int]:
        return [device for device in self._resumed if self._c.ei_device_has_capability(device, capability)]

    def _one(self, capability: int) -> int:
        if not (devices := self._with(capability)):
            raise Failure("permission_denied", "the desktop has withdrawn halohand's keyboard and pointer")
        return devices[-1]

    def _moved(self) -> int:
        return self._pointer if self._pointer is not None and self._pointer in self._resumed else self._one(_ABSOLUTE)

    def _pointer_at(self, x: float, y: float) -> int | None:
        for device in self._with(_ABSOLUTE):
            index = 0
            while region := self._c.ei_device_get_region(device, index):
                if self._c.ei_region_contains(region, x, y):
                    return device
                index += 1
        return None

    def _send(self, function: Callable[..., None], device: int, *values: float) -> None:
        function(device, *values)
        self._c.ei_device_frame(device, self._c.ei_now(self._ei))
