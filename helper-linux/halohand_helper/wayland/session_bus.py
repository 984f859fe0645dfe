"""A few questions to a service of the session bus."""

import os
from typing import Any

from ..accessibility.connection import Connection
from ..accessibility.wire import Call
from ..failure import Failure

_PATIENCE_MS = 10_000


async def ask(peer: str, path: str, *calls: Call) -> list[Any]:
    """One reply per call, which is None for an error, and where there is no bus or no answer."""
    address = os.environ.get("DBUS_SESSION_BUS_ADDRESS") or f"unix:path={os.environ.get('XDG_RUNTIME_DIR')}/bus"
    try:
        connection = Connection(address, peer, lambda: _PATIENCE_MS)
    except OSError:
        return [None] * len(calls)
    try:
        return await connection.ask(path, *calls)
    except Failure:
        return [None] * len(calls)
    finally:
        connection.close()
