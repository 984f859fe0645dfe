"""What the kernel says of a process."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

# The process has ended, is another user's, or has made itself unreadable as password managers do.
_UNREADABLE = (FileNotFoundError, ProcessLookupError, PermissionError, NotADirectoryError)


class Status(NamedTuple):
    start: str
    session: int
    # Its main thread waits for something to happen.
    asleep: bool


@dataclass(frozen=True)
class Process:
    executable: str | None
    argv: tuple[str, ...]
    directory: str | None
    package: str | None


def _ask(pid: int, name: str, read: Callable[[str], str]) -> str | None:
    try:
        return read(f"/proc/{pid}/{name}")
    except _UNREADABLE:
        return None


def _text(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return file.readall().decode(errors="replace")


def _link(path: str) -> str:
    # An upgrade replaces the file under a running program.
    return os.readlink(os.fsencode(path)).decode(errors="replace").removesuffix(" (deleted)")


def status(pid: int) -> Status | None:
    line = _ask(pid, "stat", _text)
    if not line:
        return None
    fields = line.rpartition(")")[2].split()
    return Status(start=fields[19], session=int(fields[3]), asleep=fields[0] == "S")


def _flatpak_info(pid: int) -> str:
    """Flatpak mounts this file read-only into an app's sandbox, and into that of the app's bus proxy."""
    return _ask(pid, "root/.flatpak-info", _text) or ""


def _key(info: str, group: str, key: str) -> str | None:
    found = re.search(rf"^\[{group}\]\n(?:[^\[\n].*\n)*?{key}=(.+)$", info, re.MULTILINE)
    return found[1] if found else None


def package_id(flatpak_info: str, control_group: str) -> str | None:
    """On the word of Flatpak, or of snapd, which names the control group."""
    snap = re.search(r"/snap\.([^./]+)\.[^/\n]*$", control_group, re.MULTILINE)
    return _key(flatpak_info, "Application", "name") or (snap[1] if snap else None)


def sandbox(pid: int) -> str | None:
    """The same for all the processes of one `flatpak run`, and for no other."""
    info = _flatpak_info(pid)
    app, instance = _key(info, "Application", "name"), _key(info, "Instance", "instance-id")
    return app and instance and f"{app} {instance}"


def process(pid: int) -> Process:
    executable = _ask(pid, "exe", _link)
    command = (_ask(pid, "cmdline", _text) or "").rstrip("\0")
    # A program that is started from a snap's terminal stays in that snap's control group.
    snapped = executable is None or "/snap/" in executable
    group = (_ask(pid, "cgroup", _text) or "") if snapped else ""
    return Process(
        executable=executable,
        argv=tuple(command.split("\0")) if command else (),
        directory=_ask(pid, "cwd", _link),
        package=package_id(_flatpak_info(pid), group),
    )


def mapped_files(pid: int) -> set[str] | None:
    """The names of the libraries and data files that it has loaded, if it lets us see."""
    maps = _ask(pid, "maps", _text)
    if not maps:
        return None
    return {Path(path).name for path in set(re.findall(r" (/.*?)(?: \(deleted\))?$", maps, re.MULTILINE))}
