"""Watches the person through idle notifications, and through key bindings that the compositor holds for a while."""

import asyncio
import contextlib
import subprocess
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Literal, Protocol

from ...control.person import Person
from ...failure import Failure
from ...log import log
from ..activity import Activity
from ..backend import Layout
from ..wire import Display

Bound = Literal["escape", "stop_key"]


class Binder(Protocol):
    async def bind(self, key: Bound, on: bool) -> None: ...

    def undoing(self) -> Sequence[str]:
        """A command that drops both bindings."""


class Bindings:
    def __init__(self, binder: Binder) -> None:
        self._binder = binder
        self._wanted: set[Bound] = set()
        self._bound: set[Bound] = set()
        self._spared = False
        self._turn = asyncio.Lock()
        self._chores: set[asyncio.Task[None]] = set()
        self._guard: subprocess.Popen[bytes] | None = None
        self.pressed: Callable[[Bound], None] = lambda _: None

    def want(self, keys: set[Bound]) -> None:
        if keys != self._wanted:
            self._wanted = keys
            self.later(self.require_bound())

    def dropped(self) -> None:
        """The compositor has read its configuration again."""
        self._bound.clear()
        self.later(self.require_bound())

    async def require_bound(self) -> None:
        async with self._turn:
            wanted = self._wanted - ({"escape"} if self._spared else set())
            if wanted and not self._guard:
                # A binding outlives the helper, and would leave the person without Esc. This sees the pipe close.
                waiting = ["/bin/sh", "-c", 'read -r _; exec "$@" >/dev/null 2>&1', "sh", *self._binder.undoing()]
                self._guard = subprocess.Popen(waiting, stdin=subprocess.PIPE, start_new_session=True)
            for key in wanted ^ self._bound:
                await self._binder.bind(key, key in wanted)
                self._bound ^= {key}

    @contextlib.asynccontextmanager
    async def sparing(self) -> AsyncIterator[None]:
        """For an Esc of our own, which a binding cannot tell from the person's."""
        self._spared = True
        try:
            await self.require_bound()
            yield
        finally:
            self._spared = False
            self.later(self.require_bound())

    def later(self, work: Awaitable[None]) -> None:
        async def run() -> None:
            try:
                await work
            except Failure as failure:
                log.warning("watching the person failed: %s", failure.message)

        task = asyncio.create_task(run())
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    async def close(self) -> None:
        """Before the next helper can bind them."""
        if self._guard:
            await asyncio.to_thread(self._guard.communicate)


class CoarseWatcher:
    def __init__(
        self,
        display: Display,
        layout: Layout,
        activity: Activity,
        bindings: Bindings,
        pass_escape: Callable[[], Awaitable[None]],
    ) -> None:
        self._display = display
        self._layout = layout
        self._looking = False
        self._activity = activity
        self._bindings = bindings
        self._pass_escape = pass_escape
        self._person: Person
        self._swallows_escape = False

    @property
    def lost(self) -> bool:
        return self._display.lost.is_set()

    def report_to(self, person: Person) -> None:
        self._person = person
        self._activity.stirred = self._stirred
        self._bindings.pressed = self._pressed

    def poll(self) -> None:
        self._display.pump()
        if self._activity.blind:
            self._person.stirred()

    def catch_up(self) -> None:
        self._display.pump()

    def watch(self, *, presses: bool, motion: bool) -> None:
        self._activity.watch(presses)

    def swallow(self, *, escape: bool, stop_key: bool) -> None:
        self._swallows_escape = escape
        keys: dict[Bound, bool] = {"escape": self._person.heeds_escape(), "stop_key": stop_key}
        self._bindings.want({key for key, wanted in keys.items() if wanted})

    def pointer(self) -> None: ...

    def idle_ms(self) -> tuple[float, float]:
        return float("inf"), self._activity.idle_ms()

    def _stirred(self) -> None:
        self._person.stirred()
        if not self._looking:
            self._looking = True
            self._bindings.later(self._look_again())

    async def _look_again(self) -> None:
        """That input may have brought another app to the front."""
        try:
            await self._layout.catch_up()
            self._person.stirred()
        finally:
            self._looking = False

    def _pressed(self, key: Bound) -> None:
        if key == "stop_key":
            self._person.pressed_stop_key()
            return
        self._person.moved_focus()
        # A binding always swallows, so the agent's host is sent an Esc in place of this one.
        if not self._swallows_escape:
            self._bindings.later(self._pass_escape())
        self._person.pressed_key(escape=True)
