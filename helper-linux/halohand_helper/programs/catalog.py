"""Finds the desktop entry of a running program."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .entries import Entry, entries, folders, resolve
from .processes import Process


@dataclass(frozen=True)
class Known:
    entry: Entry
    executable: str | None
    # The words of its command line that are not options, such as an interpreter's script.
    operands: frozenset[str]
    names: frozenset[str]

    @classmethod
    def of(cls, entry: Entry, executable: str | None) -> "Known":
        operands = frozenset(word for word in entry.program()[1:] if not word.startswith("-"))
        return cls(entry, executable, operands, frozenset(alias.lower() for alias in entry.aliases))

    def runs(self, process: Process) -> bool:
        if self.entry.package or process.package:
            return self.entry.package == process.package
        started = self.executable is not None and self.executable in (process.executable, *process.argv[:2])
        # Interpreters have unlisted entries, which are not those of the scripts that they run.
        return started and self.entry.listed and self.operands <= set(process.argv)


def matching(known: Iterable[Known], process: Process, names: Sequence[str]) -> list[Entry]:
    """Every entry that fits, the best first. An app can claim any name, so its executable's entries always count."""
    claimed = {name.lower() for name in names}
    if os.path.basename(process.executable or "") == "java":
        # Java names a window after the main class, as in org-gjt-sp-jedit-jEdit, whatever the entry says it will.
        claimed |= {name.rpartition("-")[2] for name in claimed}
    scored = [(len(claimed & one.names) > 0, one.runs(process), one.entry) for one in known]
    fitting = [score for score in scored if score[0] or score[1]]
    fitting.sort(key=lambda score: (not score[0], not score[1], not score[2].listed, len(score[2].command())))
    return [entry for _, _, entry in fitting]


class Catalog:
    """The desktop entries, read again once a program has been installed or removed."""

    def __init__(self) -> None:
        self._stamp: list[int] | None = None
        self._known: list[Known] = []

    def entries_of(self, process: Process, names: Sequence[str]) -> list[Entry]:
        stamp = [folder.stat().st_mtime_ns for folder in folders(os.environ) if folder.is_dir()]
        if stamp != self._stamp:
            self._stamp = stamp
            self._known = [Known.of(entry, resolve(entry)) for entry in entries(os.environ).values()]
        return matching(self._known, process, names)
