"""Pastes and copies for agents, and leaves the person's clipboard as it was."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from Xlib import X, Xatom

from ..failure import Failure
from ..parts import Window
from ..processes import ancestors
from .connection import Connection, Event
from .receipt import HUNG_S, received
from .selection import CONCEALED, Content, Loan, Selection
from .transfer import Deliveries, Format
from .will import Use, Will
from .windows import X11Windows

log = logging.getLogger(__name__)

# An app may act on a key this long after it has taken it.
_LATE_S = 0.4
_SLOW_COPY_S = 5.0
_STOPPED_S = 60.0
_IDLE_S = 3600.0
_ATTEMPTS = 3


class Clipboard:
    def __init__(self, connection: Connection, windows: X11Windows, *, bequeaths: bool = True) -> None:
        self._will = Will() if bequeaths else None
        self._shared = connection
        self._windows = windows
        self._own = Connection()
        self._own.display.xfixes_query_version()
        self._deliveries = Deliveries(self._own)
        self.clipboard = Selection(self._own, self._deliveries, "CLIPBOARD")
        self.primary = Selection(self._own, self._deliveries, "PRIMARY")
        self._agents: dict[object, Content] = {}
        self._chores: set[asyncio.Task[None]] = set()
        self._own.subscribe(self._void_will)

    def text(self, text: str) -> Content:
        atom, data = self._own.atom, text.encode()
        content = {atom(name): Format(atom(name), 8, data) for name in ("UTF8_STRING", "text/plain;charset=utf-8")}
        if text.isascii():
            content |= {name: Format(name, 8, data) for name in (Xatom.STRING, atom("text/plain"))}
        return content | {atom(CONCEALED): Format(atom(CONCEALED), 8, b"secret")}

    def of(self, agent: object) -> Content:
        return self._agents.get(agent, {})

    def forget(self, agent: object) -> None:
        self._agents.pop(agent, None)

    def is_apps(self, other: int, window: Window) -> bool:
        """Some apps copy and paste through a program that they start, such as xclip."""
        pid = self._windows.owners.of(other)[0]
        return pid == window.pid or (pid != os.getpid() and window.pid in ancestors(pid))

    @asynccontextmanager
    async def lending(self, selection: Selection, content: Content, window: Window) -> AsyncIterator[Loan]:
        loan = Loan(content, lambda requestor: self.is_apps(requestor, window))
        for _ in range(_ATTEMPTS):
            time = self._own.time()
            kept = await selection.read()
            selection.loan = loan
            if selection is self.clipboard:
                self._bequeath(kept, Use.PASTE, window)
            if selection.keep(kept, time):
                break
        else:
            selection.loan = None
            self._bequeath(self.clipboard.kept)
            raise Failure("user_active", "the clipboard keeps changing")
        try:
            yield loan
        finally:
            self._start(self._end(selection, loan, window))

    def expect_paste(self, loans: list[Loan], *, prefetches: bool) -> None:
        """A fetch that comes before the paste chord says nothing of the paste."""
        self._require_ours()
        for loan in loans:
            loan.fetches = 0
            # Chromium's may come after it: one request for the formats, and one for the text. Its paste asks more.
            loan.idle_requests = 2 if prefetches else 0

    async def require_fetched(self, loans: list[Loan]) -> None:
        def fetched() -> bool:
            return any(loan.fetches for loan in loans)

        await self._own.until(lambda: fetched() or not self.clipboard.is_ours(), HUNG_S)
        if not fetched():
            self._require_ours()
            raise Failure("action_timeout", "the app did not fetch the text")
        await self._own.until(lambda: not self._deliveries.busy, HUNG_S)

    @asynccontextmanager
    async def copying(self, agent: object, window: Window) -> AsyncIterator[None]:
        persons = await self.clipboard.read()
        before = self.clipboard.claim
        self._bequeath(persons, Use.COPY, window)
        try:
            yield
        finally:
            await asyncio.shield(self._start(self._take_copy(agent, window, persons, before)))

    async def inherit(self, content: Content, use: Use, window: Window | None) -> None:
        """Ends what a helper that has gone was doing, and serves its content until another app takes the clipboard."""
        selection = self.clipboard
        before, time = selection.claim, self._own.time()
        if window and use is Use.PASTE:
            # The agent's paste may still be in that app's queue.
            selection.loan = Loan({}, lambda requestor: self.is_apps(requestor, window))
        owner = selection.owner()
        if owner == X.NONE or (window and use is Use.COPY and self.is_apps(owner, window)):
            selection.keep(content, time)
        # The next helper can have been quicker. It found nothing to keep, and leaves nothing after its paste.
        elif await self._own.until(lambda: selection.claim is not before and not selection.claim.owner, _SLOW_COPY_S):
            selection.keep(content, selection.claim.time)
        if window and selection.loan:
            await self._end(selection, selection.loan, window)
        elif window and use is Use.COPY:
            await self._take_copy(None, window, content, before)
        while selection.holds_content:
            await self._own.until(lambda: not selection.holds_content, _IDLE_S)

    async def close(self) -> None:
        if self._chores:
            await asyncio.wait(self._chores, timeout=_LATE_S * 2)
        for chore in self._chores:
            chore.cancel()
        self._own.close()

    async def _take_copy(self, agent: object, window: Window, persons: Content, before: object) -> None:
        selection = self.clipboard
        await received(self._shared, self._windows, window.id)
        await self._own.until(lambda: selection.claim is not before, _LATE_S)
        if selection.claim is before:
            self._start(self._await_slow_copy(agent, window, persons, before))
        else:
            await self._move_copy(agent, window, persons)
        self._bequeath(selection.kept)

    async def _await_slow_copy(self, agent: object, window: Window, persons: Content, before: object) -> None:
        selection = self.clipboard
        await self._own.until(lambda: selection.claim is not before, _SLOW_COPY_S)
        # In the app that the person is in, so late a copy may well be theirs.
        if selection.claim is not before and self._windows.focused_pid() != window.pid:
            await self._move_copy(agent, window, persons)
            self._bequeath(selection.kept)

    async def _move_copy(self, agent: object, window: Window, persons: Content) -> None:
        selection = self.clipboard

        def displaced() -> bool:
            """An app that has ended since its copy has left nothing at all."""
            return self.is_apps(selection.claim.owner, window) or not selection.owner()

        if not displaced():
            return
        try:
            self._agents[agent] = await selection.read()
        except Failure as failure:
            self.forget(agent)
            log.warning("the agent's copy was dropped: %s", failure.message)
        # Some apps claim it twice for one copy.
        if displaced() and selection.keep(persons, selection.claim.time) and not persons:
            selection.end_loan()

    def _require_ours(self) -> None:
        if not self.clipboard.is_ours():
            raise Failure("user_active", "the person copied something during the paste")

    async def _end(self, selection: Selection, loan: Loan, window: Window) -> None:
        """Other apps see the person's content all along. This one may yet ask, and must not get it."""
        seen = -1
        for _ in range(_ATTEMPTS):
            if loan.requests > seen:
                seen = loan.requests
                await received(self._shared, self._windows, window.id, _STOPPED_S)
                await asyncio.sleep(_LATE_S)
        if selection.loan is loan:
            selection.end_loan()
            if self._will and self._will.use is Use.PASTE and selection is self.clipboard:
                self._bequeath(selection.kept)

    def _bequeath(self, content: Content, use: Use = Use.NONE, window: Window | None = None) -> None:
        if self._will:
            self._will.write(content, use, window.id if window else 0)

    def _void_will(self, _: Event) -> None:
        """What the person has replaced must not come back."""
        if self._will and self._will.use is Use.NONE and not self.clipboard.holds_content:
            self._bequeath(self.clipboard.kept)

    def _start(self, chore: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task
