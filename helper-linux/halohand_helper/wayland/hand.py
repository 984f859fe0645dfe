"""The agent's use of the person's keyboard focus, pointer and clipboard: Wayland has no second set."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from ..failure import Failure
from ..parts import Action, Data
from .backend import Backend
from .clipboard import Lender
from .pointer import Pointer
from .steps import Steps, reach
from .windows import WaylandWindows


class WaylandHand:
    stop_lag_s = 0.3

    def __init__(self, backend: Backend, windows: WaylandWindows, ping: Callable[[int], Awaitable[None]]) -> None:
        self._backend = backend
        self._windows = windows
        self._ping = ping
        self._lender = Lender(backend.clipboard, self._caught_up) if backend.clipboard else None
        self._pointer: Pointer | None = None
        self._action: Action | None = None

    async def perform(self, action: Action, step: Data) -> None:
        devices = self._backend.input
        if self._backend.watcher is None:
            raise Failure("unsupported_capability", "on this desktop the person could not stop the input", "none")
        if devices is None:
            raise Failure("unsupported_capability", "this compositor takes no synthetic input", "none")
        await devices.open()
        self._pointer = self._pointer or Pointer(self._backend, devices)
        first, self._action = action is not self._action, action
        await Steps(self._windows, devices, self._pointer, self._clipboard, self._ping, action).perform(step, first)

    @asynccontextmanager
    async def own_clipboard(self, agent: object, use: str, action: Action) -> AsyncIterator[None]:
        """Only the window with the focus is shown the clipboard, or may take it."""
        lender = self._clipboard()
        await reach(self._windows, action)
        if use == "copy":
            async with lender.copying(
                agent, action.window.pid, lambda: self._windows.focused_pid() == action.window.pid
            ):
                yield
        else:
            async with lender.lending("clipboard", lender.agents.get(agent, {})) as loan:
                await self._ping(action.window.pid)
                loan.pasting = action.window.pid
                yield
                await lender.await_paste(action.window.pid)

    def holds_clipboard(self) -> bool:
        return self._lender is not None and self._lender.holds_content

    def rest(self) -> None:
        if self._pointer:
            self._pointer.go_home_after(0)
        if self._backend.input:
            self._backend.input.rest()

    def forget(self, agent: object) -> None:
        if self._lender:
            self._lender.agents.pop(agent, None)

    async def close(self) -> None:
        if self._pointer and self._pointer.returning:
            await asyncio.wait([self._pointer.returning], timeout=1)

    async def _caught_up(self, pid: int) -> None:
        answer = asyncio.ensure_future(self._ping(pid))
        try:
            await self._windows.until(lambda: answer.done() or self._windows.focused_pid() != pid, math.inf)
            if answer.done():
                answer.result()
        finally:
            answer.cancel()

    def _clipboard(self) -> Lender:
        if self._lender is None:
            raise Failure("unsupported_capability", "this compositor does not share its clipboard", "none")
        return self._lender
