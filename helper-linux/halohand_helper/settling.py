"""Waits until an app has finished with an action, and no longer."""

import asyncio
import math
from collections.abc import Awaitable, Callable

from .clock import now_ms
from .parts import Accessibility, Data, Windows
from .processes import working_threads

Ping = Callable[[int], Awaitable[None]]

_SAMPLE_MS = 2


class Changes:
    """What a process announces, and windows and popups that open, close or move."""

    def __init__(self, windows: Windows, accessibility: Accessibility, pid: int | None) -> None:
        self._windows = windows
        self._accessibility = accessibility
        self._pid = pid
        self._stops: list[Callable[[], None]] = []
        self._changed = asyncio.Event()
        self.latest = -math.inf

    async def __aenter__(self) -> "Changes":
        if self._pid is not None:
            self._stops.append(await self._accessibility.listen(self._pid, self._note))
        self._stops.append(self._windows.listen(self._note))
        return self

    async def __aexit__(self, *_: object) -> None:
        for stop in self._stops:
            stop()

    async def next(self, wait_ms: float) -> None:
        timer = asyncio.get_running_loop().call_later(wait_ms / 1000, self._changed.set)
        try:
            await self._changed.wait()
        finally:
            timer.cancel()

    def _note(self) -> None:
        self.latest = now_ms()
        self._changed.set()


class Settling:
    """An app is still when it announces nothing, none of its threads is at work, and its main loop answers."""

    def __init__(self, changes: Changes, pid: int) -> None:
        self._changes = changes
        self._pid = pid
        self._busy_anyway: set[str] = set()
        self._began = 0.0

    async def prepare(self, ping: Ping) -> None:
        """Raises if the app is hung."""
        working = working_threads(self._pid)
        await ping(self._pid)
        # A thread that plays a video or compiles would else make each action wait as long as it may.
        self._busy_anyway = working and working & working_threads(self._pid)
        self._began = now_ms()

    async def wait(self, ping: Ping, settle: Data) -> None:
        sent = active = now_ms()
        deadline = sent + settle["maxMs"]
        while (now := now_ms()) < deadline:
            working = working_threads(self._pid)
            # Once it has paused, its next work can be the action's.
            self._busy_anyway &= working
            if working - self._busy_anyway:
                active = now
            changed = self._changes.latest
            due = max(active, changed) + settle["quietMs"]
            if changed < self._began:
                due = max(due, sent + settle["firstMs"])
            if now < due:
                await asyncio.sleep(min(due - now, _SAMPLE_MS) / 1000)
                continue
            if not await self._answers(ping, deadline - now):
                return
            # A main loop that was slow to answer was waiting inside the action, and has more to do.
            if self._changes.latest == changed and now_ms() - now <= max(settle["quietMs"], _SAMPLE_MS):
                return
            active = now_ms()

    async def _answers(self, ping: Ping, within_ms: float) -> bool:
        try:
            await asyncio.wait_for(ping(self._pid), within_ms / 1000)
        except asyncio.TimeoutError:
            return False
        return True
