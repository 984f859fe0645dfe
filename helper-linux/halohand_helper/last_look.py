"""Checks what an action relies on, as late as can be before its first event."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .failure import Failure

# Whether the app still gives the answers that confirmed the premises. It takes one round trip.
Glance = Callable[[], Awaitable[bool]]
# Raises unless each of the premises holds.
Confirm = Callable[[list[dict[str, Any]]], Awaitable[Glance]]


class LastLook:
    """One action's. It has nothing left to check once a step that does more than prepare has sent an event."""

    def __init__(self, premises: list[dict[str, Any]], confirm: Confirm) -> None:
        self._premises = premises
        self._confirm = confirm
        self._glance: Glance | None = None
        self.preparing = False

    def begin_step(self, preparing: bool) -> None:
        self.preparing = preparing
        self._glance = None

    async def take(self) -> None:
        """Call when nothing is left to wait for before an event. Raises if the premises no longer hold."""
        if not self._glance:
            await self.begin()
        if not await self.stands():
            # What keeps changing, as a moving control does, may hold all the same.
            await self.begin()
            self._end()

    async def begin(self, confirm: Confirm | None = None) -> None:
        """The slow half of `take`. A caller that has just read the window gives its own `confirm`."""
        if self._premises:
            with _before_any_event():
                self._glance = await (confirm or self._confirm)(self._premises)

    async def stands(self) -> bool:
        """The quick half. If false, `take` has to follow."""
        glance, self._glance = self._glance, None
        with _before_any_event():
            if self._premises and not (glance and await glance()):
                return False
        self._end()
        return True

    def _end(self) -> None:
        self._glance = None
        if not self.preparing:
            self._premises = []


@contextmanager
def _before_any_event() -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        # At most, the window has been brought forward and the pointer moved.
        failure.delivery = "none"
        raise
