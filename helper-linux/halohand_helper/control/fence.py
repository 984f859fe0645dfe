"""Keeps agents out of an app that the person is using. It holds one time per process, and never what was pressed."""

import math
from collections.abc import Callable, Collection
from typing import Literal

# In less time than this, a hand cannot get from a card's button to a click in an app.
_REACH_MS = 300
# In place of a pid: the whole desktop. Whatever touches a process touches it too.
ANYWHERE = 0


class Fence:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.watching = False
        self._blind_since = -math.inf
        self._blind_ms = math.inf
        self._held: int | None = None
        self._touched: dict[int, float] = {}
        self._suspected: dict[int, float] = {}

    def watch(self) -> None:
        self.watching = True
        self._blind_ms = self._clock() - self._blind_since

    def unwatch(self) -> None:
        self.lift()
        self.watching = False
        self._blind_since = self._clock()

    def suspect(self, pid: int, device: Literal["keyboard", "pointer"], idle_ms: float) -> None:
        """The idle clock's word, as the watch begins, on a device that was in this process."""
        at = self._clock() - idle_ms
        if at > self._blind_since and (device == "keyboard" or self._blind_ms >= _REACH_MS):
            for place in (pid, ANYWHERE):
                self._suspected[place] = max(at, self._suspected.get(place, at))

    def touch(self, pid: int) -> None:
        """A key or a turn of the wheel."""
        if self.watching:
            self._touched[pid] = self._touched[ANYWHERE] = self._clock()

    def hold(self, pid: int) -> None:
        """A button goes down. A drag or a selection counts for as long as it lasts."""
        if self.watching:
            self.lift()
            self._held = pid

    def lift(self) -> None:
        if self._held is not None:
            self.touch(self._held)
            self._held = None

    def touched_at(self, pid: int) -> float | None:
        held = self._held is not None and pid in (self._held, ANYWHERE)
        return self._clock() if held else self._touched.get(pid)

    def verdict(self, pid: int, fence_ms: float) -> tuple[Literal["open", "unsure", "fenced"], float]:
        """Also says how long until it can change. After `unsure` an action runs, and after `fenced` it does not."""
        touched = self.touched_at(pid)
        if touched is not None and (wait := touched + fence_ms - self._clock()) > 0:
            return "fenced", wait
        if (wait := self._suspected.get(pid, -math.inf) + fence_ms - self._clock()) > 0:
            return "unsure", wait
        return "open", 0

    def keep(self, pids: Collection[int]) -> None:
        """Forgets every other process."""
        kept = {*pids, ANYWHERE}
        self._touched = {pid: at for pid, at in self._touched.items() if pid in kept}
        self._suspected = {pid: at for pid, at in self._suspected.items() if pid in kept}
