"""Asks the person, through a process that lives only while cards are up: GTK is larger than the rest of the helper."""

import asyncio
import itertools
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

from ..failure import Failure
from ..parts import Data

_MAX_BUTTONS = 4


class _Run:
    """One run of that process. It ends when its input does, and so also with the helper."""

    def __init__(self, pids: set[int]) -> None:
        self.answers: dict[int, asyncio.Future[int | None]] = {}
        self.orders: asyncio.Queue[Data | None] = asyncio.Queue()
        self.running = asyncio.create_task(self._live(pids))

    async def _live(self, pids: set[int]) -> None:
        # Core events do not say which device they came from.
        env = {name: value for name, value in os.environ.items() if name != "GDK_CORE_DEVICE_EVENTS"}
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-E", "-s", "-m", f"{__package__}.card_stack"),
                cwd=Path(__file__).parents[2],
                env=env | {"GDK_BACKEND": "x11"},
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
            )
            assert process.stdin and process.stdout
            pids.add(process.pid)
            writing = asyncio.create_task(self._write(process.stdin))
            async for line in process.stdout:
                card, button = json.loads(line)
                self._settle(card, button)
            writing.cancel()
            process.stdin.close()
            await process.wait()
            pids.remove(process.pid)
        finally:
            for card in self.answers:
                self._settle(card, None)

    async def _write(self, stream: asyncio.StreamWriter) -> None:
        while (order := await self.orders.get()) is not None:
            stream.write(f"{json.dumps(order)}\n".encode())
        stream.close()

    def _settle(self, card: int, button: int | None) -> None:
        if card in self.answers and not self.answers[card].done():
            self.answers[card].set_result(button)


class Cards:
    def __init__(self, before_closing: Callable[[], None]) -> None:
        """`before_closing` lets the fence see the answering click while the card still lies under it."""
        self._before_closing = before_closing
        self._ids = itertools.count()
        self._pids: set[int] = set()
        self._current: _Run | None = None
        self._running: set[asyncio.Task[None]] = set()

    def owns(self, pid: int) -> bool:
        return pid == os.getpid() or pid in self._pids

    async def ask(self, card: Data, arm_ms: float) -> int:
        if not 0 < len(card["buttons"]) <= _MAX_BUTTONS:
            raise Failure("protocol_error", f"a card has 1 to {_MAX_BUTTONS} buttons")
        if self._current is None or self._current.running.done():
            self._current = _Run(self._pids)
            self._running.add(self._current.running)
            self._current.running.add_done_callback(self._running.discard)
        run, number = self._current, next(self._ids)
        run.answers[number] = asyncio.get_running_loop().create_future()
        text = {key: card[key] for key in ("heading", "identity", "body", "buttons")}
        run.orders.put_nowait({"show": number, "text": text, "armMs": arm_ms})
        try:
            button = await run.answers[number]
            self._before_closing()
        finally:
            del run.answers[number]
            run.orders.put_nowait({"close": number})
            if not run.answers:
                run.orders.put_nowait(None)
                if self._current is run:
                    self._current = None
        if button is None:
            raise Failure("grant_denied", "the card could not be shown: its process, which needs GTK 3, has ended")
        return button

    async def close(self) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=1)
