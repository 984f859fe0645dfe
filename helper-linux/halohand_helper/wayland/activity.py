"""Tells that the person gave some input, from the compositor's idle notifications. They say no more than that."""

import contextlib
import math
from collections.abc import Callable, Iterator

from ..clock import now_ms
from .wire import Display

_NOTIFIER = "ext_idle_notifier_v1"
_GRAIN_MS = 250


class Activity:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._notifier = display.bind(_NOTIFIER, 2)
        self._seat = display.bind("wl_seat", 1)
        # Before version 2, an app that keeps the screen awake also silences these.
        self.inhibitable = display.version(_NOTIFIER) < 2
        self._watching = 0
        self._ours = False
        self._idle = False
        self._answered = False
        self._last_ms = -math.inf
        # Our own input, and our start, explain that the seat is not idle until this time.
        self._awake, self._doubted_from = True, now_ms() + 2 * _GRAIN_MS
        self.stirred: Callable[[], None] = lambda: None
        # Grows with the person's input, and across any time in which that was not watched.
        self.count = 0
        self._notification(_GRAIN_MS, self._fell_idle, self._woke)

    @staticmethod
    def offered_by(display: Display) -> bool:
        return bool(display.version(_NOTIFIER))

    @property
    def watching(self) -> bool:
        return bool(self._watching)

    @property
    def blind(self) -> bool:
        """With no time to wait, a notification is idle again at once, unless something inhibits that."""
        return self.inhibitable and self.watching and self._answered and not self._idle

    def idle_ms(self) -> float:
        return 0 if self._awake and now_ms() >= self._doubted_from else now_ms() - self._last_ms

    def watch(self, wanted: bool) -> None:
        if wanted and not self._watching:
            self.count += 1
            self._idle = self._answered = False
            self._watching = self._notification(0, self._rested, self._resumed)
            self._display.then(lambda: setattr(self, "_answered", True))
        elif self._watching and not wanted:
            self._display.ignore(self._watching)
            self._display.send(self._watching, 0)
            self._watching = 0

    @contextlib.contextmanager
    def ours(self) -> Iterator[None]:
        """The compositor handles what is sent in here in one go, so nothing else comes between the marks."""
        self._display.then(lambda: setattr(self, "_ours", True))
        try:
            yield
        finally:
            self._doubted_from = now_ms() + 2 * _GRAIN_MS
            self._display.then(lambda: setattr(self, "_ours", False))

    def _notification(self, timeout_ms: int, idled: Callable[[], None], resumed: Callable[[], None]) -> int:
        events = {0: ("", idled), 1: ("", resumed)}
        return self._display.create(
            self._notifier, 1 if self.inhibitable else 2, "uu", timeout_ms, self._seat, events=events
        )

    def _rested(self) -> None:
        self._idle = True

    def _resumed(self) -> None:
        self._idle = False
        if not self._ours:
            self.count += 1
            self.stirred()

    def _woke(self) -> None:
        self._awake = True
        self._doubted_from = self._doubted_from if self._ours else 0

    def _fell_idle(self) -> None:
        if self.idle_ms() == 0:
            self._last_ms = now_ms() - _GRAIN_MS
        self._awake = False
