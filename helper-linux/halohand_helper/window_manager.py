"""Learns that the window manager has caught up, as a dialog that an app has asked for exists only once it has."""

from Xlib import X

from .x11.connection import Connection, Event

# One that is busy with the person's drag must not hold up every action.
_PATIENCE_S = 0.2


class WindowManager:
    """It is asked to move a window that never shows, and takes requests in order. With none, the X server does it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._probe = connection.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.StructureNotifyMask)
        self._asked = self._seen = 0
        connection.subscribe(self._note)

    async def ping(self) -> None:
        self._asked = self._asked % 100 + 1
        self._probe.configure(x=self._asked)
        await self._connection.until(lambda: self._seen == self._asked, _PATIENCE_S)

    def _note(self, event: Event) -> None:
        if event.type == X.ConfigureNotify and event.window == self._probe:
            self._seen = event.x
