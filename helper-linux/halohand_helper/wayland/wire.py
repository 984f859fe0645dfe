"""A connection to the compositor.

Debian 12 has no Wayland library for Python, and the one that others package lacks the wlroots protocols. A signature
has a letter for each argument: `i`nt, `u`nsigned (objects too), `f`ixed, `s`tring, `a`rray, and `h` for a descriptor.
"""

import array
import asyncio
import os
import select
import socket
import struct
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ..failure import Failure
from ..log import log

# By opcode: the event's signature, and what takes its arguments.
Events = Mapping[int, tuple[str, Callable[..., object]]]

_DISPLAY = 1
_MOST_DESCRIPTORS = 28
_PATIENCE_S = 5


class Gone(Failure):
    def __init__(self) -> None:
        super().__init__("computer_use_unavailable", "the compositor has gone")


def pack(signature: str, values: tuple[Any, ...]) -> tuple[bytes, list[int]]:
    body, descriptors = b"", []
    for kind, value in zip(signature, values, strict=True):
        if kind == "h":
            descriptors.append(value)
        elif kind in "sa":
            data = value.encode() + b"\0" if kind == "s" else value
            body += struct.pack("=I", len(data)) + data + bytes(-len(data) % 4)
        else:
            body += struct.pack("=I" if kind == "u" else "=i", round(value * 256) if kind == "f" else value)
    return body, descriptors


def unpack(signature: str, body: bytes, descriptors: deque[int]) -> list[Any]:
    values: list[Any] = []
    at = 0
    for kind in signature:
        if kind == "h":
            values.append(descriptors.popleft())
            continue
        (number,) = struct.unpack_from("=i" if kind in "if" else "=I", body, at)
        at += 4
        if kind in "sa":
            data, at = body[at : at + number], at + number + -number % 4
            values.append(data[:-1].decode(errors="replace") if kind == "s" else data)
        else:
            values.append(number / 256 if kind == "f" else number)
    return values


class Display:
    """Objects are their ids. An event that carries a descriptor has to be listened to, as they arrive in one queue."""

    def __init__(self, connected: socket.socket) -> None:
        self._socket = connected
        self.pid: int = struct.unpack("iII", self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
        self.lost = asyncio.Event()
        # The interface and the version of each global, by its number.
        self.globals: dict[int, tuple[str, int]] = {}
        self._events: dict[int, Events] = {_DISPLAY: {0: ("uus", self._refused), 1: ("u", self._deleted)}}
        self._free: list[int] = []
        self._last = _DISPLAY
        self._incoming, self._outgoing = b"", b""
        self._received: deque[int] = deque()
        self._waiting: set[asyncio.Future[None]] = set()
        self._registry = self.new({0: ("usu", self._announced), 1: ("u", self.globals.pop)})
        self.send(_DISPLAY, 1, "u", self._registry)
        asyncio.get_running_loop().add_reader(self._socket, self.pump)

    @classmethod
    async def open(cls, connected: socket.socket | None = None) -> "Display":
        """Raises OSError if nobody listens."""
        if connected is None:
            connected = socket.socket(socket.AF_UNIX)
            connected.connect(os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ["WAYLAND_DISPLAY"]))
        display = cls(connected)
        await display.roundtrip()
        return display

    def version(self, interface: str) -> int:
        """Zero if the compositor does not offer it."""
        return max((version for name, version in self.globals.values() if name == interface), default=0)

    def bind(self, interface: str, version: int, events: Events | None = None, number: int | None = None) -> int:
        """The first global of that interface, or that one, in at most that version."""
        number = number or next(key for key, (name, _) in self.globals.items() if name == interface)
        bound = self.new(events)
        self.send(self._registry, 0, "usuu", number, interface, min(version, self.globals[number][1]), bound)
        return bound

    def new(self, events: Events | None = None) -> int:
        """An id for the very next request to create."""
        if not self._free:
            self._last += 1
            self._free.append(self._last)
        return self.listen(self._free.pop(), events or {})

    def create(self, maker: int, opcode: int, signature: str = "", *values: Any, events: Events | None = None) -> int:
        """Sends a request whose first argument is the new object."""
        made = self.new(events)
        self.send(maker, opcode, f"u{signature}", made, *values)
        return made

    def listen(self, target: int, events: Events) -> int:
        self._events[target] = events
        return target

    def ignore(self, target: int) -> None:
        """Events can be under way to an object that is destroyed. Their descriptors are closed, so nobody waits."""

        def drop(signature: str, *values: Any) -> None:
            for kind, value in zip(signature, values, strict=True):
                if kind == "h":
                    os.close(value)

        events = self._events[target].items()
        self.listen(target, {opcode: (signature, partial(drop, signature)) for opcode, (signature, _) in events})

    def send(self, target: int, opcode: int, signature: str = "", *values: Any) -> None:
        """The requests of one turn of the loop go out together. One with a descriptor goes at once."""
        body, descriptors = pack(signature, values)
        if not self._outgoing:
            asyncio.get_running_loop().call_soon(self.flush)
        self._outgoing += struct.pack("=II", target, (8 + len(body)) << 16 | opcode) + body
        if descriptors:
            self.flush(descriptors)

    def flush(self, descriptors: list[int] | None = None) -> None:
        data, self._outgoing = self._outgoing, b""
        if not data or self.lost.is_set():
            return
        rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", descriptors))] if descriptors else []
        try:
            self._socket.sendall(data[self._socket.sendmsg([data], rights) :])
        except ConnectionError:
            self.close()

    def then(self, done: Callable[[], object]) -> None:
        """Calls back, in order with the events, once the compositor has handled all that was sent before."""
        self.create(_DISPLAY, 0, events={0: ("", done)})

    async def roundtrip(self) -> None:
        if self.lost.is_set():
            raise Gone()
        answered: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.then(lambda: None if answered.done() else answered.set_result(None))
        self.flush()
        self._waiting.add(answered)
        try:
            await asyncio.wait_for(answered, _PATIENCE_S)
        except asyncio.TimeoutError:
            raise Failure("action_timeout", "the compositor does not answer") from None
        finally:
            self._waiting.discard(answered)

    def pump(self) -> None:
        """Handles the events that have arrived."""
        while not self.lost.is_set() and select.select([self._socket], [], [], 0)[0]:
            try:
                data, descriptors, _, _ = socket.recv_fds(self._socket, 1 << 16, _MOST_DESCRIPTORS)
            except ConnectionError:
                data, descriptors = b"", []
            if not data:
                self.close()
            for descriptor in descriptors:
                os.set_inheritable(descriptor, False)
            self._received.extend(descriptors)
            self._incoming += data
            self._dispatch()

    def close(self) -> None:
        if not self.lost.is_set():
            self.lost.set()
            asyncio.get_running_loop().remove_reader(self._socket)
            self._socket.close()
            for waiting in self._waiting:
                if not waiting.done():
                    waiting.set_exception(Gone())

    def _dispatch(self) -> None:
        while len(self._incoming) >= 8:
            target, word = struct.unpack_from("=II", self._incoming)
            if len(self._incoming) < (size := word >> 16):
                return
            body, self._incoming = self._incoming[8:size], self._incoming[size:]
            if event := self._events.get(target, {}).get(word & 0xFFFF):
                event[1](*unpack(event[0], body, self._received))

    def _announced(self, number: int, interface: str, version: int) -> None:
        self.globals[number] = (interface, version)

    def _deleted(self, target: int) -> None:
        del self._events[target]
        self._free.append(target)

    def _refused(self, target: int, code: int, message: str) -> None:
        log.error("the compositor refused a request to object %d with code %d: %s", target, code, message)
