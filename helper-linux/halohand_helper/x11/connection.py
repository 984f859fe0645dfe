"""A connection to the X server that lives on the asyncio loop."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from Xlib import X, Xatom, display, error
from Xlib.ext import xinput

log = logging.getLogger(__name__)

# python-xlib builds its events, replies and resources at run time.
Event = Any
Handler = Callable[[Event], None]

# Any window of another client can vanish between two of our requests.
VANISHED = (error.BadWindow, error.BadDrawable)

# The loop may run a timer a hair early.
_TIMER_SLACK_S = 0.001


class Connection:
    """Requests go out, and events come in, on the loop's next turn. Only the loop's thread may use it."""

    def __init__(self, name: str | None = None) -> None:
        self.display = display.Display(name)
        self.root = self.display.screen().root
        self._loop = asyncio.get_running_loop()
        self._descriptor = self.display.fileno()
        self._handlers: list[Handler] = []
        self._root_mask = 0
        self._time: int = X.CurrentTime
        self._pump_due = False
        self._pumping = False
        self._hurried = False
        self._closed = False
        self._is_alone = False
        # Set once the X server has gone.
        self.lost = asyncio.Event()

        self.display.set_error_handler(self._report)
        self._loop.add_reader(self._descriptor, self.pump)
        # A round trip also reads events, after which the socket no longer announces them.
        self._queue_request = self.display.display.send_request
        self.display.display.send_request = self._send_request

    @cached_property
    def xinput(self) -> int:
        """XInput's opcode. A client states its version once, and raw events pass through grabs only from 2.1."""
        opcode: int = self.display.display.get_extension_major(xinput.extname)
        xinput.XIQueryVersion(display=self.display.display, opcode=opcode, major_version=2, minor_version=2)
        return opcode

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def window(self, window: int) -> Any:
        return self.display.create_resource_object("window", window)

    def subscribe(self, handler: Handler) -> Callable[[], None]:
        """Calls the handler with every event. Returns how to stop."""
        self._handlers.append(handler)
        return lambda: self._handlers.remove(handler)

    def select_on_root(self, mask: int) -> None:
        """Adds to the root's core event mask, of which a connection has only one."""
        self._root_mask |= mask
        self.root.change_attributes(event_mask=self._root_mask)

    def catch_up(self) -> None:
        """Returns once the server has run our requests and the handlers have seen all that happened before now."""
        if not self._hurried:
            self.display.sync()
        self.pump()

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        """Waits for a condition that only an event can bring about. False if the time ran out first."""
        deadline = self._loop.time() + seconds
        stirred = asyncio.Event()
        stop = self.subscribe(lambda _: stirred.set())
        timer = self._loop.call_at(deadline, stirred.set)
        try:
            while not condition():
                if self._loop.time() >= deadline - _TIMER_SLACK_S:
                    return False
                stirred.clear()
                await stirred.wait()
            return True
        finally:
            timer.cancel()
            stop()

    @contextmanager
    def hurried(self) -> Iterator[None]:
        """Meanwhile `catch_up` takes the events that have come, and spares the round trip that asks for more."""
        self._hurried = True
        try:
            yield
        finally:
            self._hurried = False

    @contextmanager
    def alone(self) -> Iterator[None]:
        """No other client is served meanwhile, so a round trip on another of our connections would never return."""
        if self._is_alone:
            yield
            return
        self._is_alone = True
        self.display.grab_server()
        try:
            yield
        finally:
            self._is_alone = False
            self.display.ungrab_server()
            self.display.sync()

    def hidden_window(self, mask: int = 0) -> Any:
        return self.root.create_window(-9, -9, 1, 1, 0, 0, X.InputOnly, override_redirect=True, event_mask=mask)

    def time(self) -> int:
        """The server's clock, which it tells only through events."""
        self._clock.change_property(Xatom.WM_NAME, Xatom.STRING, 8, b"", X.PropModeAppend)
        self.catch_up()
        return self._time

    @cached_property
    def _clock(self) -> Any:
        window = self.hidden_window(X.PropertyChangeMask)

        def tick(event: Event) -> None:
            if event.type == X.PropertyNotify:
                self._time = event.time

        self.subscribe(tick)
        return window

    def pump(self) -> None:
        self._pump_due = False
        if self._closed or self._pumping:
            return
        self._pumping = True
        try:
            self.display.flush()
            while not self._closed and self.display.pending_events():
                event = self.display.next_event()
                for handler in tuple(self._handlers):
                    handler(event)
        except error.ConnectionClosedError:
            self._detach()
            self.lost.set()
        finally:
            self._pumping = False

    def close(self) -> None:
        if not self._closed:
            self._detach()
            self.display.close()

    def _detach(self) -> None:
        self._closed = True
        self._loop.remove_reader(self._descriptor)

    def _send_request(self, request: object, wait_for_response: bool) -> None:
        self._queue_request(request, wait_for_response)
        if not self._pump_due:
            self._pump_due = True
            self._loop.call_soon(self.pump)

    @staticmethod
    def _report(failure: error.XError, _request: object) -> None:
        log.log(logging.DEBUG if isinstance(failure, VANISHED) else logging.WARNING, "X error: %s", failure)
