"""Asks the person, through a process that lives only while cards are up: GTK is larger than the rest of the helper."""

import asyncio
import itertools
import json
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from ..failure import Failure
from ..parts import Data, Rect

_MAX_BUTTONS = 4

# As an X11 window, as a Wayland window that the compositor's back end places, or on the layer shell.
Showing = Literal["x11", "wayland", "layer"]


class _Run:
    """One run of that process. It ends when its input does, and so also with the helper."""

    def __init__(self, pids: set[int], showing: Showing, env: Mapping[str, str]) -> None:
        self._env = env
        self._showing = showing
        self.pid = 0
        self.areas: dict[int, Rect] = {}
        self.answers: dict[int, asyncio.Future[int | None]] = {}
        self.orders: asyncio.Queue[Data | None] = asyncio.Queue()
        self.running = asyncio.create_task(self._live(pids))

    async def _live(self, pids: set[int]) -> None:
        # Core events do not say which device they came from.
        env = {name: value for name, value in os.environ.items() if name != "GDK_CORE_DEVICE_EVENTS"}
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-E", "-s", "-m", f"{__package__}.card_stack", self._showing),
                cwd=Path(__file__).parents[2],
                env=env | {"GDK_BACKEND": "x11" if self._showing == "x11" else "wayland", **self._env},
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
            )
            assert process.stdin and process.stdout
            self.pid = process.pid
            pids.add(self.pid)
            writing = asyncio.create_task(self._write(process.stdin))
            async for line in process.stdout:
                told = json.loads(line)
                if "areas" in told:
                    self.areas = {int(card): Rect(*area) for card, area in told["areas"].items()}
                else:
                    self._settle(told["card"], told["button"])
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
    def __init__(
        self, before_closing: Callable[[], None], showing: Showing | None, env: Callable[[], Mapping[str, str]] = dict
    ) -> None:
        """`before_closing` lets the fence see the answering click while the card still lies under it."""
        self._before_closing = before_closing
        self._showing = showing
        self._env = env
        self._ids = itertools.count()
        self._pids: set[int] = set()
        self._current: _Run | None = None
        self._runs: dict[asyncio.Task[None], _Run] = {}

    def owns(self, pid: int) -> bool:
        return pid == os.getpid() or pid in self._pids

    def placed(self) -> list[tuple[int, int, Rect]]:
        """The number, the process and the place of each card on the layer shell, which no compositor lists by name."""
        return [(card, run.pid, area) for run in self._runs.values() for card, area in run.areas.items()]

    async def ask(self, card: Data, arm_ms: float) -> int:
        if self._showing is None:
            raise Failure("grant_denied", "this desktop offers no way to show the card")
        if not 0 < len(card["buttons"]) <= _MAX_BUTTONS:
            raise Failure("protocol_error", f"a card has 1 to {_MAX_BUTTONS} buttons")
        if self._current is None or self._current.running.done():
            self._current = _Run(self._pids, self._showing, self._env())
            self._runs[self._current.running] = self._current
            self._current.running.add_done_callback(self._runs.pop)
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
        if self._runs:
            await asyncio.wait(self._runs, timeout=1)
