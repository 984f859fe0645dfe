"""Keeps the person's clipboard from ending with the helper, since on X11 it lives in its owner's memory alone.

A waiting shell shares the content, in memory, and becomes `heir.py` once the helper has gone in whatever way.
"""

import os
import struct
import subprocess
import sys
from enum import IntEnum
from pathlib import Path

import msgpack

from .selection import Content
from .transfer import Format

_HEAD = struct.Struct("=IIQ")


class Use(IntEnum):
    """What an agent has an app do with the clipboard just then."""

    NONE = 0
    PASTE = 1
    COPY = 2


class Will:
    def __init__(self) -> None:
        self.use = Use.NONE
        self._file = os.memfd_create("halohand-clipboard")
        self._content: Content = {}
        self._length = 0
        self._heir: subprocess.Popen[bytes] | None = None

    def write(self, content: Content, use: Use = Use.NONE, window: int = 0) -> None:
        self.use = use if content else Use.NONE
        if content is not self._content:
            os.ftruncate(self._file, 0)
            # Apps offer the same bytes under many names.
            places = {data: place for place, data in enumerate(dict.fromkeys(item.data for item in content.values()))}
            formats = [(target, item.type, item.bits, places[item.data]) for target, item in content.items()]
            self._length = os.pwrite(self._file, msgpack.packb((list(places), formats)), _HEAD.size)
            self._content = content
        os.pwrite(self._file, _HEAD.pack(use, window, self._length), 0)
        if content and not self._heir:
            heir = (sys.executable, "-E", "-s", "-m", f"{__package__}.heir", str(self._file))
            self._heir = subprocess.Popen(
                ("/bin/sh", "-c", 'read -r _; exec "$@"', "halohand-clipboard", *heir),
                stdin=subprocess.PIPE,
                pass_fds=[self._file],
                cwd=Path(__file__).parents[2],
                start_new_session=True,
            )
        elif self._heir and not content:
            with self._heir:
                self._heir.kill()
            self._heir = None


def read(file: int) -> tuple[Content, Use, int]:
    """Nothing, if the helper ended while it wrote, which is before it takes the clipboard."""
    use, window, length = _HEAD.unpack(os.pread(file, _HEAD.size, 0).ljust(_HEAD.size, b"\0"))
    datas, formats = msgpack.unpackb(os.pread(file, length, _HEAD.size)) if length else ([], [])
    return {target: Format(kind, bits, datas[place]) for target, kind, bits, place in formats}, Use(use), window
