"""Tells a shake of the mouse from mousing: long, straight strokes that turn back on each other, fast."""

import math
from collections.abc import Callable, Mapping

Point = tuple[float, float]

# Shorter moves are added up, so that a sensor's jitter at 1,000 Hz measures the same as a smooth line at 60.
_STEP = 8


class Shake:
    def __init__(self, clock: Callable[[], float], rules: Mapping[str, float]) -> None:
        self._clock = clock
        self._rules = rules
        self._dragging = False
        self._last: Point | None = None
        self._reversals: list[float] = []
        # The stroke under way: where it began, its farthest point so far, and the path's length to there and to here.
        self._origin: Point = (0, 0)
        self._tip: Point = (0, 0)
        self._tip_at = 0.0
        self._path_to_tip = 0.0
        self._path = 0.0

    def button(self, down: bool) -> None:
        """Drawing, dragging and clicking are never part of a shake."""
        self._dragging = down
        self._last = None

    def move(self, x: float, y: float) -> bool:
        """Whether this position completes a shake."""
        here = (x, y)
        if self._dragging:
            return False
        if self._last is None:
            self._last = self._origin = self._tip = here
            self._path = self._path_to_tip = 0
            self._reversals = []
            return False
        step = math.dist(self._last, here)
        if step < _STEP:
            return False
        self._last = here
        self._path += step
        if math.dist(self._origin, here) >= math.dist(self._origin, self._tip):
            self._reach(here)
            return False
        return self._turn(here)

    def _reach(self, tip: Point) -> None:
        self._tip, self._tip_at, self._path_to_tip = tip, self._clock(), self._path

    def _turn(self, here: Point) -> bool:
        stroke = math.dist(self._origin, self._tip)
        # Half a circle is 0.64 straight.
        if stroke >= self._rules["minStroke"] and stroke >= self._rules["straightness"] * self._path_to_tip:
            self._reversals = [at for at in self._reversals if self._tip_at - at <= self._rules["windowMs"]]
            self._reversals.append(self._tip_at)
        else:
            self._reversals = []
        self._origin = self._tip
        self._path -= self._path_to_tip
        self._reach(here)
        if len(self._reversals) < self._rules["reversals"]:
            return False
        self._last = None
        return True
