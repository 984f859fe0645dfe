"""Keeps Esc and the stop key from the apps.

The grabs are on each physical keyboard, not on their master. An open menu has grabbed the master, and would come
first. A key that is taken from a physical keyboard never reaches the master, so no app sees it or a change of focus.
"""

from Xlib import X
from Xlib.ext import xinput

from ..x11.connection import Connection

_ANY_MODIFIERS = (1 << 31,)
_CHORD = X.ControlMask | X.Mod1Mask | X.ShiftMask
# With Caps Lock, NumLock, both or neither.
_STOP_MODIFIERS = tuple(_CHORD | caps | num for caps in (0, X.LockMask) for num in (0, X.Mod2Mask))

_Grab = tuple[int, int, tuple[int, ...]]


class Grabs:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._held: set[_Grab] = set()

    def hold(self, keyboards: list[int], escapes: set[int], periods: set[int]) -> None:
        keys = [(code, _ANY_MODIFIERS) for code in escapes] + [(code, _STOP_MODIFIERS) for code in periods]
        wanted = {(keyboard, code, modifiers) for keyboard in keyboards for code, modifiers in keys}
        changed = wanted != self._held
        self._drop(self._held - wanted)
        held, self._held = self._held, wanted
        root = self._connection.root
        for keyboard, code, modifiers in wanted - held:
            # Its reply could only say that the keyboard has just been unplugged, which an event tells us too.
            xinput.XIPassiveGrabDevice(
                self._connection.display.display,
                defer=True,
                opcode=self._connection.xinput,
                deviceid=keyboard,
                grab_window=root,
                time=X.CurrentTime,
                cursor=X.NONE,
                detail=code,
                grab_type=xinput.GrabtypeKeycode,
                grab_mode=xinput.GrabModeAsync,
                paired_device_mode=xinput.GrabModeAsync,
                owner_events=False,
                mask=xinput.KeyPressMask,
                modifiers=modifiers,
            )
        if changed:
            self._connection.display.sync()

    def forget(self, unplugged: set[int]) -> None:
        """The next keyboard to be plugged in gets the same id, without the grabs."""
        self._drop({grab for grab in self._held if grab[0] in unplugged})

    def _drop(self, grabs: set[_Grab]) -> None:
        """On every keyboard. The server can crash on a grab whose keyboard has gone, which nothing else removes."""
        keys = {grab[1:] for grab in grabs}
        for code, modifiers in keys:
            self._connection.root.xinput_ungrab_keycode(xinput.AllDevices, code, modifiers)
        self._held = {grab for grab in self._held if grab[1:] not in keys}

    def let_go(self, keyboard: int) -> None:
        """Until then the master hears nothing of this keyboard, and would miss a modifier's release."""
        self._connection.display.xinput_ungrab_device(keyboard, X.CurrentTime)
        self._connection.display.flush()
