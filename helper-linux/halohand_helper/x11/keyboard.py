"""Presses keys on the agent's keyboard. A stroke goes out whole, so that no key can stay down."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from Xlib import X

from ..failure import Failure
from ..keysyms import Stroke
from .keymap import Keymap
from .requests import KEY_DOWN, KEY_UP, Locks, input_event, send_event
from .seat import Seat

_NUM_LOCK = X.Mod2Mask
_MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "meta": X.Mod4Mask}


def mask_of(modifiers: Sequence[str]) -> int:
    return sum(_MASKS[name] for name in set(modifiers))


class Keyboard:
    def __init__(self, seat: Seat, keymap: Keymap) -> None:
        self._seat = seat
        self._keymap = keymap
        self._shortcuts: dict[tuple[int, int], bool] = {}

    def forget_shortcuts(self) -> None:
        self._shortcuts = {}

    def press(self, stroke: Stroke, window: int) -> None:
        with self.holding(stroke.modifiers, window, stroke.group):
            self._down(stroke.keycode, stroke.modifiers, window)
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
        requests, pair = self._seat.requests, self._seat.pair
        before = requests.locks(pair.keyboard) if self._seat.shared else Locks()
        if before.held:
            raise Failure("user_active", "the person is holding a modifier key")
        locked = modifiers | before.modifiers & _NUM_LOCK
        if (locked, group) == before[1:]:
            yield
            return
        keys = self._keymap.modifier_keys(modifiers)
        held = 0
        for bit, keycode in keys:
            self._down(keycode, held, window)
            held |= bit
        # A layout can give these keys other work, as when Alt+Shift switches the group.
        requests.lock(pair.keyboard, locked, group)
        try:
            yield
        finally:
            for _, keycode in reversed(keys):
                requests.fake(pair.keys, KEY_UP, keycode)
            requests.lock(pair.keyboard, before.modifiers, before.group)

    def _down(self, keycode: int, modifiers: int, window: int) -> None:
        pair = self._seat.pair
        if (keycode, modifiers) not in self._shortcuts:
            self._shortcuts[keycode, modifiers] = self._seat.is_shortcut(keycode, modifiers)
        # Going past a grab makes the app's focus blink, so it is kept for the keys that need it.
        if self._shortcuts[keycode, modifiers]:
            self._seat.requests.fake_past_grabs(pair.keyboard, pair.keys, KEY_DOWN, keycode, window)
        else:
            self._seat.requests.fake(pair.keys, KEY_DOWN, keycode)
