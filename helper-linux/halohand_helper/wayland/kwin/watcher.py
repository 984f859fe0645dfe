"""What KWin lets be known of the person: that there was input, where the pointer goes, and two shortcuts.

Input that did not move the pointer was a key, a click or the wheel. It counts for the app in front.
"""

import asyncio
import math
from collections import deque
from collections.abc import Awaitable, Callable

from ...clock import now_ms
from ...control.person import Person
from ...failure import Failure
from ...log import log
from ..activity import Activity
from ..wire import Display
from .bus import Bus
from .keymap import Keymap
from .layout import KWinLayout
from .script import Script
from .shortcuts import ESCAPE, STOP, Shortcuts
from .wakefulness import Wakefulness

# Word of a move comes by another way than word of the input, and can be ahead of it by this much.
_AHEAD_MS = 60
_OURS_MS = 1000
_PROBE_S = 0.5
# A modifier alone may be the start of the stop key, which has to find the action still running.
_CHORD_MS = 500


class KWinWatcher:
    def __init__(self, display: Display, bus: Bus, script: Script, layout: KWinLayout, keymap: Keymap) -> None:
        self.shortcuts = Shortcuts(bus, keymap, self._shortcut)
        self.pass_escape_on: Callable[[], Awaitable[None]]
        self.in_chord = False
        self._display = display
        self._script = script
        self._layout = layout
        self._person: Person | None = None
        self._presses = self._motion = self._swallowing_escape = False
        self.activity = Activity(display)
        self.activity.stirred = self._input
        self._inputs: list[float] = []
        self._moves: deque[float] = deque(maxlen=256)
        self._our_places: deque[tuple[tuple[int, int], float]] = deque(maxlen=64)
        self._focus: int | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._judging = False
        self._wakefulness = Wakefulness(display)
        self._probing: asyncio.Task[None] | None = None
        script.on_moves = self._moved
        layout.on_caught_up = self._judge
        layout.listen(self._rearranged)

    @property
    def lost(self) -> bool:
        return self._display.lost.is_set()

    def report_to(self, person: Person) -> None:
        self._person = person

    def poll(self) -> None:
        self._display.pump()

    def catch_up(self) -> None:
        self._display.pump()

    def watch(self, *, presses: bool, motion: bool) -> None:
        self._motion = motion
        if presses != self._presses:
            self._presses = presses
            self._inputs.clear()
            self._script.tell("watchPointer", presses)
            self.activity.watch(presses)
            if self._probing:
                self._probing.cancel()
            self._probing = self._start(self._probe) if presses and self.activity.inhibitable else None

    def swallow(self, *, escape: bool, stop_key: bool) -> None:
        self._swallowing_escape = escape
        heeded = self._person is not None and self._person.heeds_escape()
        self.shortcuts.hold({name for name, wanted in ((ESCAPE, heeded), (STOP, stop_key)) if wanted})

    def pointer(self) -> tuple[int, int]:
        return self._script.pointer

    def idle_ms(self) -> tuple[float, float]:
        return self.activity.idle_ms(), math.inf

    def listen_on(self, display: Display) -> None:
        """On the connection that sends our input, word of it comes in order with our requests."""
        self.activity.watch(False)
        self._display, self.activity = display, Activity(display)
        self.activity.stirred = self._input
        self.activity.watch(self._presses)

    def expect_pointer(self, x: int, y: int) -> None:
        self._our_places.append(((x, y), now_ms()))

    async def is_deaf(self) -> bool:
        """While nothing can be heard, the person may be using the app in front."""
        deaf = self.activity.inhibitable and await self._wakefulness.is_kept_awake()
        if deaf and self._person:
            self._person.stirred()
        return deaf

    async def _probe(self) -> None:
        while True:
            await self.is_deaf()
            await asyncio.sleep(_PROBE_S)

    async def hear_out(self) -> None:
        await self._layout.catch_up()

    def _input(self) -> None:
        self._inputs.append(now_ms())
        if not self._judging:
            self._judging = True
            self._start(self._judge_soon)

    async def _judge_soon(self) -> None:
        try:
            while self._inputs:
                await asyncio.sleep(0.01)
                await self._layout.catch_up()
        finally:
            self._judging = False

    def _judge(self, told_until: float) -> None:
        """For later input, word of its move may still be on its way."""
        if self._inputs and self.in_chord and now_ms() - self._inputs[0] < _CHORD_MS:
            return
        inputs = [at for at in self._inputs if at <= told_until]
        del self._inputs[: len(inputs)]
        pressed = False
        for at in inputs:
            while self._moves and self._moves[0] < at - _AHEAD_MS:
                self._moves.popleft()
            if self._moves:
                self._moves.popleft()
            else:
                pressed = True
        if pressed and self._person:
            self._person.stirred()

    def _moved(self, count: int, x: int, y: int) -> None:
        # A move of ours to where the pointer already was is never told.
        if any(place == (x, y) and now_ms() - at < _OURS_MS for place, at in self._our_places):
            while self._our_places.popleft()[0] != (x, y):
                pass
            return
        self._moves.extend([now_ms()] * count)
        if self._motion and self._person:
            self._person.moved_pointer(x, y)

    def _rearranged(self) -> None:
        focus = next((surface.id for surface in self._layout.surfaces() if surface.focused), None)
        if focus != self._focus:
            self._focus = focus
            if self._person:
                self._person.moved_focus()

    def _shortcut(self, name: str) -> None:
        if not self._person:
            return
        if name == STOP:
            self._person.pressed_stop_key()
            return
        swallowed = self._swallowing_escape
        self._person.pressed_key(escape=True)
        if not swallowed:
            self._start(self.pass_escape_on)

    def _start(self, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        async def run() -> None:
            try:
                await work()
            except Failure as failure:
                log.warning("watching the person: %s", failure.message)

        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
