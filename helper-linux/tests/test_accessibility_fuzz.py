"""An app's own socket can send any bytes. They may fail its calls, and must do nothing else."""

import asyncio
import contextlib
import random
import struct

import pytest
from halohand_helper.accessibility import calls, wire
from halohand_helper.accessibility.bulk import Bulk
from halohand_helper.accessibility.connection import Garbled
from halohand_helper.accessibility.toolkits import Toolkit
from test_accessibility_wire import message, reply, talk

ITEM = ((":1.5", "/b"), (":1.5", "/"), (":1.5", "/box"), 0, 0, ["org.a11y.atspi.Accessible"], "B", 43, "tip", [256, 1])
SOUND = [
    reply(1, "s", "añ"),
    reply(1, "a(ua(so))", [(2, []), (10, [(":1.1", "/x")])]),
    reply(1, "a{sv}ii", {"weight": ("v", ("ad", [1.0]))}, 2, 9),
    reply(1, wire.CACHE_ITEMS.decode(), [ITEM, ITEM]),
    message(wire.SIGNAL, [(wire.PATH, ("o", "/a")), (wire.MEMBER, ("s", "StateChanged"))], "si", "focused", 1),
]


def claiming(signature, body):
    """A reply whose body need not fit its signature."""
    fields = [(wire.REPLY_SERIAL, ("u", 1)), (wire.SIGNATURE, ("g", signature))]
    header = wire.encode("yyyyuua(yv)", ord("l"), wire.METHOD_RETURN, 0, 1, len(body), 1, fields)
    return header + bytes(-len(header) % 8) + body


BROKEN = {
    "no byte order": b"x" + SOUND[0][1:],
    "ten times too long": b"l\2\0\1" + struct.pack("<III", 10 << 27, 1, 0),
    "variants without end": claiming("v", b"\1v\0" * 100_000),
    "an array of nothing": claiming("a()", struct.pack("<I", 64) + bytes(68)),
    "an array longer than the message": claiming("ay", struct.pack("<I", 1 << 26)),
    "a string cut short": claiming("s", struct.pack("<I", 100) + b"cut"),
    "a list as a key": claiming("a{ays}", struct.pack("<I", 9) + bytes(16)),
    "an unknown type": claiming("?", bytes(8)),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_malformed_message_fails_that_apps_calls_at_once(tmp_path, name):
    async def app(reader, writer):
        writer.write(BROKEN[name])
        with contextlib.suppress(ConnectionError):
            await reader.read()

    with pytest.raises(Garbled):
        talk(tmp_path, app, lambda link: link.one("/a", calls.ROLE))


def test_damaged_messages_are_read_or_refused():
    draw = random.Random(1)
    refused = 0

    class Link:
        async def one(self, *_):
            return value

    async def fuzz():
        nonlocal value, refused
        for _ in range(20_000):
            data = bytearray(draw.choice(SOUND))
            for _ in range(draw.randint(1, 4)):
                data[draw.randrange(len(data))] = draw.choice([0, 255, draw.randrange(256), *b"a(){}vsg"])
            try:
                value = wire.decode(bytes(data[: draw.choice([wire.size(data, 0), draw.randrange(len(data))])]))[2]
            except wire.MALFORMED:
                refused += 1
                continue
            with contextlib.suppress(Garbled):
                await Bulk(Toolkit.GTK4).load(Link())

    value = None
    asyncio.run(fuzz())
    assert 2000 < refused < 18_000
