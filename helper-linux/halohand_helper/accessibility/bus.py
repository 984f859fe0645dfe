"""Finds the accessibility bus, and on it the app of a process."""

import asyncio
import os
from collections.abc import Callable

from ..failure import Failure
from ..programs.processes import sandbox
from . import calls, wire
from .app import App
from .connection import BUS, BUS_PATH, Connection, session_address

REGISTRY = "org.a11y.atspi.Registry"
_LAUNCHER_PATH = "/org/a11y/bus"
_GET_ADDRESS = wire.call("org.a11y.Bus", "GetAddress")
_IS_ENABLED = wire.call(calls.PROPERTIES, "Get", "ss", "org.a11y.Status", "IsEnabled")
# Qt, Chromium and Firefox stay off the bus without it. Its neighbour ScreenReaderEnabled would start Orca.
_ENABLE = wire.call(calls.PROPERTIES, "Set", "ssv", "org.a11y.Status", "IsEnabled", ("b", True))


class NoBus(Failure):
    def __init__(self, cause: str) -> None:
        super().__init__("accessibility_error", f"The accessibility bus cannot be reached: {cause}.")


class Bus:
    def __init__(self, hint: Callable[[], str | None], hung_ms: Callable[[], float]) -> None:
        self._hint = hint
        self._hung_ms = hung_ms
        self._connecting = asyncio.Lock()
        self._address = ""
        self._registry: Connection | None = None
        self._apps: dict[str, App] = {}

    async def registry(self) -> Connection:
        async with self._connecting:
            if not self._registry or self._registry.closed:
                self.close()
                self._registry = await self._connect()
            return self._registry

    def open(self, peer: str) -> Connection:
        """A connection of its own to one peer on the bus."""
        try:
            return Connection(self._address, peer, self._hung_ms)
        except OSError as error:
            raise NoBus(str(error)) from error

    async def apps(self, pid: int) -> list[App]:
        """One process can be on the bus more than once, once per toolkit. No app is asked, so none can stall this."""
        try:
            registry = await self.registry()
        except NoBus:
            # Screenshots and input still work, and `doctor` names the fix.
            return []
        names = [name for name, _ in await registry.one(calls.ROOT, calls.CHILDREN) or ()]
        new = [name for name in names if name not in self._apps]
        owners = [wire.call(BUS, "GetConnectionUnixProcessID", "s", name) for name in new]
        for name, owner in zip(new, await registry.ask(BUS_PATH, *owners, to=BUS), strict=True):
            self._apps.setdefault(name, App(name, owner, self.open, self._hung_ms))
        for name in self._apps.keys() - names:
            self._apps.pop(name).close()
        return self._of(pid)

    def connected(self, pid: int) -> list[App]:
        """Those of the process's apps that are at hand without asking the registry."""
        if not self._registry or self._registry.closed:
            return []
        return [app for app in self._of(pid) if app.connected]

    def close(self) -> None:
        for app in self._apps.values():
            app.close()
        self._apps.clear()
        if self._registry:
            self._registry.close()

    def _of(self, pid: int) -> list[App]:
        """Which process of a Flatpak's sandbox an app is shows only in its windows."""
        apps = self._apps.values()
        if any(app.sandbox for app in apps) and (its_sandbox := sandbox(pid)):
            boxed = [app for app in apps if app.sandbox == its_sandbox]
            for app in boxed:
                app.inmate = pid
            return boxed
        return [app for app in apps if app.pid == pid]

    async def _connect(self) -> Connection:
        launched = await self._ask_launcher()
        failure = NoBus("this desktop has none, so at-spi2-core may be missing")
        # In the order that apps try them. The first two outlive a bus that was killed.
        for address in filter(None, (os.environ.get("AT_SPI_BUS_ADDRESS"), self._hint(), launched)):
            self._address = address
            try:
                return self.open(REGISTRY)
            except NoBus as unreachable:
                failure = unreachable
        raise failure

    async def _ask_launcher(self) -> str | None:
        """Turns accessibility on, and gives the bus's address. A desktop without a session bus has no launcher."""
        try:
            launcher = Connection(session_address(), "org.a11y.Bus", self._hung_ms)
        except OSError:
            return None
        try:
            enabled, launched = await launcher.ask(_LAUNCHER_PATH, _IS_ENABLED, _GET_ADDRESS)
            if not enabled:
                await launcher.ask(_LAUNCHER_PATH, _ENABLE)
            return str(launched) if launched else None
        finally:
            launcher.close()
