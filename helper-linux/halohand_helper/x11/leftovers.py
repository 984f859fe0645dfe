"""Undoes what a killed helper left in the X server: its devices, its keys in the keymap and its holes in windows."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

from Xlib import X
from Xlib.ext import xinput

from ..parts import Data
from .connection import Connection
from .holes import Hole, mend
from .requests import DeviceRequests

DEVICE_NAME = "halohand"


class Journal:
    """Each change is written here before it is made."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._changes: Data = {}
        self._sweeper: subprocess.Popen[bytes] | None = None

    def note(self, **changes: object) -> None:
        self._changes = {key: value for key, value in (self._changes | changes).items() if value}
        if self._changes:
            draft = self._path.with_suffix(".draft")
            draft.write_text(json.dumps(self._changes))
            draft.replace(self._path)
            self._sweeper = self._sweeper or self._start_sweeper()
        else:
            self._path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._sweeper:
            self._sweeper.communicate(b"" if self._changes else b"\n")

    def _start_sweeper(self) -> "subprocess.Popen[bytes]":
        """The next helper may be days away, and Chromium is deaf to the person until our devices have gone."""
        return subprocess.Popen(
            ["/bin/sh", "-c", 'read _ || exec "$@"', "sh", sys.executable, "-Esm", __name__, str(self._path)],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def unbind(connection: Connection, keys: dict[int, list[int]]) -> None:
    """A key that no longer has our symbols belongs to a layout that the person has chosen since."""
    for keycode, keysyms in keys.items():
        if connection.display.get_keyboard_mapping(keycode, 1)[0][0] == keysyms[0]:
            connection.display.change_keyboard_mapping(keycode, [(X.NoSymbol, X.NoSymbol)])


def sweep(path: Path) -> None:
    """The killed helper's sweeper and its successor may both try, and the one that moves the journal goes on."""
    claimed = path.with_suffix(f".{os.getpid()}")
    try:
        path.replace(claimed)
    except FileNotFoundError:
        return
    changes = json.loads(claimed.read_text())
    claimed.unlink()
    connection = Connection()
    requests = DeviceRequests(connection)
    for device in requests.devices():
        if device.use == xinput.MasterPointer and device.name == f"{changes.get('pair')} pointer":
            requests.remove_pair(device.deviceid)
    unbind(connection, {int(keycode): keysyms for keycode, keysyms in changes.get("keys", {}).items()})
    for hole in changes.get("holes", []):
        mend(connection, Hole(*hole))
    connection.catch_up()
    connection.close()


async def _main() -> None:
    sweep(Path(sys.argv[1]))


if __name__ == "__main__":
    asyncio.run(_main())
