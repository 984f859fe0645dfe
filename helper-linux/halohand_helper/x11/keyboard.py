"""Presses keys on the agent's keyboard. A stroke goes out whole, so that no key can stay down."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from Xlib import X

from .keymap import Keymap
from .layout import Stroke
from .requests import KEY_DOWN, KEY_UP, input_event, send_event
from .seat import Seat

_MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "meta": X.Mod4Mask}


def mask_of(modifiers: Sequence[str]) -> int:
    return sum(_MASKS[name] for name in set(modifiers))


class Keyboard:
    def __init__(self, seat: Seat, keymap: Keymap) -> None:
        self._seat = seat
        self._keymap = keymap

    def press(self, stroke: Stroke, window: int) -> None:
        with self.holding(stroke.modifiers, window, stroke.group):
            self._down(stroke.keycode, window)
            self._seat.requests.fake(self._seat.pair.keys, KEY_UP, stroke.keycode)

    def send(self, stroke: Stroke, window: int, time: int) -> None:
        """The same events, written by us rather than by a keyboard."""
        connection = self._seat.connection
        state = stroke.group << 13
        keys = [*self._keymap.modifier_keys(stroke.modifiers), (0, stroke.keycode)]
        for kind, order in ((X.KeyPress, keys), (X.KeyRelease, keys[::-1])):
            for bit, keycode in order:
                event = input_event(kind, keycode, time, connection.root.id, window, (0, 0, 0, 0), state)
                send_event(connection, window, event)
                state ^= bit

    @contextmanager
    def holding(self, modifiers: int, window: int, group: int = 0) -> Iterator[None]:
        if not (modifiers or group):
            yield
            return
        requests, pair = self._seat.requests, self._seat.pair
        keys = [keycode for _, keycode in self._keymap.modifier_keys(modifiers)]
        for keycode in keys:
            self._down(keycode, window)
        # A layout can give these keys other work, as when Alt+Shift switches the group.
        requests.lock(pair.keyboard, modifiers, group)
        try:
            yield
        finally:
            for keycode in reversed(keys):
                requests.fake(pair.keys, KEY_UP, keycode)
            requests.lock(pair.keyboard, 0, 0)

    def _down(self, keycode: int, window: int) -> None:
        pair = self._seat.pair
        self._seat.requests.fake_past_grabs(pair.keyboard, pair.keys, KEY_DOWN, keycode, window)
