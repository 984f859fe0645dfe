"""One app on the accessibility bus, and the quickest way to it."""

import asyncio
from collections.abc import Callable

from . import calls
from .connection import Connection
from .toolkits import Toolkit, identify


class App:
    def __init__(self, name: str, pid: int, on_bus: Callable[[str], Connection], hung_ms: Callable[[], float]) -> None:
        self.name = name
        self.pid = pid
        self.toolkit = Toolkit.GTK3
        self._on_bus = on_bus
        self._hung_ms = hung_ms
        self._direct: str | None = None
        self._link: Connection | None = None
        self._introduction: asyncio.Task[None] | None = None

    async def link(self) -> Connection:
        """The connection for reading. Callers share the introduction, so that a hung app fails them all at once."""
        if not self._link:
            if not self._introduction or self._introduction.done():
                self._introduction = asyncio.create_task(self._introduce())
            await asyncio.shield(self._introduction)
        if not self._link or self._link.closed:
            self._link = self.open()
        return self._link

    def open(self) -> Connection:
        if self._direct:
            try:
                return Connection(self._direct, None, self._hung_ms)
            except OSError:
                # A sandboxed app names a socket that only it can see.
                self._direct = None
        return self._on_bus(self.name)

    def close(self) -> None:
        if self._link:
            self._link.close()

    async def _introduce(self) -> None:
        link = self._on_bus(self.name)
        try:
            name, version, self._direct = await link.ask(calls.ROOT, calls.TOOLKIT, calls.VERSION, calls.DIRECT_ADDRESS)
        finally:
            link.close()
        self.toolkit = identify(name or "", version or "")
        self._link = self.open()
