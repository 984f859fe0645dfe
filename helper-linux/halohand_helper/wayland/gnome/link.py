"""The connection to the Shell extension, which is gone while the screen is locked and comes back by itself."""

import asyncio
import contextlib
import itertools
import json
import os
import socket
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...failure import Failure
from ...parts import Data
from .installation import Installation

_LENGTHS = struct.Struct(">II")
_RETRY_S = 1.0


class Link:
    def __init__(self, shell: int, installation: Installation) -> None:
        self._shell = shell
        self._installation = installation
        self._loop = asyncio.get_running_loop()
        self._socket: socket.socket | None = None
        self._incoming, self._outgoing = bytearray(), bytearray()
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Data | None]] = {}
        self._connecting = asyncio.Lock()
        self._reading = False
        self._retrying = asyncio.create_task(self._retry())
        self.up = False
        # By the event's name. `up` and `down` tell of the link itself, and an extension that is up again knows nothing.
        self._handlers: dict[str, list[Callable[[Data], None]]] = {}

    def on(self, event: str, handle: Callable[[Data], None]) -> None:
        self._handlers.setdefault(event, []).append(handle)

    async def connect(self) -> bool:
        async with self._connecting:
            if not self.up:
                self._close()
                if self._open():
                    hello = await self._request("hello", {})
                    self._greet(hello)
        return self.up

    async def ask(self, op: str, *, fails: str = "protocol_error", **args: Any) -> Data:
        """`fails` is the code for the extension's own errors."""
        reply = await self._request(op, args) if self.up or await self.connect() else None
        if reply is None:
            lack = await self._installation.diagnose()
            raise Failure("permission_denied", f"{lack['what']} is not running. {lack['fix']}")
        if "error" in reply:
            raise Failure(fails, reply["error"])
        return reply

    def tell(self, op: str, data: bytes = b"", /, **args: Any) -> None:
        """Dropped while the link is down."""
        if self.up:
            self._send({"op": op, **args}, data)

    def poll(self) -> None:
        if self._reading:
            return
        self._reading = True
        try:
            while self._socket and self._receive(self._socket):
                while message := self._next():
                    self._deliver(message)
        finally:
            self._reading = False

    def close(self) -> None:
        self._retrying.cancel()
        self._close()

    async def _retry(self) -> None:
        """The stop key has to work again after an unlock, also while no agent calls."""
        while True:
            await asyncio.sleep(_RETRY_S)
            await self.connect()

    def _open(self) -> bool:
        name = Path(os.environ["WAYLAND_DISPLAY"]).name
        stream = socket.socket(socket.AF_UNIX)
        stream.setblocking(False)
        with contextlib.suppress(OSError):
            stream.connect(os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), "halohand-gnome", name))
            if struct.unpack("iII", stream.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0] == self._shell:
                self._socket = stream
                self._loop.add_reader(stream, self.poll)
                return True
        stream.close()
        return False

    def _greet(self, hello: Data | None) -> None:
        if hello is None or hello.get("sources") != self._installation.sources or not self._socket:
            self._close()
            return
        # The card and the clipboard go through this desktop's XWayland, whichever display the client had.
        os.environ.update({name: value for name, value in hello["env"].items() if value})
        self.up = True
        self._deliver({"event": "up"})

    async def _request(self, op: str, args: Data) -> Data | None:
        number = next(self._ids)
        reply: asyncio.Future[Data | None] = self._loop.create_future()
        self._waiting[number] = reply
        try:
            self._send({"id": number, "op": op, **args}, b"")
            return await reply
        finally:
            del self._waiting[number]

    def _send(self, message: Data, data: bytes) -> None:
        text = json.dumps(message).encode()
        self._outgoing += _LENGTHS.pack(len(text), len(data)) + text + data
        self._flush()

    def _flush(self) -> None:
        if not self._socket:
            return
        try:
            with contextlib.suppress(BlockingIOError):
                del self._outgoing[: self._socket.send(self._outgoing)]
        except OSError:
            self._close()
            return
        if self._outgoing:
            self._loop.add_writer(self._socket, self._flush)
        else:
            self._loop.remove_writer(self._socket)

    def _receive(self, stream: socket.socket) -> bool:
        try:
            arrived = stream.recv(1 << 18)
        except BlockingIOError:
            return False
        except OSError:
            arrived = b""
        if not arrived:
            self._close()
        self._incoming += arrived
        return bool(arrived)

    def _next(self) -> Data | None:
        if len(self._incoming) < _LENGTHS.size:
            return None
        text, data = _LENGTHS.unpack_from(self._incoming)
        middle = _LENGTHS.size + text
        if len(self._incoming) < middle + data:
            return None
        message: Data = json.loads(self._incoming[_LENGTHS.size : middle])
        message["bytes"] = bytes(self._incoming[middle : middle + data])
        del self._incoming[: middle + data]
        return message

    def _deliver(self, message: Data) -> None:
        for handle in self._handlers.get(message.get("event", ""), ()):
            handle(message)
        if (reply := self._waiting.get(message.get("id", 0))) and not reply.done():
            reply.set_result(message)

    def _close(self) -> None:
        if self._socket:
            self._loop.remove_reader(self._socket)
            self._loop.remove_writer(self._socket)
            self._socket.close()
        self._socket = None
        self._incoming.clear()
        self._outgoing.clear()
        for reply in self._waiting.values():
            if not reply.done():
                reply.set_result(None)
        if self.up:
            self.up = False
            self._deliver({"event": "down"})
