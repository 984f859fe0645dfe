"""Where an X11 display's input method is found."""

import os
import shutil

from .. import input_method
from .connection import Connection
from .tree import resource_id


async def is_composing(connection: Connection) -> bool:
    number = os.environ["DISPLAY"].rpartition(":")[2].partition(".")[0]
    running = resource_id(connection.display.get_selection_owner(connection.atom("@server=fcitx")))
    return await input_method.is_composing(
        number, [shutil.which("fcitx5-remote") or "fcitx-remote"] if running else None
    )
