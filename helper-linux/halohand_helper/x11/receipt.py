"""Learns that an app has taken in the events that were sent to it."""

import asyncio
import itertools
import time
from collections.abc import Iterable

from Xlib import X

from ..failure import Failure
from ..programs.processes import status
from .connection import Connection, Event
from .messages import tell_app
from .windows import X11Windows

HUNG_S = 2.5
# An app also sleeps while it waits for the X server, but not this many times in a row.
_SLEEPING_LOOKS = 4
_LOOK_S = 0.002
# An app that plays a video never sleeps.
_HANDLING_S = 0.2

_serials = itertools.count(1)


async def received(connection: Connection, windows: X11Windows, window: int, seconds: float = HUNG_S) -> bool:
    """The server must have the events already. A window that has closed counts as having received them."""
    if not windows.tree.has(window, "WM_PROTOCOLS", "_NET_WM_PING"):
        return await _sleeps(windows.owners.of(window)[0], seconds)
    serial = next(_serials) % 0x7FFFFFFF + 1
    ping = [connection.atom("_NET_WM_PING"), serial]
    answers: list[Event] = []

    def note(event: Event) -> None:
        if event.type == X.ClientMessage and list(event.data[1][:2]) == ping:
            answers.append(event)

    stop = connection.subscribe(note)
    try:
        tell_app(connection, window, "_NET_WM_PING", serial, window)
        return await connection.until(lambda: answers or not windows.tree.look(window).draws, seconds)
    finally:
        stop()


async def all_received(connection: Connection, windows: X11Windows, visited: Iterable[int], seconds: float) -> bool:
    """Of the apps of these windows, which may have closed. The second round covers what the first set off."""
    connection.catch_up()
    clients = set(map(windows.tree.client, visited))
    one_each = {client: window for window in windows.managed() if (client := windows.tree.client(window)) in clients}
    for _ in range(2):
        if not all(await asyncio.gather(*(received(connection, windows, one, seconds) for one in one_each.values()))):
            return False
    return True


async def require_received(connection: Connection, windows: X11Windows, window: int) -> None:
    if not await received(connection, windows, window):
        raise Failure("action_timeout", "the app is not taking its input")


async def require_handled(connection: Connection, windows: X11Windows, window: int) -> None:
    """Qt answers a ping as it reads it, and acts on the events before it only once it has read them all."""
    await require_received(connection, windows, window)
    await _sleeps(windows.owners.of(window)[0], _HANDLING_S, 1)


async def _sleeps(pid: int, seconds: float, times: int = _SLEEPING_LOOKS) -> bool:
    deadline = time.monotonic() + seconds
    looks = 0
    while looks < times:
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(_LOOK_S)
        now = status(pid)
        looks = looks + 1 if now is None or now.asleep else 0
    return True
