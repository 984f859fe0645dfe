"""Who is in charge: joins the lock, the fence and the gestures to the agents, the watcher and the halo."""

import asyncio
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from ..client import Client, Request
from ..clock import now_ms
from ..failure import Failure
from ..overlay.marks import Marks
from ..parts import Data, Hand, Windows
from ..processes import ancestors
from .fence import ANYWHERE, Fence
from .keys import Effect, escape_effect, stop_key_effect
from .lock import Lock
from .person import Watcher
from .shake import Shake


@dataclass
class Agent:
    client: Client
    label: str
    rules: Data
    ancestors: list[int]


class Charge:
    def __init__(self, windows: Windows, hand: Hand, watcher: Watcher, marks: Marks) -> None:
        self._windows = windows
        self._hand = hand
        self._watcher = watcher
        self._marks = marks
        self._lock = Lock[Client](now_ms)
        self._agents: dict[Client, Agent] = {}
        self._cards = 0
        self._host: int | None = None
        self._shake: Shake | None = None
        self._lapse: asyncio.TimerHandle | None = None
        self._resting: set[asyncio.Task[None]] = set()
        self.holder: Agent | None = None
        self.fence = Fence(now_ms)
        # There is one hand. An action that was stopped lets go of its keys before the next one begins.
        self.turn = asyncio.Lock()
        watcher.report_to(self)

    @property
    def agents(self) -> list[Agent]:
        return list(self._agents.values())

    def agent(self, client: Client) -> Agent:
        if client not in self._agents:
            raise Failure("protocol_error", "this operation needs `join` first")
        return self._agents[client]

    def join(self, client: Client, label: str, rules: Data) -> Data:
        self._agents[client] = Agent(client, label, rules, ancestors(client.pid))
        epoch, stopped = self._lock.join(client), self._lock.stopped_ago_ms
        self._update()
        return {"epoch": epoch} | ({} if stopped is None else {"stoppedAgoMs": stopped})

    def leave(self, client: Client) -> None:
        if self._agents.pop(client, None):
            self._lock.leave(client)
            self._hand.forget(client)
            self._update()

    def take(self, request: Request) -> Agent:
        """Takes control or keeps it, having first seen all that the person has done until now."""
        agent = self.agent(request.client)
        self._watcher.poll()
        if request.ended:
            raise request.ended
        outcome = self._lock.take(agent.client, request.args["epoch"], agent.rules["idleReleaseMs"])
        if outcome == "cancelled":
            raise Failure("cancelled", "the agent was stopped or released since this call began")
        if self.holder is not agent:
            self._update()
        if outcome == "busy":
            raise Failure("busy", f"{self.holder.label if self.holder else 'another agent'} has control")
        return agent

    def release(self, client: Client) -> int:
        epoch = self._lock.release(self.agent(client).client)
        _cancel(client, "the agent gave up control")
        self._update()
        return epoch

    def interrupt(self, reason: str) -> int:
        clients = self._lock.interrupt(reason)
        for client in clients:
            client.send({"event": "interrupted", "reason": reason, "epoch": self._lock.epochs[client]})
            _cancel(client, "the person paused the agent" if reason == "pause" else "the person stopped the agent")
        self._update()
        return len(clients)

    @contextlib.contextmanager
    def asking(self) -> Iterator[None]:
        self._cards += 1
        try:
            self._update()
            yield
        finally:
            self._cards -= 1
            self._update()

    def catch_up(self) -> None:
        if self.fence.watching:
            self._watcher.catch_up()

    def pressed_key(self, escape: bool) -> None:
        effect = self._escape_effect() if escape else "pass"
        if effect != "stop_and_swallow":
            self.fence.touch(self._windows.focused_pid() or ANYWHERE)
        if effect != "pass":
            self.interrupt("escape")

    def heeds_escape(self) -> bool:
        return self._escape_effect() != "pass"

    def stirred(self) -> None:
        pid = self._windows.focused_pid() or ANYWHERE
        if self._cards:
            # It may be the hand on its way to a button of the card.
            self.fence.suspect(pid, "keyboard", 0)
        else:
            self.fence.touch(pid)

    def pressed_stop_key(self) -> None:
        self.interrupt("stop_key")

    def pressed_button(self, x: int, y: int, held: bool) -> None:
        (self.fence.hold if held else self.fence.touch)(self._windows.pid_at(x, y) or ANYWHERE)
        if self._shake and held:
            self._shake.button(down=True)

    def lifted_buttons(self) -> None:
        self.fence.lift()
        if self._shake:
            self._shake.button(down=False)

    def moved_pointer(self, x: int, y: int) -> None:
        self.fence.touch(ANYWHERE)
        if self._shake and self._shake.move(x, y):
            self.interrupt("shake")

    def moved_focus(self) -> None:
        self._watcher.swallow(
            escape=self._escape_effect() == "stop_and_swallow",
            stop_key=stop_key_effect(agents=len(self._agents)) == "stop_and_swallow",
        )

    def _escape_effect(self) -> Effect:
        return escape_effect(
            controlled=self.holder is not None,
            escape_stops=self.holder is not None and self.holder.rules["escapeStops"],
            focus_in_host=self._host is not None and self._windows.focused_pid() == self._host,
        )

    def _update(self) -> None:
        """Makes the desktop agree with the lock."""
        if self._watcher.lost:
            return
        client = self._lock.holder
        before, self.holder = self.holder, self._agents[client] if client else None
        if before and before.client is not client:
            self._marks.clear()
            task = asyncio.create_task(self._rest())
            self._resting.add(task)
            task.add_done_callback(self._resting.discard)
        if self.holder is not before:
            self._shake = Shake(now_ms, self.holder.rules["shake"]) if self.holder else None
            self._host = self._host_of(self.holder) if self.holder else None
        self._watch(self.holder is not None or self._cards > 0)
        self.moved_focus()
        if self._lapse:
            self._lapse.cancel()
        if self.holder:
            self._lapse = asyncio.get_running_loop().call_later(self._lock.remaining_ms / 1000, self._update)

    def _host_of(self, agent: Agent) -> int | None:
        with_windows = {window["pid"] for window in self._windows.listing()["windows"]}
        return next((pid for pid in agent.ancestors if pid in with_windows), None)

    def _watch(self, wanted: bool) -> None:
        self._watcher.watch(presses=wanted, motion=self.holder is not None)
        if self.fence.watching and not wanted:
            self.fence.unwatch()
        elif wanted and not self.fence.watching:
            self.fence.watch()
            keyboard_ms, pointer_ms = self._watcher.idle_ms()
            focused = self._windows.focused_pid()
            self.fence.suspect(focused or ANYWHERE, "keyboard", keyboard_ms)
            pointer = self._watcher.pointer()
            for pid in (focused, self._windows.pid_at(*pointer) if pointer else None):
                self.fence.suspect(pid or ANYWHERE, "pointer", pointer_ms)

    async def _rest(self) -> None:
        async with self.turn:
            self._hand.rest()


def _cancel(client: Client, why: str) -> None:
    for request in client.actions:
        request.end(Failure("cancelled", why))
