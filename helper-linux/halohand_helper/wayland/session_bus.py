"""A few questions to a service of the session bus."""

from typing import Any

from ..accessibility.connection import Connection, session_address
from ..accessibility.wire import Call
from ..failure import Failure

_PATIENCE_MS = 10_000


async def ask(peer: str, path: str, *calls: Call) -> list[Any]:
    """One reply per call, which is None for an error, and where there is no bus or no answer."""
    try:
        connection = Connection(session_address(), peer, lambda: _PATIENCE_MS)
    except OSError:
        return [None] * len(calls)
    try:
        return await connection.ask(path, *calls)
    except Failure:
        return [None] * len(calls)
    finally:
        connection.close()
