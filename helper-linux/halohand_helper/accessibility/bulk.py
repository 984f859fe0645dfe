"""All of a GTK 4 app's objects from one call.

GTK 4 answers single calls slowly, and only through the bus daemon. Despite its name, `Cache.GetItems` reads each object
afresh. It holds the objects that a client has touched before, so the rest are still asked for one by one.
"""

import asyncio
from struct import Struct

from . import calls
from .connection import Garbled, Link
from .node import Node
from .toolkits import Toolkit
from .vocabulary import role_of
from .wire import MALFORMED, Undecoded

_GET_ITEMS = calls.method("Cache.GetItems")
_ITEMS_PER_TURN = 400


class Bulk:
    def __init__(self) -> None:
        self.size = 0
        # Parents of two objects with one index, as a stack is of its pages and their widgets.
        self._muddled: set[str] = set()
        self._children: dict[str, dict[int, Node]] = {}

    async def load(self, link: Link) -> None:
        reply = await link.one("/org/a11y/atspi/cache", _GET_ITEMS)
        try:
            if isinstance(reply, Undecoded):
                await self._take(reply)
        except MALFORMED as error:
            raise Garbled() from error

    async def _take(self, reply: Undecoded) -> None:
        data, at = reply.message, reply.body + 8
        word, pair, words = (Struct(reply.order + form).unpack_from for form in ("I", "ii", "III"))

        def after(at: int) -> int:
            """The next word after the string at this offset."""
            return int((at + word(data, at)[0] + 8) & ~3)

        def string(at: int) -> str:
            return data[at + 4 : at + 4 + word(data, at)[0]].decode(errors="replace")

        while at < len(data):
            own = after((at + 7) & ~7)
            app = after((after(own) + 7) & ~7)
            parent = after((after(app) + 7) & ~7)
            at = after(parent)
            index, count = pair(data, at)
            name = (at + 15 + word(data, at + 8)[0]) & ~3
            at = after(name)
            role, description = word(data, at)[0], at + 4
            at = after(description)
            size, low, high = words(data, at)
            at += 4 + size
            state = low | high << 32
            word_for_role = role_of(Toolkit.GTK4, role, state)
            node = Node(string(own), role, state, string(name), count, word_for_role, None, string(description))
            siblings = self._children.setdefault(string(parent), {})
            if siblings.setdefault(index, node) is not node:
                self._muddled.add(string(parent))
            self.size += 1
            if self.size % _ITEMS_PER_TURN == 0:
                await asyncio.sleep(0)

    def children(self, parent: Node) -> list[Node] | None:
        """None unless every one of them is here."""
        known = self._children.get(parent.path, {})
        if parent.path in self._muddled or not all(index in known for index in range(parent.count)):
            return None
        return [known[index] for index in range(parent.count)]
