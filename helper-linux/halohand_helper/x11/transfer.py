"""Reads and serves selections as the ICCCM lays down, large ones piece by piece."""

import time
from typing import Any, NamedTuple

from Xlib import X
from Xlib.protocol import event as events

from .connection import Connection, Event

# Below the longest request that every X server takes.
PIECE_BYTES = 200_000
LIMIT_BYTES = 48 * 1024 * 1024
TOO_LARGE = "it is larger than the limit of 48 MB"
_OWNER_S = 2.0
_STALLED_S = 10.0


class Format(NamedTuple):
    type: int
    bits: int
    data: bytes


class Unanswered(Exception):
    """The selection's owner is hung, or gave more than the limit."""


def _write(window: Any, name: int, item: Format) -> None:
    data = item.data if item.bits == 8 else list(memoryview(item.data).cast("I" if item.bits == 32 else "H"))
    window.change_property(name, item.type, item.bits, data)


def take(window: Any, name: int, *, delete: bool = True) -> Format:
    reply = window.get_property(name, X.AnyPropertyType, 0, 1 << 24, delete)
    return Format(reply.property_type, reply.format, bytes(reply.value)) if reply else Format(X.NONE, 8, b"")


async def fetch(connection: Connection, selection: int, target: int, limit: int) -> Format | None:
    """None if the owner cannot give that format."""
    # A late answer to an earlier question must not pass for the answer to this one.
    window = connection.hidden_window(X.PropertyChangeMask)
    name = connection.atom("HALOHAND_TRANSFER")
    answers: list[int] = []
    pieces: list[Event] = []

    def note(event: Event) -> None:
        if event.type == X.SelectionNotify and event.requestor == window:
            answers.append(event.property)
        elif event.type == X.PropertyNotify and event.window == window and answers and not event.state:
            pieces.append(event)

    stop = connection.subscribe(note)
    try:
        window.convert_selection(selection, target, name, X.CurrentTime)
        if not await connection.until(lambda: answers, _OWNER_S):
            raise Unanswered("its owner does not answer")
        whole = take(window, name)
        if whole.type != connection.atom("INCR"):
            return whole if answers[0] and whole.type else None
        data = bytearray()
        while len(data) <= limit:
            if not await connection.until(lambda: pieces, _OWNER_S):
                raise Unanswered("its owner does not answer")
            pieces.pop()
            piece = take(window, name)
            if piece.type and not piece.data:
                return piece._replace(data=bytes(data))
            data += piece.data
        raise Unanswered(TOO_LARGE)
    finally:
        stop()
        window.destroy()


class Deliveries:
    """Answers requests for the selections that we own."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # By window and property: the format, how much has gone, and when.
        self._running: dict[tuple[int, int], tuple[Format, int, float]] = {}
        connection.subscribe(self._continue)

    @property
    def busy(self) -> bool:
        recent = time.monotonic() - _STALLED_S
        self._running = {key: running for key, running in self._running.items() if running[2] > recent}
        return bool(self._running)

    def put(self, window: Any, name: int, item: Format) -> None:
        if len(item.data) > PIECE_BYTES:
            window.change_attributes(event_mask=X.PropertyChangeMask)
            window.change_property(name, self._connection.atom("INCR"), 32, [len(item.data)])
            self._running[window.id, name] = (item, 0, time.monotonic())
        else:
            # The rest of a transfer that the app gave up must not follow this answer.
            self._running.pop((window.id, name), None)
            _write(window, name, item)

    def conclude(self, request: Event, name: int) -> None:
        fields = {key: getattr(request, key) for key in ("time", "requestor", "selection", "target")}
        request.requestor.send_event(events.SelectionNotify(**fields, property=name))
        self._connection.display.sync()

    def _continue(self, event: Event) -> None:
        if event.type == X.PropertyNotify and event.state == X.PropertyDelete:
            key = (event.window.id, event.atom)
            if running := self._running.pop(key, None):
                item, sent, _ = running
                piece = item.data[sent : sent + PIECE_BYTES]
                if piece:
                    self._running[key] = (item, sent + len(piece), time.monotonic())
                _write(event.window, event.atom, item._replace(data=piece))
                self._connection.display.sync()
