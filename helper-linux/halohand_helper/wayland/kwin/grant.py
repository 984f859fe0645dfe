"""KWin's leave to capture windows and to send input.

KWin gives it to a connection whose executable is named by a desktop entry that asks for it. Naming Python would give it
to every script on the system, so the entry names a private copy, which does nothing but open connections for us.
"""

import asyncio
import filecmp
import os
import shutil
import socket
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ...failure import Failure
from ...parts import Data
from ..wire import Display
from . import bus

FAKE_INPUT, KEY_STATE = "org_kde_kwin_fake_input", "org_kde_kwin_keystate"
_WHAT = "KWin's leave to capture windows and send input"
# KWin looks for new desktop entries every 1.5 s at most.
_NOTICED_S = 15
_DEPUTY = """
import os, socket, sys
ours = socket.socket(fileno=int(sys.argv[1]))
ours.connect(sys.argv[2].replace("@", "\\0", 1) if sys.argv[2][0] == "@" else sys.argv[2])
ours.close()
print(flush=True)
sys.stdin.read()
"""


class Deputy(NamedTuple):
    """KWin asks who opened a connection long afterwards, so that process stays until `leave`, or until we go."""

    connected: socket.socket
    process: asyncio.subprocess.Process

    def leave(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()


class Grant:
    def __init__(self) -> None:
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        self._program = data / "halohand/halohand-kwin"
        self._entry = data / "applications/halohand-kwin.desktop"
        self._confirmed = False
        self._fix = f"Run `halohand setup`, which asks KWin for it in {self._entry}. Deleting that file withdraws it."

    async def missing(self) -> list[Data]:
        return [] if await self._holds() else [{"what": _WHAT, "fix": self._fix}]

    async def permit(self) -> None:
        if await self._holds():
            return
        await asyncio.to_thread(self._install)
        loop = asyncio.get_running_loop()
        deadline = loop.time() + _NOTICED_S
        while not await self._holds() and loop.time() < deadline:
            await asyncio.sleep(0.2)

    def withdraw(self) -> bool:
        """Whether there was any."""
        given = self._entry.exists()
        for path in (self._entry, self._program):
            path.unlink(missing_ok=True)
        return given

    def refusal(self) -> Failure:
        return Failure("permission_denied", f"halohand lacks {_WHAT}. {self._fix}", "none")

    def require(self) -> None:
        """KWin itself looks only when a connection opens."""
        if not self._entry.exists():
            raise self.refusal()

    async def display(self) -> tuple[Display, Deputy]:
        deputy = await self._connect(os.path.join(os.environ["XDG_RUNTIME_DIR"], os.environ["WAYLAND_DISPLAY"]))
        display = Display(connected=deputy.connected)
        try:
            await display.roundtrip()
            if not (display.version(FAKE_INPUT) and display.version(KEY_STATE)):
                raise self.refusal()
        except BaseException:
            display.close()
            deputy.leave()
            raise
        return display, deputy

    async def bus(self) -> tuple[bus.Bus, Deputy]:
        keys = dict(pair.partition("=")[::2] for pair in bus.address().split(";")[0].removeprefix("unix:").split(","))
        deputy = await self._connect(unquote(keys.get("path") or f"@{keys.get('abstract')}"))
        try:
            return await bus.Bus.open(deputy.connected), deputy
        except BaseException:
            deputy.leave()
            raise

    async def _holds(self) -> bool:
        if self._confirmed and self._entry.exists():
            return True
        try:
            display, deputy = await self.display()
        except Failure as failure:
            if failure.code != "permission_denied":
                raise
            return False
        display.close()
        deputy.leave()
        self._confirmed = True
        return True

    async def _connect(self, address: str) -> Deputy:
        self.require()
        await asyncio.to_thread(self._copy)
        connected = socket.socket(socket.AF_UNIX)
        # Its first argument is where Python looks for its library.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", "-S", "-c", _DEPUTY, str(connected.fileno()), address),
            executable=self._program,
            pass_fds=[connected.fileno()],
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
        assert process.stdout
        deputy = Deputy(connected, process)
        try:
            if not await process.stdout.readline():
                raise Failure("computer_use_unavailable", f"{self._program} could not connect to {address}", "none")
        except BaseException:
            connected.close()
            deputy.leave()
            raise
        return deputy

    def _copy(self) -> None:
        """Also after an upgrade, which may have taken the old Python's library away."""
        if not (self._program.exists() and filecmp.cmp(sys.executable, self._program)):
            self._program.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            partial = self._program.with_suffix(f".{os.urandom(4).hex()}")
            shutil.copy2(sys.executable, partial)
            partial.chmod(0o700)
            partial.replace(self._program)

    def _install(self) -> None:
        self._copy()
        self._entry.parent.mkdir(parents=True, exist_ok=True)
        # KWin splits it by Qt's rules, in which three quotes stand for one.
        program = str(self._program).replace("\\", "\\\\").replace("\n", "\\n").replace('"', '"""')
        partial = self._entry.with_suffix(".partial")
        partial.write_text(
            f'[Desktop Entry]\nType=Application\nName=halohand\nNoDisplay=true\nExec="{program}"\n'
            f"X-KDE-Wayland-Interfaces={FAKE_INPUT},{KEY_STATE}\n"
            "X-KDE-DBUS-Restricted-Interfaces=org.kde.KWin.ScreenShot2\n"
        )
        partial.replace(self._entry)
