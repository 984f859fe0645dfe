import asyncio
import struct

import pytest
from halohand_helper.accessibility import calls, wire
from halohand_helper.accessibility.bulk import Bulk
from halohand_helper.accessibility.connection import Connection, Departed
from halohand_helper.accessibility.native import Role, State
from halohand_helper.accessibility.node import Node
from halohand_helper.accessibility.toolkits import Toolkit
from halohand_helper.failure import Failure


def message(kind, fields, signature="", *values):
    body = wire.encode(signature, *values) if signature else b""
    fields = [*fields, *([(wire.SIGNATURE, ("g", signature))] if signature else [])]
    header = wire.encode("yyyyuua(yv)", ord("l"), kind, 0, 1, len(body), 1, fields)
    return header + bytes(-len(header) % 8) + body


def reply(serial, signature="", *values):
    return message(
        wire.METHOD_RETURN, [(wire.SENDER, ("s", ":1.7")), (wire.REPLY_SERIAL, ("u", serial))], signature, *values
    )


def test_values_are_aligned_as_the_specification_says():
    assert wire.encode("ys", 1, "añ") == b"\1\0\0\0\3\0\0\0a\xc3\xb1\0"
    assert wire.encode("a(i)", []) == bytes(8)
    assert wire.encode("v", ("d", 1.0)) == b"\1d\0" + bytes(5) + struct.pack("<d", 1.0)


@pytest.mark.parametrize(
    ("signature", "values", "decoded"),
    [
        ("", (), True),
        ("s", ("日本語 👍🏽",), "日本語 👍🏽"),
        ("v", (("i", -5),), -5),
        ("au", ([1, 2],), [1, 2]),
        ("a(so)", ([(":1.1", "/a"), (":1.22", "/bcd")],), [(":1.1", "/a"), (":1.22", "/bcd")]),
        ("a{ss}ii", ({"weight": "700"}, 2, 9), ({"weight": "700"}, 2, 9)),
        ("a(ua(so))", ([(2, []), (10, [(":1.1", "/x")])],), [(2, []), (10, [(":1.1", "/x")])]),
    ],
)
def test_a_reply_is_decoded(signature, values, decoded):
    encoded = reply(9, signature, *values)
    assert wire.size(encoded, 0) == len(encoded)
    assert wire.decode(encoded) == (wire.METHOD_RETURN, 9, decoded)


def test_a_big_endian_reply_is_decoded():
    encoded = b"B\2\0\1" + struct.pack(">III", 4, 1, 15) + b"\5\1u\0\0\0\0\3" + b"\x08\1g\0\1u\0\0" + b"\0\0\1\0"
    assert wire.decode(encoded) == (wire.METHOD_RETURN, 3, 256)


def test_an_event_gives_up_none_of_its_text():
    fields = [(wire.PATH, ("o", "/field")), (wire.MEMBER, ("s", "TextChanged"))]
    encoded = message(wire.SIGNAL, fields, "siiv", "insert", 4, 6, ("s", "secret"))
    assert wire.decode(encoded)[2] == ("/field", "TextChanged", "insert", 4)


def test_an_apps_objects_are_read_in_bulk():
    def item(path, parent, index, name, count=0):
        interfaces = ["org.a11y.atspi.Accessible"] * index
        owner = ":1.5"
        return (
            (owner, path),
            (owner, calls.ROOT),
            (owner, parent),
            index,
            count,
            interfaces,
            name,
            Role.PUSH_BUTTON,
            "tip",
            [256, 1],
        )

    items = [item("/b", "/box", 1, "Größe"), item("/long/a", "/box", 0, ""), item("/c", "/other", 1, "C")]
    items += [item("/table", "/pane", 0, "Uncounted", count=-1)]

    class Link:
        async def one(self, *_):
            return wire.decode(reply(1, wire.CACHE_ITEMS.decode(), items))[2]

    bulk = Bulk(Toolkit.GTK4)
    asyncio.run(bulk.load(Link()))
    children = bulk.children(Node("/box", Role.PANEL, 0, "", 2, "generic"))
    assert [(child.path, child.name, child.description) for child in children] == [
        ("/long/a", "", "tip"),
        ("/b", "Größe", "tip"),
    ]
    assert children[1].state == State.ENABLED | State.INDETERMINATE
    assert bulk.children(Node("/other", Role.PANEL, 0, "", 2, "generic")) is None
    assert [node.name for node in bulk.nodes(["/c", "/b"])] == ["C", "Größe"]
    assert bulk.nodes(["/c", "/table"]) is None


def talk(tmp_path, app, client, hung_ms=60_000):
    """Runs a client against an app of this test's own, which gets the writer once the handshake is over."""

    async def serve(reader, writer):
        await reader.readuntil(b"BEGIN\r\n")
        writer.write(b"OK 0\r\n")
        await app(reader, writer)

    async def run():
        async with await asyncio.start_unix_server(serve, tmp_path / "s"):
            link = Connection(f"unix:path={tmp_path}/s,guid=0", None, lambda: hung_ms)
            try:
                return await client(link)
            finally:
                link.close()

    return asyncio.run(run())


def test_replies_find_their_calls_in_any_order_and_in_any_pieces(tmp_path):
    async def app(_, writer):
        refusal = message(wire.ERROR, [(wire.REPLY_SERIAL, ("u", 2))], "s", "no such method")
        for piece in (reply(3, "s", "x" * 50_000), refusal[:5], refusal[5:], reply(1, "u", 43)):
            writer.write(piece)
            await writer.drain()

    answers = talk(tmp_path, app, lambda link: link.ask("/a", calls.ROLE, calls.LENGTH, calls.ALL_TEXT))
    assert answers == [43, None, "x" * 50_000]


def test_more_calls_than_a_socket_holds_are_all_answered(tmp_path):
    async def app(reader, writer):
        for _ in range(5000):
            header = await reader.readexactly(16)
            await reader.readexactly(wire.size(header, 0) - 16)
            serial = struct.unpack_from("<I", header, 8)[0]
            writer.write(reply(serial, "u", serial))

    assert talk(tmp_path, app, lambda link: link.ask_each(["/a"] * 5000, calls.ROLE)) == list(range(1, 5001))


def test_an_app_that_never_answers_times_out(tmp_path):
    with pytest.raises(Failure) as raised:
        talk(tmp_path, lambda reader, _: reader.read(), lambda link: link.ask("/a", calls.ROLE), hung_ms=1)
    assert raised.value.code == "action_timeout"


@pytest.mark.parametrize("length", [10, 1_000_000])
def test_closing_cuts_off_no_change_that_the_app_has_yet_to_read(tmp_path, length):
    changes = (calls.ROLE, calls.method("EditableText.SetTextContents", "s", "x" * length))
    read = asyncio.Queue()

    async def app(reader, _):
        await read.put(await reader.read())

    async def client(link):
        link.deliver("/a", *changes)
        link.close()
        return await asyncio.wait_for(read.get(), 10)

    assert talk(tmp_path, app, client) == wire.requests(1, b"", ["/a"], changes)


def test_an_app_that_quits_fails_its_open_calls(tmp_path):
    async def app(_, writer):
        writer.close()

    with pytest.raises(Departed):
        talk(tmp_path, app, lambda link: link.ask("/a", calls.ROLE))
