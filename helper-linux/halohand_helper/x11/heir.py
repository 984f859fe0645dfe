"""Serves the person's clipboard after the helper has gone, until anything else is copied. See `will.py`."""

import asyncio
import os
import sys

from . import will
from .clipboard import Clipboard
from .connection import Connection
from .windows import X11Windows


async def _serve(file: int) -> None:
    content, use, window = will.read(file)
    os.close(file)
    connection = Connection()
    windows = X11Windows(connection)
    clipboard = Clipboard(connection, windows, bequeaths=False)
    tasks = [asyncio.create_task(clipboard.inherit(content, use, windows.find(window)))]
    await asyncio.wait([*tasks, asyncio.create_task(connection.lost.wait())], return_when=asyncio.FIRST_COMPLETED)


asyncio.run(_serve(int(sys.argv[1])))
