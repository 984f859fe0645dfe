"""Watches the person's keyboards and pointers through XInput 2. Any device that is not the hand's is theirs."""

import asyncio
import struct
from collections.abc import Callable

from Xlib import XK, X
from Xlib.ext import ge, xinput

from ..x11.connection import Connection, Event
from ..x11.seat import PAIR_PREFIX
from .grabs import Grabs
from .idle import idle_ms
from .person import Person

_RAW_TOUCH_BEGIN = 22
_WHEEL_BUTTONS = range(4, 8)
_KEY_REPEAT = 1 << 16
_PRESSES = xinput.RawKeyPressMask | xinput.RawButtonPressMask | xinput.RawButtonReleaseMask | 1 << _RAW_TOUCH_BEGIN
# A gaming mouse reports 1,000 times a second, and a shake shows as well at an eighth of that.
_MOTION_S = 0.008


class X11Watcher:
    def __init__(self, connection: Connection, is_hand: Callable[[int], bool]) -> None:
        self._connection = connection
        self._is_hand = is_hand
        self._grabs = Grabs(connection)
        self._person: Person
        self._mask = 0
        self._swallowing = (False, False)
        self._buttons: set[tuple[int, int]] = set()
        self._sampling = False
        # Where the person's pointer was at the last look, unless a device has moved it since.
        self._rested_at: tuple[int, int] | None = None
        self._devices: dict[int, int] = {}
        # A killed helper's, which are about to be removed and must hold no grab then.
        self._leftovers: set[int] = set()
        self._escapes: set[int] = set()
        self._periods: set[int] = set()

    def report_to(self, person: Person) -> None:
        self._person = person
        self._opcode = self._connection.xinput
        self._connection.root.xinput_select_events([(xinput.AllDevices, xinput.HierarchyChangedMask)])
        self._connection.subscribe(self._handle)
        self._find_keys()
        self._find_devices()

    @property
    def lost(self) -> bool:
        return self._connection.lost.is_set()

    def poll(self) -> None:
        """Reports what has arrived, without a round trip."""
        self._connection.pump()

    def catch_up(self) -> None:
        self._connection.catch_up()
        if self._mask & xinput.RawMotionMask:
            # Some assistive tools warp the pointer, which no device reports.
            place = self.pointer()
            self._connection.pump()
            if self._rested_at not in (None, place):
                self._person.moved_pointer(*place)
            self._rested_at = place

    def watch(self, *, presses: bool, motion: bool) -> None:
        mask = (_PRESSES if presses else 0) | (xinput.RawMotionMask if motion else 0)
        if mask != self._mask:
            self._mask = mask
            self._rested_at = self.pointer() if motion else None
            if not presses:
                self._buttons.clear()
            self._connection.root.change_attributes(event_mask=X.PropertyChangeMask if motion else 0)
            self._select()

    def swallow(self, *, escape: bool, stop_key: bool) -> None:
        self._swallowing = (escape, stop_key)
        self._grab()

    def pointer(self) -> tuple[int, int]:
        place = self._connection.root.query_pointer()
        return place.root_x, place.root_y

    def idle_ms(self) -> tuple[int, int]:
        """Since the person last used a keyboard, and a pointer."""
        keyboards, pointers = self._of(xinput.MasterKeyboard), self._of(xinput.MasterPointer)
        idle = idle_ms(self._connection, keyboards + pointers)
        return min(idle[: len(keyboards)]), min(idle[len(keyboards) :])

    def _of(self, *uses: int) -> list[int]:
        return [device for device, use in self._devices.items() if use in uses]

    def _find_devices(self) -> None:
        devices = self._connection.display.xinput_query_device(xinput.AllDevices).devices
        # A keyboard floats for a moment each time that we swallow a key of it, and must keep its grabs.
        self._devices = {
            each.deviceid: self._devices.get(each.deviceid, each.use) if each.use == xinput.FloatingSlave else each.use
            for each in devices
            if not self._is_hand(each.deviceid)
        }
        self._leftovers = {each.deviceid for each in devices if each.name.startswith(PAIR_PREFIX)}
        self._select()
        self._grab()

    def _find_keys(self) -> None:
        """By symbol, as people move Esc to Caps Lock, and a French keyboard has its full stop on a second level."""
        display = self._connection.display
        self._escapes = {code for code, level in display.keysym_to_keycodes(XK.XK_Escape) if level == 0}
        self._periods = {code for code, level in display.keysym_to_keycodes(XK.XK_period) if level < 4}

    def _select(self) -> None:
        masters = self._of(xinput.MasterKeyboard, xinput.MasterPointer)
        self._connection.root.xinput_select_events([(master, [self._mask]) for master in masters])

    def _grab(self) -> None:
        escape, stop_key = self._swallowing
        keyboards = [each for each in self._of(xinput.SlaveKeyboard) if each not in self._leftovers]
        self._grabs.hold(keyboards, self._escapes if escape else set(), self._periods if stop_key else set())

    def _handle(self, event: Event) -> None:
        if event.type == X.MappingNotify:
            self._connection.display.refresh_keyboard_mapping(event)
            self._find_keys()
            self._grab()
        elif event.type == X.PropertyNotify and event.atom == self._connection.atom("_NET_ACTIVE_WINDOW"):
            self._person.moved_focus()
        elif event.type == ge.GenericEventCode and event.extension == self._opcode:
            if event.evtype == xinput.HierarchyChanged:
                self._grabs.forget({each.deviceid for each in event.data.info if each.flags & xinput.SlaveRemoved})
                self._find_devices()
            elif event.evtype == xinput.KeyPress:
                self._swallowed(event.data)
            elif isinstance(event.data, bytes) and self._mask:
                self._raw(event.evtype, *struct.unpack_from("=H4xIH", event.data))

    def _swallowed(self, key: Event) -> None:
        self._grabs.let_go(key.deviceid)
        if key.detail in self._periods and not key.flags & _KEY_REPEAT:
            self._person.pressed_stop_key()

    def _raw(self, kind: int, device: int, detail: int, source: int) -> None:
        if kind == xinput.RawMotion and device in self._devices:
            self._rested_at = None
        # Where it may have no devices of its own, the hand feeds the person's masters directly, as nothing else does.
        if self._is_hand(device) or source == device:
            return
        if kind == xinput.RawKeyPress:
            self._person.pressed_key(escape=detail in self._escapes)
        elif kind == xinput.RawMotion:
            if not self._sampling:
                self._sampling = True
                asyncio.get_running_loop().call_later(_MOTION_S, self._sample)
        elif kind == _RAW_TOUCH_BEGIN or (kind == xinput.RawButtonPress and detail in _WHEEL_BUTTONS):
            self._person.pressed_button(*self.pointer(), held=False)
        elif kind == xinput.RawButtonPress:
            self._buttons.add((device, detail))
            self._person.pressed_button(*self.pointer(), held=True)
        elif kind == xinput.RawButtonRelease:
            self._buttons.discard((device, detail))
            if not self._buttons:
                self._person.lifted_buttons()
                self._person.moved_focus()

    def _sample(self) -> None:
        self._sampling = False
        self._person.moved_pointer(*self.pointer())
