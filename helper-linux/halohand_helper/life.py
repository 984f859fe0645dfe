"""Puts the parts together, serves, and takes them apart."""

import asyncio
import contextlib
import gc
import os
import signal
import sys
from pathlib import Path

from Xlib.error import ConnectionClosedError, DisplayError, XauthError

from .accessibility import Atspi
from .acting import Actor
from .control.charge import Charge
from .control.watcher import X11Watcher
from .failure import Failure
from .log import log, start_log
from .operations import Operations
from .overlay.canvas import Canvas
from .overlay.cards import Cards
from .overlay.marks import Marks
from .scope import Scopes
from .service import Service
from .window_manager import WindowManager
from .x11.connection import Connection
from .x11.hand import X11Hand
from .x11.windows import X11Windows


async def live(path: str, version: str) -> int:
    start_log()
    try:
        # The watcher has a connection of its own, so that a stop never queues behind a capture.
        connection, watching = Connection(), Connection()
    except (DisplayError, ConnectionClosedError, XauthError, OverflowError) as error:
        print(f"no display: cannot open {os.environ['DISPLAY']} ({error})", file=sys.stderr)
        return 1

    windows = X11Windows(connection)
    accessibility = Atspi(windows.accessibility_bus)
    hand = X11Hand(connection, windows, Path(f"{path}.hand"))
    marks = Marks(lambda: _canvas(connection), windows)
    charge = Charge(windows, hand, X11Watcher(watching, hand.owns), marks)
    cards = Cards(charge.catch_up, "x11")
    scopes = Scopes(windows, cards.owns)
    service = Service(path, hand.holds_clipboard)
    actor = Actor(scopes, charge, windows, hand, accessibility, marks, WindowManager(connection).ping)
    operations = Operations(version, service, scopes, charge, actor, windows, accessibility, cards, marks)

    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, service.leave)
    lost = asyncio.create_task(connection.lost.wait())
    lost.add_done_callback(lambda _: service.leave())
    preparing = asyncio.create_task(_prepare(accessibility, windows))

    # A full collection would otherwise go through every module, in the middle of some call.
    gc.freeze()
    await service.run(operations.perform, charge.leave)

    preparing.cancel()
    Path(path).unlink(missing_ok=True)
    await cards.close()
    # The display takes the devices and the keymap with it.
    with contextlib.suppress(ConnectionClosedError):
        await hand.close()
        connection.catch_up()
    accessibility.close()
    return 0


def _canvas(connection: Connection) -> Canvas:
    from .overlay.x11_canvas import X11Canvas

    return X11Canvas(connection)


async def _prepare(accessibility: Atspi, windows: X11Windows) -> None:
    """Does, while the agent has yet to call, what its first call would wait for."""
    try:
        await accessibility.enable()
    except Failure as failure:
        log.warning("accessibility is not available: %s", failure.message)
    windows.listing()
