"""Chromium and Electron hear only the newest keyboard, so ours must be gone before the person's key arrives.

A key that the person presses in such an app is held in the X server until then. Which key it was is never read.
"""

from collections.abc import Callable

from Xlib import X

from .connection import Connection, Event
from .toolkit import toolkit_of
from .windows import X11Windows


class RightOfWay:
    def __init__(self, connection: Connection, windows: X11Windows, claimed: Callable[[], None]) -> None:
        self._connection = connection
        self._windows = windows
        self._claimed = claimed
        self._guarded: set[int] = set()
        self._stops: list[Callable[[], None]] = []

    def guard(self) -> None:
        if not self._stops:
            self._stops = [self._windows.listen(self._extend), self._connection.subscribe(self._notice)]
            self._extend()
            self._connection.display.sync()

    def give(self) -> None:
        """Lets a waiting key through."""
        for stop in self._stops:
            stop()
        for window in self._guarded:
            self._connection.window(window).ungrab_key(X.AnyKey, X.AnyModifier)
        self._stops, self._guarded = [], set()
        self._connection.display.allow_events(X.ReplayKeyboard, X.CurrentTime)
        self._connection.display.sync()

    def _extend(self) -> None:
        for window in self._windows.managed():
            # KWin would take the end of a grab on the window itself for a loss of focus.
            frame = self._windows.top(window)
            if frame not in self._guarded and toolkit_of(*self._windows.owners.of(window)).newest_keyboard_only:
                self._guarded.add(frame)
                self._connection.window(frame).grab_key(X.AnyKey, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeSync)

    def _notice(self, event: Event) -> None:
        if event.type == X.KeyPress and event.window.id in self._guarded:
            self._claimed()
