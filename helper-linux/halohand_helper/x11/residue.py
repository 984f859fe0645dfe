"""Until its app paints, a window that opens, grows or is uncovered holds what the screen showed there before."""

import time
from collections.abc import Callable

from Xlib import X
from Xlib.ext import damage
from Xlib.protocol import event as events

from ..failure import Failure
from ..parts import Rect
from ..rectangles import moved, overlap, without
from .connection import Connection, Event
from .receipt import received
from .windows import X11Windows

_ANSWER_S = 2.0
_LOOK_S = 0.02
# An app that has painted nothing for this long, though it has its events, is likely done.
_DONE_S = 0.15
_PAINTING_S = 1.0


class Residue:
    """Knows which backed windows hold only what was drawn for them."""

    def __init__(self, shared: Connection, own: Connection, windows: X11Windows) -> None:
        self._shared = shared
        self._own = own
        self._windows = windows
        # By window: the sizes that it and its frames had when it was asked to paint, and what it has not painted since.
        self._sizes: dict[int, dict[int, tuple[int, int]]] = {}
        self._unpainted: dict[int, list[Rect]] = {}
        self._strokes = 0
        self.close: Callable[[], None] = shared.subscribe(self._note_change)
        own.subscribe(self._note_damage)

    def unpainted(self, part: int) -> list[Rect]:
        """Measured from its corner."""
        if part not in self._sizes:
            raise Failure("screenshot_failed", "the window changed while it was being read")
        return self._unpainted[part]

    async def clear(self, window: int, parts: list[int]) -> None:
        """Has the app paint all of each part again, which changes nothing for the person."""
        self._shared.catch_up()
        doubted = [part for part in parts if part not in self._sizes or self._unpainted[part]]
        if not doubted:
            return
        # A window that was waited for in vain is not waited for as long again.
        patience = _DONE_S if all(part in self._sizes for part in doubted) else _PAINTING_S
        tree, own = self._windows.tree, self._own
        watches = [own.window(part).damage_create(damage.DamageReportRawRectangles) for part in doubted]
        try:
            # A new watch first reports the whole window.
            own.catch_up()
            for part in doubted:
                self._sizes[part] = {one: tree.place(one).rect[2:] for one in tree.lineage(part)}
                self._unpainted[part] = [
                    seen
                    for piece in tree.outline(part)
                    if (seen := overlap(piece, Rect(0, 0, *self._sizes[part][part])))
                ]
            self._each_unpainted(doubted, self._expose)
            await self._painted(window, doubted, patience)
        finally:
            for watch in watches:
                own.display.damage_destroy(watch)

    async def _painted(self, window: int, parts: list[int], patience: float) -> None:
        def done() -> bool:
            return not any(self._unpainted.get(part) for part in parts)

        deadline = time.monotonic() + _ANSWER_S
        while not await self._own.until(done, _LOOK_S) and not await received(self._shared, self._windows, window, 0.1):
            if time.monotonic() > deadline:
                raise Failure("screenshot_failed", "the app is not answering")
        await self._while_painting(done)
        if not done():
            # Some apps leave their margins to the X server, which paints a window's background where it has one.
            self._each_unpainted(parts, lambda one, rect: self._own.window(one).clear_area(*rect, exposures=True))
            await self._while_painting(done, patience)
        await self._while_painting(lambda: False, _LOOK_S, _DONE_S)

    async def _while_painting(
        self, done: Callable[[], bool], pause: float = _DONE_S, most: float = _PAINTING_S
    ) -> None:
        deadline = time.monotonic() + most
        while not done() and time.monotonic() < deadline:
            self._strokes = 0
            if not await self._own.until(lambda: self._strokes, pause):
                return

    def _each_unpainted(self, parts: list[int], ask: Callable[[int, Rect], object]) -> None:
        tree = self._windows.tree
        for part in parts:
            origin = tree.rect(part)
            for one in (part, *tree.descendants(part)):
                inner = moved(tree.rect(one), -origin.x, -origin.y)
                for rect in self._unpainted.get(part, []) if tree.look(one).draws and tree.viewable(one) else []:
                    if seen := overlap(rect, inner):
                        ask(one, moved(seen, -inner.x, -inner.y))

    def _expose(self, one: int, rect: Rect) -> None:
        handle = self._own.window(one)
        handle.send_event(events.Expose(window=handle, count=0, **rect._asdict()), event_mask=X.ExposureMask)

    def _note_damage(self, event: Event) -> None:
        if hasattr(event, "damage") and (part := event.drawable.id) in self._unpainted:
            area = Rect(event.area.x, event.area.y, event.area.width, event.area.height)
            self._unpainted[part] = [rest for rect in self._unpainted[part] for rest in without(rect, area)]
            self._strokes += 1

    def _note_change(self, event: Event) -> None:
        if event.type not in (X.UnmapNotify, X.DestroyNotify, X.ConfigureNotify) or event.send_event:
            return
        size = (event.width, event.height) if event.type == X.ConfigureNotify else None
        for part, sizes in list(self._sizes.items()):
            if sizes.get(event.window.id, size) != size:
                del self._sizes[part], self._unpainted[part]
