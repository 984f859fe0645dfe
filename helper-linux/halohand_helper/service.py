"""The socket, its clients, and when to leave."""

import asyncio
import os
import socket
import struct
from collections.abc import Callable

from .client import Client, Perform
from .log import log
from .relay import Relay

_LINGER_S = 5.0


class Service:
    def __init__(self, path: str, needed: Callable[[], bool], linger_s: float = _LINGER_S) -> None:
        """`needed` says whether the person would lose something if the helper left."""
        self.clients: set[Client] = set()
        self.relay = Relay(self.clients)
        self._path = path
        self._needed = needed
        self._linger_s = linger_s
        self._leaving = asyncio.Event()
        self._lingering: asyncio.Task[None]

    def leave(self) -> None:
        self._leaving.set()

    async def run(self, perform: Perform, left: Callable[[Client], None]) -> None:
        serving: set[asyncio.Task[None]] = set()

        async def serve(client: Client, reader: asyncio.StreamReader) -> None:
            try:
                await client.serve(reader)
            finally:
                self.clients.remove(client)
                if not self.clients:
                    self._lingering = asyncio.create_task(self._linger())
                self.relay.leave(client)
                left(client)
                await client.unwound()

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            peer = writer.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
            pid, uid, _ = struct.unpack("iII", peer)
            if uid != os.getuid():
                log.warning("refused a connection from user %d", uid)
                writer.close()
                return
            client = Client(writer, pid, perform)
            self.clients.add(client)
            self._lingering.cancel()
            task = asyncio.create_task(serve(client, reader))
            serving.add(task)
            task.add_done_callback(serving.discard)

        self._lingering = asyncio.create_task(self._linger())
        server = await asyncio.start_unix_server(accept, self._path)
        os.chmod(self._path, 0o600)
        await self._leaving.wait()
        server.close()
        for client in self.clients:
            client.close()
        if serving:
            await asyncio.wait(serving, timeout=2)
        self._lingering.cancel()

    async def _linger(self) -> None:
        await asyncio.sleep(self._linger_s)
        while self._needed():
            await asyncio.sleep(self._linger_s)
        self.leave()
