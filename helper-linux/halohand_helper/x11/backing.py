"""Gives windows pixels of their own, which stay whole under other windows and beyond the screen's edge."""

import asyncio
import time
from typing import Any

from Xlib import X
from Xlib.ext import composite, damage

from ..failure import Failure
from ..parts import Rect
from .connection import VANISHED, Connection, Event
from .receipt import received
from .residue import Residue
from .tree import Identity
from .windows import X11Windows

# A colour that no app is likely to draw, put where the app has yet to paint.
_UNPAINTED = 0x0B0E07
_PAINTING_S = 2.0
_STILL_S = 0.02
# An app that animates is never still.
_STILL_LIMIT_S = 0.25
_KEEP_S = 60


class Backing:
    """Without a compositor, the covered part of a newly backed window starts as a copy of whatever covers it."""

    def __init__(self, connection: Connection, windows: X11Windows) -> None:
        self._shared = connection
        self._windows = windows
        # Closing it undoes everything, and the shared one's event masks stay as they are.
        self._own: Connection | None = None
        self.residue: Residue
        self._backed: set[Identity] = set()
        self._exposed: list[tuple[Any, Rect]] = []
        self._damaged = 0
        self._expiry: asyncio.TimerHandle | None = None

    async def ensure(self, window: int, parts: list[int]) -> Connection:
        """Returns, with the connection to read from, once the window and its popups hold what the app has drawn."""
        if self._expiry:
            self._expiry.cancel()
        self._expiry = asyncio.get_running_loop().call_later(_KEEP_S, self.drop)
        own = self._own = self._own or self._connect()
        tree = self._windows.tree
        self._backed = {(top, pid) for top, pid in self._backed if tree.look(top).draws}
        tops = {top for top in map(self._windows.top, parts) if tree.identity(top) not in self._backed}
        if tops:
            try:
                await self._back(own, window, parts, tops)
            except BaseException:
                self.drop()
                raise
        await self.residue.clear(window, parts)
        return own

    def drop(self) -> None:
        if self._own:
            self._own.close()
            self.residue.close()
        self._own = None
        self._backed = set()

    def _connect(self) -> Connection:
        own = Connection()
        if not (own.display.has_extension(composite.extname) and own.display.has_extension(damage.extname)):
            own.close()
            raise Failure("screenshot_failed", "the X server lacks the Composite or Damage extension")
        own.display.composite_query_version()
        own.display.damage_query_version()
        own.subscribe(self._note)
        self.residue = Residue(self._shared, own, self._windows)
        return own

    async def _back(self, own: Connection, window: int, parts: list[int], tops: set[int]) -> None:
        tree = self._windows.tree
        inner = [own.window(one) for part in parts for one in (part, *tree.descendants(part)) if tree.look(one).draws]
        self._exposed = []
        with own.alone():
            for one in inner:
                one.change_attributes(event_mask=X.ExposureMask)
            for top in tops:
                own.window(top).composite_redirect_window(composite.RedirectAutomatic)
            for one in inner:
                one.change_attributes(event_mask=0)
            own.catch_up()
            for one, rect in self._exposed:
                pen = one.create_gc(foreground=_UNPAINTED)
                one.fill_rectangle(pen, *rect)
                pen.free()
                one.clear_area(*rect)
        self._backed.update(map(tree.identity, tops))
        if self._exposed:
            await self._repainted(own, window)

    async def _repainted(self, own: Connection, window: int) -> None:
        deadline = time.monotonic() + _PAINTING_S
        watch = own.window(window).damage_create(damage.DamageReportRawRectangles)
        try:
            if not await received(self._shared, self._windows, window, _PAINTING_S):
                raise Failure("screenshot_failed", "the window is covered, and its app is not answering")
            while any(_is_unpainted(one, rect) for one, rect in self._exposed):
                if time.monotonic() > deadline:
                    raise Failure("screenshot_failed", "the app did not draw the covered part of its window")
                await asyncio.sleep(_STILL_S / 4)
            deadline = time.monotonic() + _STILL_LIMIT_S
            while time.monotonic() < deadline:
                self._damaged = 0
                if not await own.until(lambda: self._damaged, _STILL_S):
                    break
        finally:
            own.display.damage_destroy(watch)

    def _note(self, event: Event) -> None:
        if event.type == X.Expose:
            self._exposed.append((event.window, Rect(event.x, event.y, event.width, event.height)))
        elif hasattr(event, "damage"):
            self._damaged += 1


def _is_unpainted(window: Any, rect: Rect) -> bool:
    try:
        pixel = window.get_image(rect.x + rect.width // 2, rect.y + rect.height // 2, 1, 1, X.ZPixmap, 0xFFFFFF).data
    except VANISHED:
        return False
    return int.from_bytes(pixel, "little") == _UNPAINTED
