"""A note of what the helper has changed in the X server, for whoever has to undo it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from ..parts import Data


class Journal:
    """Each change is written here before it is made."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._changes: Data = {}
        self._sweeper: subprocess.Popen[bytes] | None = None

    def note(self, **changes: object) -> None:
        self._changes = {key: value for key, value in (self._changes | changes).items() if value}
        if self._changes:
            draft = Path(f"{self._path}.draft")
            draft.write_text(json.dumps(self._changes))
            draft.replace(self._path)
            self._sweeper = self._sweeper or self._start_sweeper()
        else:
            self._path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._sweeper and not self._changes:
            self._sweeper.communicate(b"\n")

    def _start_sweeper(self) -> "subprocess.Popen[bytes]":
        """It waits for the helper's end. The next may be days away, and until then Chromium would hear no keys."""
        sweep = (sys.executable, "-Esm", f"{__package__}.leftovers", str(self._path))
        return subprocess.Popen(
            ["/bin/sh", "-c", 'read _ || exec "$@"', "sh", *sweep],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def claim(path: Path) -> Data:
    """A killed helper's sweeper and its successor may both try, and the one that moves the file gets its notes."""
    claimed = Path(f"{path}.{os.getpid()}")
    try:
        path.replace(claimed)
    except FileNotFoundError:
        return {}
    changes: Data = json.loads(claimed.read_text())
    claimed.unlink()
    return changes
