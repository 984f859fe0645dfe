"""Moves and clicks the agent's pointer, in the target or nowhere."""

import asyncio
from collections.abc import Awaitable, Callable

from Xlib import X

from ..drag_path import drag_path
from ..failure import Failure
from ..rectangles import contains, overlap
from . import holes
from .journal import Journal
from .requests import BUTTON_DOWN, BUTTON_UP, input_event, send_event
from .seat import Seat
from .windows import X11Windows

Point = tuple[int, int]

_DRAG_STEP_S = 0.008


class Pointer:
    def __init__(self, windows: X11Windows, seat: Seat, journal: Journal, brushed: Callable[[int], None]) -> None:
        """`brushed` is told of each window that comes under the pointer by itself."""
        self._windows = windows
        self._seat = seat
        self._journal = journal
        self._brushed = brushed
        self._holes: list[holes.Hole] = []
        # The child of the root that the pointer was put in.
        self._top: int | None = None
        self._at: Point = (0, 0)
        self._on_edge = False
        # Where the person had their pointer, while the agent borrows it.
        self._home: Point | None = None

    def on_screen(self, at: Point) -> bool:
        return contains(self._windows.tree.rect(self._windows.tree.root), *at)

    def covering(self, window: int, at: Point) -> tuple[int, list[int]]:
        """The frame or popup of the window at this point, and the windows in front of it there."""
        popups = self._windows.popups(window)
        inside = contains(self._windows.hints.bounds(window), *at)
        stack = self._windows.stack_at(*at)
        for index, top in enumerate(stack):
            if top in popups or (inside and top == self._windows.top(window)):
                return top, stack[:index]
        raise Failure("element_not_clickable", "the point is outside the window")

    def require_reachable(self, window: int, at: Point) -> None:
        if not self.on_screen(at):
            raise Failure("element_not_clickable", "the point is beyond the screen's edge")
        self.covering(window, at)

    def move(self, window: int, at: Point) -> None:
        requests, pair = self._seat.requests, self._seat.pair
        if at != self._at and self._holes:
            self.park()
        top, covers = self.covering(window, at)
        new = [holes.plan(self._windows.tree, cover, *at) for cover in covers]
        if new:
            self._holes += new
            self._journal.note(holes=self._holes)
        with self._seat.connection.alone():
            for hole in new:
                holes.punch(self._seat.connection, hole)
            if self._seat.shared:
                self._home = self._home or self._seat.pointer_place()
            elif top != self._top:
                # A window manager whose focus follows the mouse ignores a pointer that arrives by the end of a grab.
                requests.grab(pair.pointer, self._seat.perch)
                requests.fake_motion(pair.buttons, *at)
                requests.ungrab(pair.pointer)
            self._top, self._at, self._on_edge = top, at, False
            requests.fake_motion(pair.buttons, *at)
            self._innermost()
            # GTK 3 turns the motion into another of its inner windows into a crossing alone.
            requests.fake_motion(pair.buttons, *at)

    def click(self, button: int) -> None:
        with self._seat.connection.alone():
            self._press(button)
            self._release(button)

    def send_click(self, window: int, at: Point, button: int | None, modifiers: int) -> None:
        """For where no pointer can go. Without a button it only hovers."""
        parts = (*reversed(self._windows.popups(window)), window)
        window = next((part for part in parts if contains(self._windows.hints.bounds(part), *at)), X.NONE)
        if not window:
            raise Failure("element_not_clickable", "the point is outside the window")
        connection, surface = self._seat.connection, self._windows.tree.rect(window)
        place = (*at, at[0] - surface.x, at[1] - surface.y)
        events = [(X.MotionNotify, 0, modifiers)]
        if button:
            events += [(X.ButtonPress, button, modifiers), (X.ButtonRelease, button, modifiers | 0x80 << button)]
        time = connection.time()
        for kind, detail, state in events:
            send_event(connection, window, input_event(kind, detail, time, connection.root.id, window, place, state))

    async def drag(self, to: Point, before_each: Callable[[], None], taken: Callable[[], Awaitable[None]]) -> None:
        """From where the pointer is. One that is cut short goes back first, so that nothing is dropped on the way."""
        start = self._at
        self._journal.note(drag=[*start, self._seat.shared])
        with self._seat.connection.alone():
            self._press(X.Button1)
        try:
            for point in drag_path(start, to):
                await asyncio.sleep(_DRAG_STEP_S)
                await taken()
                before_each()
                self._glide(*point)
            await asyncio.sleep(_DRAG_STEP_S)
            await taken()
            before_each()
        except BaseException:
            self._glide(*start)
            raise
        finally:
            self._release(X.Button1)
            self._seat.connection.display.sync()
            self._journal.note(drag=None)

    def enter(self, window: int) -> None:
        """Puts it in the window or a popup of it, on the edge where nothing reacts, unless it is there already."""
        if not self.is_in(window):
            seen = overlap(self._windows.hints.bounds(window), self._windows.tree.rect(self._windows.tree.root))
            if seen:
                self.move(window, (seen.x, seen.y + seen.height // 2))
                self._on_edge = True

    def is_in(self, window: int) -> bool:
        return self._top in (self._windows.top(window), *self._windows.popups(window)) and not self.strayed()

    def is_in_hole(self) -> bool:
        return bool(self._holes) and not self._on_edge

    def strayed(self) -> bool:
        """Whether another window has come between the pointer and the one that it was put in."""
        if not self._seat.exists or self._seat.shared:
            return False
        under = self._seat.under_pointer()
        if under[:1] == [self._top or self._seat.perch]:
            return False
        for window in under:
            self._brushed(window)
        return True

    def park(self) -> None:
        if self._home and self._seat.pointer_place() == self._at:
            self._glide(*self._home)
        elif self._seat.exists and not self._seat.shared and (self.strayed() or self._top):
            self._seat.park_pointer()
        self._top = self._home = None
        if self._holes:
            for hole in reversed(self._holes):
                holes.mend(self._seat.connection, hole)
            self._seat.connection.display.sync()
            self._holes = []
            self._journal.note(holes=None)

    def _glide(self, x: int, y: int) -> None:
        self._at = (x, y)
        self._seat.requests.fake_motion(self._seat.pair.buttons, x, y)
        self._seat.connection.display.sync()

    def _press(self, button: int) -> None:
        pair = self._seat.pair
        self._seat.requests.fake_past_grabs(pair.pointer, pair.buttons, BUTTON_DOWN, button, self._innermost())

    def _release(self, button: int) -> None:
        self._seat.requests.fake(self._seat.pair.buttons, BUTTON_UP, button)

    def _innermost(self) -> int:
        under = self._seat.under_pointer()
        if under[:1] != [self._top] or self._seat.pointer_place() != self._at:
            raise Failure("element_not_clickable", "the point is under another window, or on no monitor")
        return under[-1]
