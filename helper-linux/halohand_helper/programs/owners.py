"""The programs behind windows."""

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..parts import Data
from . import processes
from .catalog import Catalog


@lru_cache(maxsize=256)
def _is_tunnel(pid: int, _start: str) -> bool:
    """Every app that ssh or waypipe forwards would otherwise have their one identity."""
    return os.path.basename(processes.process(pid).executable or "") in ("ssh", "waypipe")


class Programs:
    def __init__(self) -> None:
        self._catalog = Catalog()
        self._described: dict[tuple[int, str, tuple[str, ...]], Data] = {}

    @staticmethod
    def start_of(pid: int | None) -> str | None:
        """None if a window of this pid belongs to no process of this machine."""
        status = processes.status(pid) if pid else None
        return status.start if pid and status and not _is_tunnel(pid, status.start) else None

    def describe(self, names: Mapping[tuple[int, str], Sequence[str]]) -> list[Data]:
        """The protocol's processes, given the names that the windows of each claim."""
        keys = [(pid, start, tuple(sorted(set(claimed), key=claimed.index))) for (pid, start), claimed in names.items()]
        self._described = {key: self._described.get(key) or self._describe(*key) for key in keys}
        return [dict(described) for described in self._described.values()]

    def _describe(self, pid: int, start: str, names: Sequence[str]) -> Data:
        process = processes.process(pid)
        entries = self._catalog.entries_of(process, names)
        program = process.executable or next(iter(process.argv), "")
        known = {"executable": process.executable, "directory": process.directory, "packageId": process.package}
        return {
            "pid": pid,
            "start": start,
            "name": entries[0].name if entries else next(iter(names), os.path.basename(program)),
            "argv": list(process.argv),
            "aliases": list(dict.fromkeys([*names, *(alias for entry in entries for alias in entry.aliases)])),
            "categories": list(dict.fromkeys(category for entry in entries for category in entry.categories)),
            **{key: value for key, value in known.items() if value},
        }
