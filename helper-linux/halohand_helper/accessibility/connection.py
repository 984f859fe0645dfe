"""One socket to one peer, with any number of calls in flight. A peer that hangs stalls nothing but its own socket."""

import asyncio
import fcntl
import os
import socket
import struct
import termios
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import unquote

from ..failure import Failure
from . import wire
from .wire import Call

BUS = "org.freedesktop.DBus"
BUS_PATH = "/org/freedesktop/DBus"
_HELLO = wire.call(BUS, "Hello")
# What one turn of the loop takes in, and so a bound on the work that it sets off: Esc is watched on the same loop.
_BYTES_PER_TURN = 8192
# With this much to send, the app can begin while we put the rest together.
_HEAD_START_BYTES = 2048
_LOOK_S = 0.1

Replies = asyncio.Future[list[Any]]


def session_address() -> str:
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS") or f"unix:path={os.environ.get('XDG_RUNTIME_DIR')}/bus"


class Link(Protocol):
    """What reading needs of a connection."""

    def ask_each(self, paths: list[str], /, *calls: Call) -> Awaitable[list[Any]]: ...

    def ask(self, path: str, /, *calls: Call) -> Awaitable[list[Any]]:
        return self.ask_each([path], *calls)

    async def one(self, path: str, call: Call, /) -> Any:
        return (await self.ask_each([path], call))[0]


class Departed(Failure):
    def __init__(self) -> None:
        super().__init__("window_not_found", "The app has closed its accessibility connection.")


class Garbled(Failure):
    def __init__(self) -> None:
        super().__init__("accessibility_error", "The app sent a malformed accessibility message.")


@dataclass(slots=True)
class _Batch:
    future: Replies
    values: list[Any]
    first: int
    missing: int


def _connect(address: str) -> socket.socket:
    for option in address.split(";"):
        keys = dict(pair.partition("=")[::2] for pair in option.removeprefix("unix:").split(","))
        if "path" in keys or "abstract" in keys:
            stream = socket.socket(socket.AF_UNIX)
            stream.setblocking(False)
            try:
                stream.connect(unquote(keys["path"]) if "path" in keys else "\0" + unquote(keys["abstract"]))
            except OSError:
                stream.close()
                raise
            return stream
    raise OSError("the address names no Unix socket")


