"""Makes the helper's parts of an X11 display."""

import contextlib
import os
from pathlib import Path

from Xlib.error import ConnectionClosedError, DisplayError, XauthError

from ..accessibility import Atspi
from ..control.watcher import X11Watcher
from ..desktop import Desktop, NoDisplay
from ..overlay.canvas import Canvas
from ..overlay.cards import Cards
from ..window_manager import WindowManager
from .connection import Connection
from .hand import X11Hand
from .windows import X11Windows

_CAPABILITIES = {
    "desktop": "X11",
    "accessibility": "AT-SPI",
    "input": "a keyboard and pointer of the agent's own (XInput 2)",
    "capture": "one window, also when covered (XComposite)",
    "fence": "the person's keys, clicks and scrolling, per app",
    "stop": "Esc, a shake of the mouse, or Ctrl+Alt+Shift+.",
    "card": "a GTK window",
}


def open_x11(path: str) -> Desktop:
    try:
        # The watcher has a connection of its own, so that a stop never queues behind a capture.
        connection, watching = Connection(), Connection()
    except (DisplayError, ConnectionClosedError, XauthError, OverflowError) as error:
        raise NoDisplay(f"cannot open {os.environ['DISPLAY']} ({error})") from error
    windows = X11Windows(connection)
    hand = X11Hand(connection, windows, Path(f"{path}.hand"))
    watcher = X11Watcher(watching, hand.owns)

    def canvas() -> Canvas:
        from ..overlay.x11_canvas import X11Canvas

        return X11Canvas(connection)

    async def close() -> None:
        # The display takes the devices and the keymap with it.
        with contextlib.suppress(ConnectionClosedError):
            await hand.close()
            connection.catch_up()

    return Desktop(
        windows=windows,
        hand=hand,
        accessibility=Atspi(windows.accessibility_bus),
        watcher=watcher,
        cards=Cards(watcher.catch_up, "x11"),
        canvas=canvas,
        capabilities=_CAPABILITIES,
        ping_window_manager=WindowManager(connection).ping,
        ended=connection.lost.wait,
        close=close,
    )
