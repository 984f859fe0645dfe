"""Installed programs, as their desktop entries describe them."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..parts import Data

_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_ENV_OPTIONS_WITH_VALUE = ("-u", "--unset", "-C", "--chdir")
_FILE_CODES = ("%f", "%F", "%u", "%U")
# What a shell reads as itself, inside quotes and outside.
_INERT = re.compile(r"[\w@%+=:,./-]*")


@dataclass(frozen=True)
class Entry:
    id: str
    path: Path
    keys: Mapping[str, str]
    # The words of `Exec`, with their field codes.
    words: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.keys.get("Name", self.id)

    @property
    def listed(self) -> bool:
        """A menu shows it, and it needs no terminal around it."""
        return "true" not in (self.keys.get("NoDisplay"), self.keys.get("Terminal"))

    @property
    def categories(self) -> list[str]:
        return [category for category in self.keys.get("Categories", "").split(";") if category]

    @property
    def aliases(self) -> list[str]:
        return [alias for alias in (self.id, self.keys.get("StartupWMClass")) if alias]

    @property
    def package(self) -> str | None:
        return self.keys.get("X-Flatpak") or self.keys.get("X-SnapInstanceName")

    @property
    def takes_file(self) -> bool:
        return any(code in word for word in self.words for code in _FILE_CODES)

    def would_misread(self, file: str) -> bool:
        """Against the specification, some entries put the path into a script, as in `sh -c "edit %f"`."""
        in_script = any(re.search("%[fF]", word) and re.search(r"[\s;&|<>`(]", word) for word in self.words)
        return in_script and not _INERT.fullmatch(file)

    def command(self, file: str | None = None) -> list[str]:
        """The command line that opens the file, or that starts the program without one."""
        uri = Path(file).as_uri() if file else ""
        values = {"%%": "%", "%c": self.name, "%k": str(self.path), "%u": uri, "%U": uri}
        values |= {"%f": file or "", "%F": file or ""}
        expanded = ((word, re.sub("%.", lambda code: values.get(code[0], ""), word)) for word in self.words)
        return [value for word, value in expanded if value or not word]

    def program(self) -> list[str]:
        """The command line without a leading `env` and its settings."""
        words = self.command()
        if words and Path(words[0]).name == "env":
            for at, word in enumerate(words[1:], 1):
                if "=" not in word and word[:1] != "-" and words[at - 1] not in _ENV_OPTIONS_WITH_VALUE:
                    return words[at:]
        return words


def parse(entry_id: str, path: Path, source: str) -> Entry | None:
    """None if it starts no program."""
    keys: dict[str, str] = {}
    inside = False
    for line in source.split("\n"):
        if line.startswith("["):
            inside = line.strip() == "[Desktop Entry]"
        elif inside and not line.startswith("#"):
            key, _, value = line.partition("=")
            if "[" not in key:
                keys[key.strip()] = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), value.strip())
    if keys.get("Type") != "Application" or keys.get("Hidden") == "true":
        return None
    try:
        # Inside quotes the specification also escapes these two, and shlex does not.
        words = tuple(re.sub(r"\\([$`])", r"\1", word) for word in shlex.split(keys.get("Exec", "")))
    except ValueError:
        return None
    return Entry(entry_id, path, keys, words) if words else None


def folders(env: Mapping[str, str]) -> list[Path]:
    """In order of precedence."""
    home = env.get("XDG_DATA_HOME") or os.path.join(env.get("HOME") or Path.home(), ".local/share")
    shared = (env.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    # A login adds these to XDG_DATA_DIRS, which few MCP clients pass on.
    packaged = (f"{home}/flatpak/exports/share", "/var/lib/flatpak/exports/share", "/var/lib/snapd/desktop")
    found = (Path(folder, "applications") for folder in (home, *shared, *packaged) if os.path.isabs(folder))
    return list(dict.fromkeys(found))


def _files(env: Mapping[str, str]) -> Iterator[tuple[str, Path]]:
    for folder in folders(env):
        for path in sorted(folder.rglob("*.desktop")):
            if os.access(path, os.R_OK) and path.is_file():
                yield "-".join(path.relative_to(folder).with_suffix("").parts), path


def entries(env: Mapping[str, str]) -> dict[str, Entry]:
    found: dict[str, Entry | None] = {}
    for entry_id, path in _files(env):
        if entry_id not in found:
            found[entry_id] = parse(entry_id, path, path.read_text(encoding="utf-8", errors="replace"))
    return {entry_id: entry for entry_id, entry in found.items() if entry}


def resolve(entry: Entry) -> str | None:
    """The path of the entry's program, if that is installed."""
    program = entry.program()
    path = program and shutil.which(program[0])
    return os.path.realpath(path) if path and shutil.which(entry.keys.get("TryExec") or path) else None


def installed() -> list[Data]:
    return [
        {
            "entry": entry.id,
            "name": entry.name,
            "executable": executable,
            "argv": entry.program(),
            "aliases": entry.aliases,
            "categories": entry.categories,
            **({"packageId": entry.package} if entry.package else {}),
        }
        for entry in entries(os.environ).values()
        if entry.listed and (executable := resolve(entry))
    ]
