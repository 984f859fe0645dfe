"""Whether an input method would turn keystrokes into other text."""

import asyncio
import os
import shutil
from pathlib import Path

from .connection import Connection
from .tree import resource_id

_ANSWER_S = 1.0


async def is_composing(connection: Connection) -> bool:
    """IBus and Fcitx also run with plain layouts, and then pass keys on unchanged."""
    if _has_ibus():
        engine = await _output("ibus", "engine")
        if engine is None or (engine and not engine.startswith("xkb:")):
            return True
    if resource_id(connection.display.get_selection_owner(connection.atom("@server=fcitx"))):
        remote = shutil.which("fcitx5-remote") or shutil.which("fcitx-remote")
        return remote is None or await _output(remote) in (None, "2")
    return False


def _has_ibus() -> bool:
    """The daemon leaves its address here, named after the display."""
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "ibus", "bus")
    number = os.environ["DISPLAY"].rpartition(":")[2].partition(".")[0]
    return any(folder.glob(f"*-{number}")) and shutil.which("ibus") is not None


async def _output(*command: str) -> str | None:
    """None if it does not answer."""
    nothing = asyncio.subprocess.DEVNULL
    child = await asyncio.create_subprocess_exec(
        *command, stdin=nothing, stdout=asyncio.subprocess.PIPE, stderr=nothing
    )
    try:
        return (await asyncio.wait_for(child.communicate(), _ANSWER_S))[0].decode(errors="replace").strip()
    except asyncio.TimeoutError:
        return None
    finally:
        if child.returncode is None:
            child.kill()
