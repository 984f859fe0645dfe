"""What /proc tells of a process: who started it, and whether it is stopped or at work."""

import os
import time
from collections.abc import Iterator

# A browser has a few hundred threads. More than this belong to other programs that the app has started.
_MAX_THREADS = 400


def _read(path: str) -> bytes:
    """Empty once the process has gone, which can happen at any moment."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 4096)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def _status(folder: str) -> bytes:
    """The state, the parent and the rest. The name before them can hold any character."""
    return _read(f"{folder}/stat").rpartition(b") ")[2]


def ancestors(pid: int) -> list[int]:
    found: list[int] = []
    while (status := _status(f"/proc/{pid}")) and (pid := int(status.split()[1])) > 0:
        found.append(pid)
    return found


def is_stopped(pid: int) -> bool:
    return _status(f"/proc/{pid}").startswith(b"T")


def _threads(pid: int) -> Iterator[str]:
    family = [pid]
    for member in family:
        try:
            threads = os.listdir(f"/proc/{member}/task")
        except (FileNotFoundError, ProcessLookupError, PermissionError):
            continue
        for thread in threads:
            folder = f"/proc/{member}/task/{thread}"
            yield folder
            family.extend(child for child in map(int, _read(f"{folder}/children").split()) if child != os.getpid())


def working_threads(pid: int) -> set[str]:
    """The threads of the process and its descendants that are running, or waiting for a core or the disk."""
    threads = zip(range(_MAX_THREADS), _threads(pid), strict=False)
    return {thread for _, thread in threads if _status(thread)[:1] in (b"R", b"D")}


def ticks_since_boot() -> int:
    return int(time.clock_gettime(time.CLOCK_BOOTTIME) * os.sysconf("SC_CLK_TCK"))


def is_newcomer(thread: str, since_ticks: int) -> bool:
    """Whether one of `working_threads` belongs to a process that has started since then, and still runs."""
    status = _status(thread.partition("/task/")[0]).split()
    return bool(status) and status[0] != b"Z" and int(status[19]) >= since_ticks
