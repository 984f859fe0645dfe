"""One controller at a time, and each agent's epoch."""

from collections.abc import Callable
from typing import Generic, Literal, TypeVar

Agent = TypeVar("Agent")


class Lock(Generic[Agent]):
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._holder: Agent | None = None
        self._lapses_at = 0.0
        self._stopped_at: float | None = None
        self.epochs: dict[Agent, int] = {}

    @property
    def holder(self) -> Agent | None:
        return self._holder if self.remaining_ms > 0 else None

    @property
    def remaining_ms(self) -> float:
        return self._lapses_at - self._clock()

    @property
    def stopped_ago_ms(self) -> float | None:
        return None if self._stopped_at is None else self._clock() - self._stopped_at

    def join(self, agent: Agent) -> int:
        return self.epochs.setdefault(agent, 0)

    def leave(self, agent: Agent) -> None:
        self.release(agent)
        del self.epochs[agent]

    def take(self, agent: Agent, epoch: int, idle_release_ms: float) -> Literal["taken", "busy", "cancelled"]:
        if self.epochs.get(agent) != epoch:
            return "cancelled"
        if self.holder not in (None, agent):
            return "busy"
        self._holder = agent
        self._lapses_at = self._clock() + idle_release_ms
        return "taken"

    def release(self, agent: Agent) -> int:
        if self._holder == agent:
            self._holder = None
        self.epochs[agent] += 1
        return self.epochs[agent]

    def interrupt(self, reason: str) -> list[Agent]:
        """Releases the agents that this reason concerns, and returns them."""
        only_holder = reason in ("escape", "shake")
        agents = [agent for agent in self.epochs if not only_holder or agent == self.holder]
        if reason in ("stop_key", "command"):
            self._stopped_at = self._clock()
        for agent in agents:
            self.release(agent)
        return agents
