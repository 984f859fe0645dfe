"""Frames on the socket: a 4-byte big-endian length and one msgpack map."""

import asyncio

import msgpack

from .failure import Failure
from .parts import Data

MAX_FRAME_BYTES = 32 * 1024 * 1024


class BrokenFrame(Exception):
    """The stream can no longer be trusted, so its connection closes."""


def encode(message: Data) -> bytes:
    body: bytes = msgpack.packb(message, unicode_errors="replace")
    if len(body) > MAX_FRAME_BYTES:
        raise Failure("protocol_error", f"the reply is longer than a frame's {MAX_FRAME_BYTES} bytes")
    return len(body).to_bytes(4, "big") + body


async def read_frame(reader: asyncio.StreamReader) -> Data | None:
    """The next message, or None once the stream has ended between two frames."""
    first = await reader.read(1)
    if not first:
        return None
    try:
        length = int.from_bytes(first + await reader.readexactly(3), "big")
        if length > MAX_FRAME_BYTES:
            raise BrokenFrame(f"a frame of {length} bytes is too long")
        message = msgpack.unpackb(await reader.readexactly(length), unicode_errors="replace")
    except asyncio.IncompleteReadError:
        raise BrokenFrame("a frame was cut short") from None
    except (ValueError, TypeError, OverflowError) as error:
        raise BrokenFrame(f"a frame is not msgpack ({type(error).__name__})") from None
    if not isinstance(message, dict):
        raise BrokenFrame("a frame is not a map")
    return message
