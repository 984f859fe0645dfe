"""The few answers that tell an element from others, to be asked again in one round trip just before an event."""

import asyncio
from typing import Any

from . import calls
from .app import App
from .connection import Link
from .native import State, state_bits
from .node import Node
from .wire import Call


class Answers(Link):
    """A link that keeps the names that it passes on."""

    def __init__(self, app: App, link: Link) -> None:
        self._app = app
        self._link = link
        self._kept: dict[tuple[str, Call], Any] = {}

    def keep(self, path: str, call: Call, reply: Any) -> None:
        self._kept[path, call] = reply

    def keep_focus(self, node: Node) -> None:
        self.keep(node.path, calls.STATE, node.state & State.FOCUSED)

    async def still_stand(self) -> bool:
        link = await self._app.link()
        replies = await asyncio.gather(*(link.ask(path, call) for path, call in self._kept))
        return all(
            (state_bits(reply) & State.FOCUSED if call == calls.STATE else reply) == kept
            for ((_, call), kept), (reply,) in zip(self._kept.items(), replies, strict=True)
        )

    async def ask_each(self, paths: list[str], *asked: Call) -> list[Any]:
        replies = await self._link.ask_each(paths, *asked)
        if calls.NAME in asked:
            for path, name in zip(paths, replies[asked.index(calls.NAME) :: len(asked)], strict=True):
                self.keep(path, calls.NAME, name)
        return replies
