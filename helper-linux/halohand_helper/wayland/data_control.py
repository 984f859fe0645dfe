"""The selections through the data control protocol, which needs no focus. Its `ext` and `wlr` forms are alike."""

import asyncio
import fcntl
import os
import termios
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from .backend import Selection
from .wire import Display

_MANAGERS = ("ext_data_control_manager_v1", "zwlr_data_control_manager_v1")
_READER_S = 3
_SET = {"clipboard": 0, "primary": 2}


class DataControl:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._manager = self._device = 0
        self._formats: dict[int, list[str]] = {}
        self._offers: dict[Selection, int] = {}
        self._sources: dict[Selection, int] = {}
        self._claims = Counter[Selection]()
        self._deliveries: set[asyncio.Task[None]] = set()

    @staticmethod
    def offered_by(display: Display) -> bool:
        return any(map(display.version, _MANAGERS))

    async def formats(self, selection: Selection) -> Sequence[str]:
        self._open()
        await self._display.roundtrip()
        return self._formats.get(self._offers.get(selection, 0), [])

    async def read(self, selection: Selection, mime: str, limit: int) -> bytes:
        if not (offer := self._offers.get(selection)):
            return b""
        ours, theirs = os.pipe()
        self._display.send(offer, 0, "sh", mime, theirs)
        os.close(theirs)
        reader, data = asyncio.StreamReader(), bytearray()
        pipe = os.fdopen(ours, "rb", 0)
        transport, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), pipe
        )
        try:
            while len(data) <= limit and (piece := await reader.read(1 << 20)):
                data += piece
        finally:
            transport.close()
        return bytes(data)

    async def offer(self, selection: Selection, content: Mapping[str, bytes], fetched: Callable[[], None]) -> None:
        self._open()
        display, source = self._display, 0

        def send(mime: str, descriptor: int) -> None:
            task = asyncio.create_task(_deliver(descriptor, content.get(mime, b"")))
            self._deliveries.add(task)
            task.add_done_callback(self._deliveries.discard)
            if not mime.startswith("x-kde-"):
                # GTK 3 drops a read when the selection changes under it, and tries again with the new content.
                task.add_done_callback(lambda _: fetched())

        def cancelled() -> None:
            # KWin says it twice, and can still ask for the content in between.
            display.ignore(source)
            display.send(source, 1)
            if self._sources.get(selection) == source:
                del self._sources[selection]

        if content:
            source = display.create(self._manager, 0, events={0: ("sh", send), 1: ("", cancelled)})
            for mime in content:
                display.send(source, 0, "s", mime)
        self._sources[selection] = source
        display.send(self._device, _SET[selection], "u", source)
        await display.roundtrip()

    def is_ours(self, selection: Selection) -> bool:
        return bool(self._sources.get(selection))

    def claims(self, selection: Selection) -> int:
        return self._claims[selection]

    def _open(self) -> None:
        if self._device:
            return
        display = self._display
        self._manager = display.bind(next(filter(display.version, _MANAGERS)), 2)
        events = {
            0: ("u", self._announced),
            1: ("u", lambda offer: self._selected("clipboard", offer)),
            3: ("u", lambda offer: self._selected("primary", offer)),
        }
        self._device = display.create(self._manager, 1, "u", display.bind("wl_seat", 1), events=events)

    def _announced(self, offer: int) -> None:
        self._formats[offer] = []
        self._display.listen(offer, {0: ("s", self._formats[offer].append)})

    def _selected(self, selection: Selection, offer: int) -> None:
        if before := self._offers.get(selection):
            del self._formats[before]
            self._display.send(before, 1)
        self._offers[selection] = offer
        self._claims[selection] += 1


async def _deliver(descriptor: int, data: bytes) -> None:
    """Returns once the reader has taken all of it, or has gone."""
    loop = asyncio.get_running_loop()
    pipe = os.fdopen(descriptor, "wb", 0)
    transport, _ = await loop.connect_write_pipe(asyncio.Protocol, pipe)
    transport.write(data)
    deadline = loop.time() + _READER_S
    while not transport.is_closing() and loop.time() < deadline:
        if not transport.get_write_buffer_size() and not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))):
            break
        await asyncio.sleep(0.002)
    transport.close()
