"""The agent's keyboard, pointer and clipboard on X11. Its parts are loaded when they are first used."""

import asyncio
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from ..parts import Action, Data
from .connection import Connection
from .journal import Journal, claim
from .windows import X11Windows

if TYPE_CHECKING:
    from .clipboard import Clipboard
    from .presence import Presence


class X11Hand:
    stop_lag_s = 0.0

    def __init__(self, connection: Connection, windows: X11Windows, state_path: Path) -> None:
        self._connection = connection
        self._windows = windows
        self._journal = Journal(state_path)
        self._presence: Presence | None = None
        self._clipboard: Clipboard | None = None
        self._sweeping: asyncio.Task[None] | None = None
        if changes := claim(state_path):
            from .leftovers import sweep

            self._sweeping = asyncio.create_task(sweep(connection, windows, changes))

    def owns(self, device: int) -> bool:
        """Whether this input device, master or slave, is the agent's."""
        return self._presence is not None and self._presence.seat.owns(device)

    async def perform(self, action: Action, step: Data) -> None:
        from .presence import Presence
        from .steps import Steps

        self._presence = self._presence or Presence(self._connection, self._windows, self._journal)
        await Steps(self._connection, self._windows, self._presence, self._open_clipboard, action).perform(step)

    def own_clipboard(self, agent: object, use: str, action: Action) -> AbstractAsyncContextManager[object]:
        clipboard = self._open_clipboard()
        if use == "copy":
            return clipboard.copying(agent, action.window)
        return clipboard.lending(clipboard.clipboard, clipboard.of(agent), action.window)

    def holds_clipboard(self) -> bool:
        return self._clipboard is not None and self._clipboard.clipboard.holds_content

    def rest(self) -> None:
        if self._presence:
            self._presence.rest()

    def forget(self, agent: object) -> None:
        if self._clipboard:
            self._clipboard.forget(agent)

    async def close(self) -> None:
        try:
            if self._sweeping:
                await self._sweeping
            if self._presence:
                await self._presence.close()
            if self._clipboard:
                await self._clipboard.close()
        finally:
            self._journal.close()

    def _open_clipboard(self) -> "Clipboard":
        from .clipboard import Clipboard

        self._clipboard = self._clipboard or Clipboard(self._connection, self._windows)
        return self._clipboard
