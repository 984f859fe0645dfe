"""Gives the person their focus back from an app that was launched in the background and took it all the same."""

import asyncio
import time

from Xlib import X

from ..programs.processes import status
from .connection import Connection, Event
from .messages import activate
from .windows import X11Windows

_STARTING_S = 15.0
# Later than this after a window opens, somebody has asked for its focus.
_UNASKED_S = 0.3


class FocusReturn:
    """Openbox and xfwm4 focus every new window, and Qt gives its first one no time that others could judge it by."""

    def __init__(self, connection: Connection, windows: X11Windows, session: int) -> None:
        self._connection = connection
        self._windows = windows
        self._session = session
        self._persons = windows.focused_window()
        self._active = connection.atom("_NET_ACTIVE_WINDOW")
        self._seen_at: dict[int, float] = {}
        asyncio.get_running_loop().call_later(_STARTING_S, connection.subscribe(self._notice))

    def _notice(self, event: Event) -> None:
        if event.type != X.PropertyNotify or event.window.id != self._windows.tree.root:
            return
        now = time.monotonic()
        launched = [window for window in self._windows.managed() if self._is_launched(window)]
        self._seen_at = {window: self._seen_at.get(window, now) for window in launched}
        if event.atom == self._active and (active := self._windows.tree.number(event.window.id, "_NET_ACTIVE_WINDOW")):
            if active in launched and now - self._seen_at[active] < _UNASKED_S and self._persons:
                activate(self._connection, self._persons, event.time)
            elif active in self._windows.managed():
                self._persons = active

    def _is_launched(self, window: int) -> bool:
        process = status(self._windows.owners.of(window)[0])
        return process is not None and process.session == self._session
