"""Chromium and Electron hear only the newest keyboard. While that is ours, the person's keys are passed on to them.

A key goes straight from the X server back to it, and nothing of it is kept.
"""

from collections.abc import Callable
from functools import cached_property

from Xlib import X

from .connection import Connection, Event
from .requests import input_event, send_event, use_xkb
from .toolkit import toolkit_of
from .windows import X11Windows


class Relay:
    def __init__(self, windows: X11Windows) -> None:
        self._windows = windows
        # Each window by its frame. KWin would take the end of a grab on the window itself for a loss of focus.
        self._served: dict[int, int] = {}
        self._stop_listening: Callable[[], None] | None = None
        self._modifiers: set[int] = set()
        self.used = False

    def start(self) -> None:
        if self._stop_listening is None:
            self._stop_listening = self._windows.listen(self._extend)
            self._extend()

    def stop(self) -> None:
        if self._stop_listening:
            self._stop_listening()
        if self._served:
            for frame in self._served:
                self._own.window(frame).ungrab_key(X.AnyKey, X.AnyModifier)
            self._own.catch_up()
        self._stop_listening, self._served, self.used = None, {}, False

    @cached_property
    def _own(self) -> Connection:
        own = Connection()
        # Only then does a key's state name its layout.
        use_xkb(own)
        own.subscribe(self._pass_on)
        return own

    def _extend(self) -> None:
        for window in self._windows.managed():
            frame = self._windows.top(window)
            if self._served.get(frame) != window and toolkit_of(self._windows, window).newest_keyboard_only:
                self._served[frame] = window
                self._own.window(frame).grab_key(X.AnyKey, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeSync)
                self._modifiers = {key for keys in self._own.display.get_modifier_mapping() for key in keys}

    def _pass_on(self, key: Event) -> None:
        if key.type != X.KeyPress:
            return
        # A tap of Alt alone would open the app's menu, and the keys that follow carry their modifiers anyway.
        if (window := self._served.get(key.window.id)) and key.detail not in self._modifiers:
            self.used = True
            for kind in (X.KeyPress, X.KeyRelease):
                event = input_event(kind, key.detail, key.time, key.root.id, window, (0, 0, 0, 0), key.state)
                send_event(self._own, window, event)
        # At once, so that the window manager still gets the Tab of an Alt+Tab.
        self._own.display.ungrab_keyboard(X.CurrentTime)
        self._own.display.flush()
