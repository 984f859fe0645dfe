"""D-Bus messages as bytes.

A read is thousands of tiny calls, so all that is fixed about a call is encoded once, and a reply is decoded by a reader
that was put together once for its signature. The packaged libraries cost more per message than the app needs to answer
it, and those for asyncio cannot open a direct connection to an app.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from struct import Struct, pack
from struct import error as CutShort
from typing import Any, NamedTuple

METHOD_CALL, METHOD_RETURN, ERROR, SIGNAL = 1, 2, 3, 4
PATH, INTERFACE, MEMBER, ERROR_NAME, REPLY_SERIAL, DESTINATION, SENDER, SIGNATURE = range(1, 9)

_NUMBERS = {"y": "B", "b": "I", "n": "h", "q": "H", "i": "i", "u": "I", "x": "q", "t": "Q", "d": "d", "h": "I"}
_ALIGNMENT = {code: Struct(letter).size for code, letter in _NUMBERS.items()}
_ALIGNMENT.update({"s": 4, "o": 4, "a": 4, "g": 1, "v": 1, "(": 8, "{": 8})
_HEADER = Struct("<4sIII")
# The specification's limit.
_LONGEST_MESSAGE = 1 << 27

# What reading raises for bytes that are no message. The bus checks what it passes on, but an app's own socket does not.
MALFORMED = (ValueError, LookupError, TypeError, RecursionError, CutShort)

# Takes the message and an offset, and gives a value and the offset after it.
Reader = Callable[[bytes, int], tuple[Any, int]]


def split(signature: str) -> list[str]:
    """The complete types of a signature."""
    types, start, depth = [], 0, 0
    for index, code in enumerate(signature):
        depth += (code in "({") - (code in ")}")
        if depth == 0 and code != "a":
            types.append(signature[start : index + 1])
            start = index + 1
    return types


def _write(out: bytearray, kind: str, value: Any) -> None:
    code = kind[0]
    out += bytes(-len(out) % _ALIGNMENT[code])
    if code in _NUMBERS:
        out += pack("<" + _NUMBERS[code], value)
    elif code in "sog":
        text = value.encode()
        out += pack("B" if code == "g" else "<I", len(text)) + text + b"\0"
    elif code == "v":
        _write(out, "g", value[0])
        _write(out, value[0], value[1])
    elif code == "a":
        at = len(out)
        out += bytes(4 + -(at + 4) % _ALIGNMENT[kind[1]])
        start = len(out)
        for item in value.items() if kind[1] == "{" else value:
            _write(out, kind[1:], item)
        out[at : at + 4] = pack("<I", len(out) - start)
    else:
        for member, item in zip(split(kind[1:-1]), value, strict=True):
            _write(out, member, item)


def encode(signature: str, *values: Any) -> bytes:
    """A variant is given as its signature and its value."""
    out = bytearray()
    _write(out, f"({signature})", values)
    return bytes(out)


@lru_cache(256)
def field(code: int, kind: str, value: str) -> bytes:
    """One header field, padded for the next."""
    encoded = encode("yv", code, (kind, value))
    return encoded + bytes(-len(encoded) % 8)


class Call(NamedTuple):
    """A method and its arguments, ready for any object."""

    fields: bytes
    body: bytes


def call(interface: str, member: str, signature: str = "", *values: Any) -> Call:
    fields = field(INTERFACE, "s", interface) + field(MEMBER, "s", member)
    if not signature:
        return Call(fields, b"")
    return Call(fields + field(SIGNATURE, "g", signature), encode(signature, *values))


def requests(serial: int, destination: bytes, paths: Iterable[str], calls: tuple[Call, ...]) -> bytes:
    """The calls to each object in turn, numbered from `serial`."""
    parts: list[bytes] = []
    for path in paths:
        name = path.encode()
        last = b"\1\1o\0" + pack("<I", len(name)) + name + b"\0"
        size = len(destination) + len(last)
        last += bytes(-len(last) % 8)
        for fields, body in calls:
            parts += (_HEADER.pack(b"l\1\0\1", len(body), serial, size + len(fields)), destination, fields, last, body)
            serial += 1
    return b"".join(parts)


@lru_cache(256)
def _reader(kind: str, order: str) -> Reader:
    code = kind[0]
    mask = _ALIGNMENT[code] - 1
    unpack = Struct(order + _NUMBERS.get(code, "I")).unpack_from

    def number(data: bytes, at: int) -> tuple[Any, int]:
        at = (at + mask) & ~mask
        return unpack(data, at)[0], at + mask + 1

    def string(data: bytes, at: int) -> tuple[Any, int]:
        at = (at + 7) & ~3
        end = at + unpack(data, at - 4)[0]
        if data[end]:
            raise ValueError("a string has no end")
        return data[at:end].decode(errors="replace"), end + 1

    def signature(data: bytes, at: int) -> tuple[Any, int]:
        end = at + 1 + data[at]
        return data[at + 1 : end].decode(), end + 1

    def variant(data: bytes, at: int) -> tuple[Any, int]:
        end = at + 1 + data[at]
        return _reader(data[at + 1 : end].decode(), order)(data, end + 1)

    if code in _NUMBERS:
        return number
    if code not in "a({":
        return {"s": string, "o": string, "g": signature, "v": variant}[code]
    members = [_reader(member, order) for member in split(kind[1:] if code == "a" else kind[1:-1])]
    if not members:
        raise ValueError("a container has no type, so reading it would never get on")
    item_mask = _ALIGNMENT[kind[1]] - 1

    def array(data: bytes, at: int) -> tuple[Any, int]:
        at = (at + 7) & ~3
        size = unpack(data, at - 4)[0]
        at = (at + item_mask) & ~item_mask
        end, items, read = at + size, [], members[0]
        while at < end:
            item, at = read(data, at)
            items.append(item)
        return dict(items) if kind[1] == "{" else items, at

    def struct(data: bytes, at: int) -> tuple[Any, int]:
        at = (at + 7) & ~7
        items = []
        for read in members:
            item, at = read(data, at)
            items.append(item)
        return tuple(items), at

    return array if code == "a" else struct


@lru_cache(256)
def _body_reader(signature: bytes, order: str) -> Reader:
    kind = signature.decode()
    return _reader(kind if len(split(kind)) == 1 else f"({kind})", order)


_SIZES = {ord("l"): ("<", Struct("<III").unpack_from), ord("B"): (">", Struct(">III").unpack_from)}
_WORD = {"<": Struct("<I").unpack_from, ">": Struct(">I").unpack_from}


# A whole app's objects in one reply, which is too much to decode in one turn of the loop.
CACHE_ITEMS = b"a((so)(so)(so)iiassusau)"


class Signal(NamedTuple):
    """The start of an event. The rest can hold text from the screen, and is never decoded."""

    path: str
    member: str
    kind: str
    detail: int


class Undecoded(NamedTuple):
    message: bytes
    body: int
    order: str


def size(data: bytes | bytearray, at: int) -> int:
    """The length of the message whose first 16 bytes are at that offset."""
    body, _, fields = _SIZES[data[at]][1](data, at + 4)
    length = int(16 + ((fields + 7) & ~7) + body)
    if length > _LONGEST_MESSAGE:
        raise ValueError("a message is too long")
    return length


def decode(message: bytes) -> tuple[int, int, Any]:
    """The message's type, the serial that it answers, and its values: one as it is, several as a tuple, none as True.

    A signal's value is a `Signal`, and an error's is None.
    """
    order, sizes = _SIZES[message[0]]
    word = _WORD[order]
    at, end = 16, 16 + sizes(message, 4)[2]
    serial, signature, member, path = 0, b"", b"", b""
    while at < end:
        code, kind = message[at], message[at + 2]
        if kind == 103:  # g
            signature = message[at + 5 : at + 5 + message[at + 4]]
            at = (at + 13 + message[at + 4]) & ~7
            continue
        number = word(message, at + 4)[0]
        at += 8
        if code == REPLY_SERIAL:
            serial = number
        elif kind != 117:  # u
            if code == MEMBER:
                member = message[at : at + number]
            elif code == PATH:
                path = message[at : at + number]
            at = (at + number + 8) & ~7
    if message[1] == METHOD_RETURN and signature == CACHE_ITEMS:
        return METHOD_RETURN, serial, Undecoded(message, at, order)
    if message[1] == METHOD_RETURN:
        return METHOD_RETURN, serial, _body_reader(signature, order)(message, at)[0] if signature else True
    if message[1] != SIGNAL:
        return message[1], serial, None
    detail = _reader("(si)", order)(message, at)[0] if signature.startswith(b"si") else ("", 0)
    return SIGNAL, 0, Signal(path.decode(), member.decode(), *detail)
