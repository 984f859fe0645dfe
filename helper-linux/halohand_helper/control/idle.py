"""Each input device's idle clock, from the SYNC extension, which python-xlib lacks."""

import struct

from Xlib.protocol import rq

from ..x11.connection import Connection

_HEAD = (rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength())


class _ListSystemCounters(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(rq.Card8("opcode"), rq.Opcode(1), rq.RequestLength())
    _reply = rq.Struct(*_HEAD, rq.Card32("count"), rq.Pad(20), rq.Binary("counters"))


class _QueryCounter(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(rq.Card8("opcode"), rq.Opcode(5), rq.RequestLength(), rq.Card32("counter"))
    _reply = rq.Struct(*_HEAD, rq.Int32("high"), rq.Card32("low"), rq.Pad(16))


def idle_ms(connection: Connection, devices: list[int]) -> list[int]:
    """How long ago each device was last used. The agent's own devices reset none of the others' clocks."""
    to_server = {
        "display": connection.display.display,
        "opcode": connection.display.query_extension("SYNC").major_opcode,
    }
    listed = _ListSystemCounters(**to_server)
    counters, offset = {}, 0
    for _ in range(listed.count):
        counter, length = struct.unpack_from("=I8xH", listed.counters, offset)
        counters[listed.counters[offset + 14 : offset + 14 + length]] = counter
        offset += (14 + length + 3) & ~3
    replies = (_QueryCounter(counter=counters[b"DEVICEIDLETIME %d" % device], **to_server) for device in devices)
    return [reply.high << 32 | reply.low for reply in replies]
