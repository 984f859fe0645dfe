"""Waits until an app has finished with an action, and no longer."""

import asyncio
import math
from collections.abc import Awaitable, Callable

from .clock import now_ms
from .parts import Accessibility, Data, Windows
from .processes import is_newcomer, ticks_since_boot, working_threads

_SAMPLE_MS = 2
# The loop sleeps for whole milliseconds, and would always round up.
_ROUNDING_MS = 0.5
# A program that the action has started, such as a plug-in, waits for the display and the bus before it shows a window.
_NEWCOMER_QUIET_MS = 200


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
            self._stops.append(await self._accessibility.listen(self._pid, self.note))
        self._stops.append(self._windows.listen(self.note))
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

    def note(self) -> None:
        self.latest = now_ms()
        self._changed.set()


class Settling:
    """An app is still when it announces nothing, none of its threads is at work, and its main loop answers."""

    def __init__(
        self,
        changes: Changes,
        pid: int,
        ping: Callable[[int], Awaitable[None]],
        ping_window_manager: Callable[[], Awaitable[None]],
    ) -> None:
        self._changes = changes
        self._ping = ping
        self._ping_window_manager = ping_window_manager
        self._pid = pid
        self._busy_anyway: set[str] = set()
        self._began = 0.0
        self._began_ticks = 0

    async def prepare(self) -> None:
        """Raises if the app is hung."""
        working = working_threads(self._pid)
        await self._ping(self._pid)
        # A thread that plays a video or compiles would else make each action wait as long as it may.
        self._busy_anyway = working and working & working_threads(self._pid)
        self._began, self._began_ticks = now_ms(), ticks_since_boot()

    async def wait(self, settle: Data) -> None:
        sent = active = now_ms()
        deadline = sent + settle["maxMs"]
        worked: set[str] = set()
        while (now := now_ms()) < deadline:
            working = working_threads(self._pid)
            # Once it has paused, its next work can be the action's.
            self._busy_anyway &= working
            if working - self._busy_anyway:
                active = now
                worked |= working
            changed = self._changes.latest
            due = max(active, changed) + settle["quietMs"]
            if changed < self._began:
                due = max(due, sent + settle["firstMs"])
            is_due = now >= due - _ROUNDING_MS
            newcomers = (is_newcomer(one, self._began_ticks) for one in worked)
            if is_due and now < active + _NEWCOMER_QUIET_MS and any(newcomers):
                due, is_due = active + _NEWCOMER_QUIET_MS, False
            if not is_due:
                await asyncio.sleep(min(due - now, _SAMPLE_MS) / 1000)
                continue
            await self._ping_window_manager()
            asked = now_ms()
            try:
                await asyncio.wait_for(self._ping(self._pid), (deadline - asked) / 1000)
            except asyncio.TimeoutError:
                # The action was taken, and the app is still at it when the time is up.
                return
            # A main loop that was slow to answer was waiting inside the action, and has more to do.
            if now_ms() - asked > max(settle["quietMs"], _SAMPLE_MS):
                active = now_ms()
            elif self._changes.latest == changed:
                return
