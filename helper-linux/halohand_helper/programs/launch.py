"""Starts an installed program."""

import asyncio
import os
import subprocess
import threading
import time

from ..accessibility.switches import switched_on
from ..failure import Failure
from ..parts import Data
from .entries import entries

# The X server counts its time on the monotonic clock too.
_LONG_AGO_S = 3600
# No window is ready sooner.
_LOOKS, _LOOK_S = 15, 0.02


async def launch(args: Data) -> "subprocess.Popen[bytes]":
    """Its pid is also that of the new session."""
    return await asyncio.to_thread(_start, args["entry"], args.get("file"), args["env"], args["background"])


def _start(entry_id: str, file: str | None, env: dict[str, str], background: bool) -> "subprocess.Popen[bytes]":
    # `installed` reads the helper's own folders, so the entry that passed the gates is looked up there too.
    entry = entries(os.environ).get(entry_id)
    if entry is None:
        raise Failure("app_not_found", f"No desktop entry is named {entry_id}.", "none")
    if file is not None and not (os.path.isabs(file) and os.path.exists(file)):
        raise Failure("invalid_argument", f"{file} is not the full path of an existing file.", "none")
    if file is not None and not entry.takes_file:
        raise Failure("invalid_argument", f"{entry.name} does not open files.", "none")
    if file is not None and entry.would_misread(file):
        cause = "its launcher would take the spaces or signs in that path for commands. Open the file from inside it"
        raise Failure("invalid_argument", f"{entry.name} was not started: {cause}.", "none")
    if background:
        # Toolkits copy this time to their first window, which then seems older than the person's last input.
        long_ago = max(1, int(time.monotonic() - _LONG_AGO_S) * 1000) % 2**32
        env = {**env, "DESKTOP_STARTUP_ID": f"halohand-{os.urandom(4).hex()}_TIME{long_ago}"}
    try:
        child = subprocess.Popen(
            entry.command(file),
            env=switched_on(env, entry.program()),
            cwd=entry.keys.get("Path") or env.get("HOME") or "/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as cause:
        raise Failure("activation_failed", f"{entry.name} did not start: {cause}.", "none") from cause
    # asyncio's own child processes are killed when the loop closes, and this one must outlive the helper.
    threading.Thread(target=child.wait, daemon=True).start()
    return child


async def require_started(child: "subprocess.Popen[bytes]") -> None:
    """One that refuses to run says so at once, where nobody reads it. A launcher that has done its job ends with 0."""
    for _ in range(_LOOKS):
        if child.returncode is not None:
            break
        await asyncio.sleep(_LOOK_S)
    if child.returncode:
        raise Failure("activation_failed", f"The program ended at once, with status {child.returncode}.", "performed")
