"""The RemoteDesktop portal's leave to send input. The person gives it once, and only `permit` asks for it."""

import asyncio
import os
import socket
import sys
from pathlib import Path

from ..accessibility import wire
from ..failure import Failure
from ..parts import Data
from .session_bus import ask

_STORE = "org.freedesktop.impl.portal.PermissionStore"
_STORE_PATH = "/org/freedesktop/impl/portal/PermissionStore"
_TABLE = "remote-desktop"
_FIX = (
    "Run `halohand setup`. In the system's Remote Desktop dialog, allow remote interaction, "
    "leave the choice remembered, and confirm."
)


class Portal:
    def __init__(self, desktop: str) -> None:
        """One desktop's portal cannot read what another's has stored, so each has its own token."""
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
        self._token_file = state / "halohand" / f"portal-{desktop}.token"
        self._session: socket.socket | None = None
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._asking = False

    async def missing(self) -> list[Data]:
        given = False
        if not self._asking:
            # While a session starts, the token is out of the store.
            async with self._turn:
                given = await self._ask_store("Lookup") is not None
        return [] if given else [{"what": "Remote Desktop, for keys and the pointer", "fix": _FIX}]

    async def permit(self) -> None:
        """Raises the system's dialog if need be, and returns once the person has answered it either way."""
        if not self._asking and await self.missing():
            try:
                os.close(await self.open(may_ask=True))
            except Failure as failure:
                if failure.code != "permission_denied":
                    raise
            else:
                self.close()

    async def revoke(self) -> bool:
        """Whether there was a token."""
        if not self._token_file.exists():
            return False
        await self._ask_store("Delete")
        self._token_file.unlink()
        return True

    async def open(self, *, may_ask: bool = False) -> int:
        """Starts a session, which lasts until `close`, and gives the descriptor of its EIS connection."""
        if self._asking:
            raise Failure("permission_denied", "the system's Remote Desktop dialog has yet to be answered", "none")
        async with self._turn:
            self._end()
            if self._process:
                await self._process.wait()
            self._asking = may_ask
            try:
                answer, descriptors = await self._start("ask" if may_ask else "restore")
            except BaseException:
                self._end()
                raise
            finally:
                self._asking = False
        if descriptors:
            return descriptors[0]
        self.close()
        if answer in ("unasked", "denied"):
            raise Failure("permission_denied", f"the desktop does not let halohand send input. {_FIX}", "none")
        raise Failure("unsupported_capability", f"the RemoteDesktop portal failed: {answer or 'no answer'}", "none")

    def close(self) -> None:
        """A session that is still starting ends with the call that waits for it."""
        if not self._turn.locked():
            self._end()

    def _end(self) -> None:
        if self._session:
            self._session.close()
            self._session = None

    async def _start(self, mode: str) -> tuple[str, list[int]]:
        loop = asyncio.get_running_loop()
        ours, theirs = socket.socketpair()
        with theirs:
            self._session = ours
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-E", "-s", "-m", f"{__package__}.portal_session", self._token_file, mode),
                cwd=Path(__file__).parents[2],
                stdin=theirs.fileno(),
            )
        answered = asyncio.Event()
        descriptor = ours.fileno()
        loop.add_reader(descriptor, answered.set)
        try:
            await answered.wait()
        finally:
            loop.remove_reader(descriptor)
        answer, descriptors, _, _ = socket.recv_fds(ours, 4096, 1)
        for received in descriptors:
            os.set_inheritable(received, False)
        return answer.decode(errors="replace"), descriptors

    async def _ask_store(self, method: str) -> object:
        """None if the portal does not know the token, as after the person has withdrawn it."""
        if not self._token_file.exists():
            return None
        return (await ask(_STORE, _STORE_PATH, wire.call(_STORE, method, "ss", _TABLE, self._token_file.read_text())))[
            0
        ]
