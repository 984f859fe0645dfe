"""Whether an input method would turn keystrokes into other text."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

_ANSWER_S = 1.0


async def is_composing(display: str, fcitx: Sequence[str] | None) -> bool:
    """IBus and Fcitx also run with plain layouts, and then pass keys on unchanged.

    `display` is its number or its socket's name. `fcitx` is the command that asks Fcitx, if that may be running.
    """
    if _has_ibus(display):
        engine = await _output("ibus", "engine")
        if engine is None or (engine and not engine.startswith("xkb:")):
            return True
    return fcitx is not None and (shutil.which(fcitx[0]) is None or await _output(*fcitx) in (None, "2"))


def _has_ibus(display: str) -> bool:
    """The daemon leaves its address here, named after the display."""
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "ibus", "bus")
    return any(folder.glob(f"*-{os.path.basename(display)}")) and shutil.which("ibus") is not None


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
