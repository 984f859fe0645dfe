"""Undoes what a killed helper left in the X server: its devices, its keys in the keymap and its holes in windows."""

import asyncio
import sys
from pathlib import Path

from Xlib import X

from ..parts import Data
from .connection import Connection
from .holes import Hole, mend
from .journal import claim
from .key_symbols import change_keys
from .receipt import all_received
from .requests import BUTTON_UP
from .seat import PERSONS_KEYBOARD, PERSONS_POINTER, Seat
from .windows import X11Windows

# Removing the devices too early would end a busy app, and Chromium hears no keys until they have gone.
_PATIENCE_S = 30.0


async def sweep(connection: Connection, windows: X11Windows, changes: Data) -> None:
    seat = Seat()
    visited = changes.get("visited", [])
    keys = {int(keycode): keysyms for keycode, keysyms in changes.get("keys", {}).items()}
    change_keys(seat.connection, [PERSONS_KEYBOARD], keys, bind=False)
    has_pair = seat.adopt(changes.get("pair"))
    if "drag" in changes:
        x, y, shared = changes["drag"]
        if has_pair or shared:
            buttons = PERSONS_POINTER if shared else seat.pair.buttons
            seat.requests.fake_motion(buttons, x, y)
            seat.requests.fake(buttons, BUTTON_UP, X.Button1)
    for hole in changes.get("holes", []):
        mend(seat.connection, Hole(*hole))
    if has_pair:
        seat.connection.display.sync()
        await all_received(connection, windows, visited, _PATIENCE_S)
        seat.park_pointer()
        for window in visited:
            seat.requests.set_client_pointer(window, PERSONS_POINTER)
        seat.requests.announce_anew(seat.pair.keyboard)
        if seat.requests.focus(seat.pair.keyboard) != X.NONE:
            seat.requests.set_focus_quietly(seat.pair.keyboard, seat.perch)
        seat.connection.display.sync()
        await all_received(connection, windows, visited, _PATIENCE_S)
        seat.remove()
    seat.connection.display.sync()
    seat.connection.close()
    connection.catch_up()


async def _main() -> None:
    if changes := claim(Path(sys.argv[1])):
        connection = Connection()
        await sweep(connection, X11Windows(connection), changes)


if __name__ == "__main__":
    asyncio.run(_main())
