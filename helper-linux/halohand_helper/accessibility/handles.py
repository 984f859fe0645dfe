"""Handles. Each one spells out its element, so nothing is kept for it and memory stays flat."""

import re
from hashlib import blake2s
from typing import NamedTuple

from ..failure import Failure

_USUAL = "/org/a11y/atspi/accessible/"
_FORM = re.compile(r"(/?\w+(?:/\w+)*)(?:#([a-z]+)((?:,\d{1,9})*))?", re.ASCII)


class Address(NamedTuple):
    """An object, or a part of it that has no lasting object of its own, such as a sheet's cell."""

    path: str
    part: str = ""
    numbers: tuple[int, ...] = ()


def gone() -> Failure:
    return Failure("element_not_found", "The element is no longer there.")


class Handles:
    """The handles of one start of one app, in one run of the helper."""

    def __init__(self, run: str, pid: int, start: str, bus_name: str) -> None:
        self._prefix = blake2s(f"{run} {pid} {start} {bus_name}".encode(), digest_size=6).hexdigest() + ":"

    def of(self, path: str, part: str = "", *numbers: int) -> str:
        handle = self._prefix + path.removeprefix(_USUAL)
        return f"{handle}#{','.join((part, *map(str, numbers)))}" if part else handle

    def address(self, handle: str) -> Address:
        match = _FORM.fullmatch(handle, len(self._prefix)) if handle.startswith(self._prefix) else None
        if not match:
            raise gone()
        path, part, numbers = match.groups("")
        return Address(path if path[0] == "/" else _USUAL + path, part, tuple(map(int, numbers.split(",")[1:])))