class Connection:
    """Goes through the bus to `peer`, or with no `peer` straight to whoever listens. Raises OSError if nobody does."""

    def __init__(self, address: str, peer: str | None, hung_ms: Callable[[], float]) -> None:
        self._socket = _connect(address)
        self._loop = asyncio.get_running_loop()
        self._hung_ms = hung_ms
        self._destination = wire.field(wire.DESTINATION, "s", peer) if peer else b""
        self._serial = 1
        self._waiting: dict[int, _Batch] = {}
        self._incoming = bytearray()
        self._outgoing = bytearray()
        self._accepted = False
        self._owes = False
        self._watchdog: asyncio.TimerHandle | None = None
        self._heard = 0.0
        self.closed = False
        self.on_signal: Callable[[wire.Signal], None] | None = None
        self._loop.add_reader(self._socket, self._receive)
        self._queue(b"\0AUTH EXTERNAL %s\r\nBEGIN\r\n" % str(os.getuid()).encode().hex().encode())
        if peer:
            self.tell(BUS_PATH, _HELLO, to=BUS)

    def tell(self, path: str, *calls: Call, to: str | None = None) -> None:
        """Sends calls whose replies do not matter."""
        destination = wire.field(wire.DESTINATION, "s", to) if to else self._destination
        self._queue(wire.requests(self._serial, destination, (path,), calls))
        self._serial += len(calls)

    def deliver(self, path: str, *changes: Call) -> None:
        """Sends calls that belong together, as deleting and inserting do. Closing cuts none of them off."""
        self._owes = True
        self.tell(path, *changes)

    @property
    def peer_pid(self) -> int:
        """Of whoever listens on the socket."""
        return int(struct.unpack("3i", self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0])

    @property
    def unread(self) -> bool:
        """Whether the peer has yet to read some of what was sent."""
        if self._socket.fileno() < 0:
            return False
        return bool(self._outgoing) or any(fcntl.ioctl(self._socket, termios.TIOCOUTQ, bytes(4)))

    def ask(self, path: str, *calls: Call, to: str | None = None) -> Replies:
        """One reply per call. None stands for an error: the object is gone, or has no such method."""
        replies = self._expect(len(calls))
        self.tell(path, *calls, to=to)
        return replies

    def ask_each(self, paths: list[str], *calls: Call) -> Replies:
        """The replies of each object in turn, in one flat list."""
        replies = self._expect(len(paths) * len(calls))
        self._queue(wire.requests(self._serial, self._destination, paths, calls))
        self._serial += len(paths) * len(calls)
        return replies

    async def one(self, path: str, call: Call, to: str | None = None) -> Any:
        return (await self.ask(path, call, to=to))[0]

    def close(self, failure: Failure | None = None) -> None:
        if self.closed:
            return
        self.closed = True
        self._hang_up()
        if self._watchdog:
            self._watchdog.cancel()
        for batch in self._waiting.values():
            if not batch.future.done():
                batch.future.set_exception(failure or Departed())
        self._waiting.clear()

    def _hang_up(self) -> None:
        if self._owes and self.unread:
            self._loop.call_later(_LOOK_S, self._hang_up)
        elif self._socket.fileno() >= 0:
            self._loop.remove_reader(self._socket)
            self._loop.remove_writer(self._socket)
            self._socket.close()

    def _lose_peer(self) -> None:
        self._owes = False
        self._hang_up()
        self.close()

    def _expect(self, count: int) -> Replies:
        if self.closed:
            raise Departed()
        batch = _Batch(self._loop.create_future(), [None] * count, self._serial, count)
        if not count:
            batch.future.set_result([])
        if not self._waiting:
            self._heard = self._loop.time()
        self._waiting.update(dict.fromkeys(range(self._serial, self._serial + count), batch))
        if not self._watchdog:
            self._watch()
        return batch.future

    def _watch(self) -> None:
        self._watchdog = None
        due = self._heard + self._hung_ms() / 1000
        if due > self._loop.time():
            self._watchdog = self._loop.call_at(due, self._watch)
        elif self._waiting:
            self.close(Failure("action_timeout", "The app is not responding."))

    def _queue(self, data: bytes) -> None:
        if not self._outgoing:
            self._loop.call_soon(self._flush)
        self._outgoing += data
        if len(self._outgoing) >= _HEAD_START_BYTES > len(self._outgoing) - len(data):
            self._flush()

    def _flush(self) -> None:
        if self._socket.fileno() < 0:
            return
        try:
            del self._outgoing[: self._socket.send(self._outgoing)]
        except BlockingIOError:
            self._loop.add_writer(self._socket, self._resume)
        except OSError:
            self._lose_peer()
        else:
            if self._outgoing:
                self._loop.add_writer(self._socket, self._resume)

    def _resume(self) -> None:
        self._loop.remove_writer(self._socket)
        # A peer that is reading a long message is not hung.
        self._heard = self._loop.time()
        self._flush()

    def _receive(self) -> None:
        try:
            data = self._socket.recv(_BYTES_PER_TURN)
        except ConnectionError:
            data = b""
        if not data:
            self._lose_peer()
            return
        incoming = self._incoming
        incoming += data
        if not self._accepted:
            line, ended, _ = incoming.partition(b"\r\n")
            if not ended:
                return
            if not line.startswith(b"OK"):
                self.close(Failure("accessibility_error", "The accessibility bus refused this user."))
                return
            del incoming[: len(line) + 2]
            self._accepted = True
        at = 0
        messages = []
        try:
            while len(incoming) - at >= 16 and (end := at + wire.size(incoming, at)) <= len(incoming):
                messages.append(wire.decode(bytes(incoming[at:end])))
                at = end
        except wire.MALFORMED:
            self._owes = False
            self.close(Garbled())
            return
        del incoming[:at]
        for message in messages:
            self._deliver(*message)
        self._heard = self._loop.time()

    def _deliver(self, kind: int, serial: int, value: Any) -> None:
        if batch := self._waiting.pop(serial, None):
            batch.values[serial - batch.first] = value
            batch.missing -= 1
            if not batch.missing and not batch.future.done():
                batch.future.set_result(batch.values)
        elif kind == wire.SIGNAL and self.on_signal:
            self.on_signal(value)
