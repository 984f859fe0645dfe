"""Pastes and copies for agents, and leaves the person's clipboard as it was.

Wayland does not say who asks for a selection, so the agent's content replaces the person's for the length of a step.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from ..clock import now_ms
from ..failure import Failure
from ..log import log
from ..processes import working_threads
from .backend import Clipboard, Selection

Content = Mapping[str, bytes]
_Result = TypeVar("_Result")

_CONCEALED = "x-kde-passwordManagerHint"
_LIMIT_BYTES = 48 * 1024 * 1024
# XWayland passes these on, and asking for one does something or says nothing of the content.
_NOT_CONTENT = ("TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "DELETE")
_HUNG_S = 3.0
# An app may act on a key this long after it has taken it.
_LATE_S = 0.4
_WAKING_S = 0.1
_SAMPLE_S = 0.004


def text_content(text: str) -> Content:
    names = ["text/plain;charset=utf-8", "UTF8_STRING", *(["text/plain", "STRING"] if text.isascii() else [])]
    return dict.fromkeys(names, text.encode())


@dataclass
class Loan:
    fetches: int = 0
    # The process that may have been told to paste, and has not been seen to finish.
    pasting: int | None = None

    def note(self) -> None:
        self.fetches += 1


class Lender:
    def __init__(self, clipboard: Clipboard, caught_up: Callable[[int], Awaitable[None]]) -> None:
        """`caught_up` returns once that process has read its events, or is no longer shown the clipboard.

        It raises `action_timeout` if the process is hung.
        """
        self._clipboard = clipboard
        self._caught_up = caught_up
        self._overdue: set[asyncio.Task[None]] = set()
        self._kept: dict[Selection, Content] = {}
        self.agents: dict[object, Content] = {}

    @property
    def holds_content(self) -> bool:
        return bool(self._overdue or self._kept.get("clipboard")) and self._clipboard.is_ours("clipboard")

    @asynccontextmanager
    async def lending(self, selection: Selection, content: Content) -> AsyncIterator[Loan]:
        persons, loan = await self._read(selection), Loan()
        try:
            # With nothing to lend, it still has to be ours, so that a newer copy shows.
            await self._clipboard.offer(selection, {**content, _CONCEALED: b"secret"}, loan.note)
            yield loan
            loan.pasting = None
        finally:
            if loan.pasting is None:
                await asyncio.shield(self._end_loan(selection, persons))
            else:
                self._finish_later(self._end_overdue(selection, persons, loan.pasting))

    async def await_paste(self, pid: int, done: Callable[[], bool] = lambda: False) -> None:
        """The person's content must not be back while the app has yet to paste, which can take it several fetches."""

        async def finished() -> bool:
            return done() or not self._clipboard.is_ours("clipboard")

        if not await _until(finished, pid):
            await self._once_caught_up(finished, pid)

    async def require_fetched(self, loans: list[Loan], before: int, pid: int, *, prefetches: bool) -> None:
        """An app that fetched the text as it was offered may paste from its own copy."""
        await self.await_paste(pid, lambda: not prefetches and sum(loan.fetches for loan in loans) > before)
        for loan in loans:
            loan.pasting = None
        if not self._clipboard.is_ours("clipboard"):
            raise Failure("user_active", "the person copied something during the paste")
        if not any(loan.fetches for loan in loans):
            raise Failure("action_timeout", "the app did not fetch the text")

    @asynccontextmanager
    async def copying(self, agent: object, pid: int, in_front: Callable[[], bool]) -> AsyncIterator[None]:
        persons = await self._read("clipboard")
        before = self._clipboard.claims("clipboard")
        try:
            yield
        finally:
            await asyncio.shield(self._take_copy(agent, pid, persons, before, in_front))

    async def _take_copy(
        self, agent: object, pid: int, persons: Content, before: int, in_front: Callable[[], bool]
    ) -> None:
        async def copied() -> bool:
            return bool(await self._clipboard.formats("clipboard")) and self._clipboard.claims("clipboard") != before

        async def keep() -> None:
            # Only the app in front can copy. If that is another by now, the copy is the person's.
            if not in_front():
                return
            try:
                self.agents[agent] = await self._save("clipboard")
            except Failure as failure:
                self.agents.pop(agent, None)
                log.warning("the agent's copy was dropped: %s", failure.message)
            await self._restore("clipboard", persons)

        async def keep_late() -> None:
            if await _outlasting_hang(lambda: self._once_caught_up(copied, pid)):
                await keep()

        if await _until(copied, pid):
            await keep()
        else:
            self._finish_later(keep_late())

    async def _once_caught_up(self, condition: Callable[[], Awaitable[bool]], pid: int) -> bool:
        """An app that waits for something else looks idle, with the key still in its queue."""
        asked_ms = now_ms()
        await self._caught_up(pid)
        return await _until(condition, pid, min(_LATE_S, _WAKING_S + (now_ms() - asked_ms) / 1000))

    def _finish_later(self, work: Awaitable[None]) -> None:
        """No stop or timeout takes a key out of the app's queue, to paste or replace the person's content."""

        async def finish() -> None:
            try:
                await work
            except Failure as failure:
                log.warning("the clipboard may not have been put back: %s", failure.message)

        self._overdue.add(task := asyncio.create_task(finish()))
        task.add_done_callback(self._overdue.discard)

    async def _end_loan(self, selection: Selection, persons: Content) -> None:
        await self._clipboard.formats(selection)
        if self._clipboard.is_ours(selection):
            await self._restore(selection, persons)

    async def _end_overdue(self, selection: Selection, persons: Content, pid: int) -> None:
        try:
            await _outlasting_hang(lambda: self.await_paste(pid))
        finally:
            await self._end_loan(selection, persons)

    async def _restore(self, selection: Selection, content: Content) -> None:
        self._kept[selection] = content
        await self._clipboard.offer(selection, content, lambda: None)

    async def _read(self, selection: Selection) -> Content:
        if self._overdue:
            await asyncio.wait(self._overdue)
        return await self._save(selection)

    async def _save(self, selection: Selection) -> Content:
        """Every format. Content that cannot be put back as it was is left alone, with a failure."""
        formats = await self._clipboard.formats(selection)
        if self._clipboard.is_ours(selection):
            return self._kept.get(selection, {})
        if _CONCEALED in formats:
            # Its owner clears it after a while, which it could no longer do if we served it.
            raise Failure("unsupported_capability", "the person's clipboard holds a secret, which is left alone")
        claims = self._clipboard.claims(selection)
        content: dict[str, bytes] = {}
        # Apps offer the same bytes under many names.
        distinct: dict[bytes, bytes] = {}
        for mime in dict.fromkeys(mime for mime in formats if mime not in _NOT_CONTENT):
            room = _LIMIT_BYTES - sum(map(len, distinct))
            try:
                data = await asyncio.wait_for(self._clipboard.read(selection, mime, room), _HUNG_S)
            except asyncio.TimeoutError:
                raise Failure("unsupported_capability", "the clipboard cannot be saved: its owner is hung") from None
            if len(data) > room:
                raise Failure("unsupported_capability", "the clipboard cannot be saved: it is too large")
            content[mime] = distinct.setdefault(data, data)
        await self._clipboard.formats(selection)
        if self._clipboard.claims(selection) != claims:
            raise Failure("user_active", "the clipboard keeps changing")
        return content


async def _outlasting_hang(wait: Callable[[], Awaitable[_Result]]) -> _Result:
    while True:
        try:
            return await wait()
        except Failure as failure:
            if failure.code != "action_timeout":
                raise


async def _until(condition: Callable[[], Awaitable[bool]], pid: int, idle_s: float = _LATE_S) -> bool:
    """Gives up once the app has been idle for a while, or has been at work for too long."""
    clock = asyncio.get_running_loop().time
    began = active = clock()
    while not await condition():
        active = clock() if working_threads(pid) else active
        if clock() - active > idle_s or clock() - began > _HUNG_S:
            return False
        await asyncio.sleep(_SAMPLE_S)
    return True
