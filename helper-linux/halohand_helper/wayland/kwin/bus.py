"""The session bus on the asyncio loop. GIO calls back on a thread of its own."""

import asyncio
import contextlib
import socket
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from gi.repository import Gio, GLib

from ...failure import Failure

_PATIENCE_MS = 10_000
_FLAGS = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION


class Remote(NamedTuple):
    name: str
    path: str
    interface: str


DAEMON = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


class BusError(Failure):
    def __init__(self, error: Any) -> None:
        super().__init__("computer_use_unavailable", f"KWin cannot be reached on the session bus ({error.message})")
        self.name: str = Gio.DBusError.get_remote_error(error) or ""


@cache
def _start_thread() -> None:
    def run() -> None:
        while True:
            GLib.MainContext.default().iteration(True)

    threading.Thread(target=run, daemon=True).start()


def address() -> str:
    try:
        return str(Gio.dbus_address_get_for_bus_sync(Gio.BusType.SESSION))
    except GLib.Error as error:
        raise BusError(error) from error


class Bus:
    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._loop = asyncio.get_running_loop()
        _start_thread()

    @classmethod
    async def open(cls, connected: socket.socket | None = None) -> "Bus":
        def connect() -> Any:
            if connected is None:
                return Gio.DBusConnection.new_for_address_sync(address(), _FLAGS)
            stream = Gio.Socket.new_from_fd(connected.detach()).connection_factory_create_connection()
            return Gio.DBusConnection.new_sync(stream, None, _FLAGS)

        try:
            return cls(await asyncio.to_thread(connect))
        except GLib.Error as error:
            raise BusError(error) from error

    def call(
        self, to: Remote, method: str, signature: str = "", *values: Any, descriptor: int | None = None
    ) -> asyncio.Future[tuple[Any, ...]]:
        """It is sent at once, so calls arrive in the order in which they are made. `h` stands for `descriptor`."""
        answer: asyncio.Future[tuple[Any, ...]] = self._loop.create_future()

        def settle(outcome: Callable[[Any], None], value: object) -> None:
            if not answer.done():
                outcome(value)

        def finish(connection: Any, result: Any) -> None:
            try:
                reply = connection.call_with_unix_fd_list_finish(result)[0].unpack()
            except GLib.Error as error:
                self._pass(settle, answer.set_exception, BusError(error))
            else:
                self._pass(settle, answer.set_result, reply)

        descriptors = None
        if descriptor is not None:
            descriptors = Gio.UnixFDList()
            descriptors.append(descriptor)
        arguments = GLib.Variant(f"({signature})", values)
        self._connection.call_with_unix_fd_list(
            *(*to, method, arguments, None, Gio.DBusCallFlags.NO_AUTO_START, _PATIENCE_MS, descriptors, None, finish)
        )
        return answer

    def subscribe(self, source: Remote, signal: str, heard: Callable[..., None]) -> None:
        def relay(*message: Any) -> None:
            self._pass(heard, *message[5].unpack())

        self._connection.signal_subscribe(source.name, source.interface, signal, source.path, None, 0, relay)

    def serve(self, description: str, caller: str, called: Callable[[str, tuple[str, ...], "Reply"], None]) -> None:
        """Offers the described methods at `/`, to that one connection."""

        def relay(_: Any, sender: str, _path: str, _interface: str, method: str, values: Any, invocation: Any) -> None:
            def reply(*texts: str) -> None:
                invocation.return_value(GLib.Variant(f"({'s' * len(texts)})", texts))

            if sender == caller:
                self._pass(called, method, values.unpack(), reply)
            else:
                invocation.return_dbus_error("org.freedesktop.DBus.Error.AccessDenied", "Only KWin may call this")

        self._connection.register_object("/", Gio.DBusNodeInfo.new_for_xml(description).interfaces[0], relay)

    def close(self) -> None:
        self._connection.close(None, None)

    def _pass(self, function: Callable[..., None], *values: object) -> None:
        # The loop may have closed, as the helper leaves.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(function, *values)


Reply = Callable[..., None]


def variant(signature: str, value: object) -> object:
    return GLib.Variant(signature, value)
