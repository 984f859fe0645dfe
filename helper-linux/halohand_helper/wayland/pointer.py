"""Borrows the person's pointer, and puts it back."""

import asyncio

from ..failure import Failure
from ..log import log
from .backend import Backend, Input, Point


class Pointer:
    def __init__(self, backend: Backend, devices: Input) -> None:
        self._layout = backend.layout
        self._devices = devices
        self._put = backend.put_pointer or devices.move
        self._home: Point | None = None
        self._left_at: Point | None = None
        self.returning: asyncio.Task[None] | None = None

    async def borrow(self) -> None:
        if self.returning:
            self.returning.cancel()
        # While a menu is open, Sway's pointer cannot be found. It is then taken to be where it was put back.
        if (place := await self._layout.pointer()) and not self._is_ours(place):
            self._home, self._left_at = place, None

    async def move(self, x: int, y: int) -> None:
        self._left_at = (x, y)
        await self._devices.move(x, y)

    async def go_home(self) -> None:
        """Unless the person has taken it meanwhile."""
        if self._home and self._left_at and self._is_ours(await self._layout.pointer()):
            await self._put(*self._home)
        self._left_at = None

    def go_home_after(self, seconds: float) -> None:
        async def later() -> None:
            await asyncio.sleep(seconds)
            try:
                await self.go_home()
            except Failure as failure:
                log.warning("the pointer was not put back: %s", failure.message)

        if self.returning:
            self.returning.cancel()
        self.returning = asyncio.create_task(later())

    def _is_ours(self, place: Point | None) -> bool:
        if place is None or self._left_at is None:
            return self._left_at is not None
        return abs(place[0] - self._left_at[0]) <= 1 and abs(place[1] - self._left_at[1]) <= 1
