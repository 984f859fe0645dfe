"""All of a GTK app's objects from one call, which costs the app about as much as twenty single ones.

Despite its name, `Cache.GetItems` reads each object afresh. It need not hold every object, so the rest are still asked
for one by one.
"""

import asyncio
from struct import Struct, unpack_from

from . import calls
from .connection import Garbled, Link
from .native import state_bits
from .node import Node
from .toolkits import Toolkit
from .vocabulary import role_of
from .wire import MALFORMED, Undecoded

_ITEMS_PER_TURN = 400


def pays(toolkit: Toolkit, size: int, read: int) -> bool:
    """Whether fetching that many objects is quicker than asking for those that a read needs."""
    # GTK 4 answers single calls slowly, and only through the bus daemon.
    return size < (1000 + 6 * read if toolkit is Toolkit.GTK4 else 6 * read)


class Bulk:
    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit = toolkit
        self.size = 0
        self._reply = Undecoded(b"", 0, "<")
        # Where in the reply the facts of each object are, by its path.
        self._facts: dict[bytes, int] = {}
        self._paths_under: dict[bytes, dict[int, bytes]] = {}
        # Parents of two objects with one index, as a stack is of its pages and their widgets.
        self._muddled: set[bytes] = set()
        self._children: dict[bytes, list[Node] | None] = {}

    async def load(self, link: Link) -> None:
        reply = await link.one(calls.CACHE, calls.ITEMS)
        try:
            if isinstance(reply, Undecoded):
                await self._take(reply)
        except MALFORMED as error:
            raise Garbled() from error

    async def _take(self, reply: Undecoded) -> None:
        self._reply = reply
        data, at = reply.message, reply.body + 8
        word, three = (Struct(reply.order + form).unpack_from for form in ("I", "iiI"))
        while at < len(data):
            # Three references, each a bus name and a path: its own, its app's and its parent's.
            at = (at + 7) & ~7
            at = (at + word(data, at)[0] + 8) & ~3
            end = at + 4 + word(data, at)[0]
            own, at = data[at + 4 : end], (end + 8) & ~7
            at = (at + word(data, at)[0] + 8) & ~3
            at = (at + word(data, at)[0] + 12) & ~7
            at = (at + word(data, at)[0] + 8) & ~3
            end = at + 4 + word(data, at)[0]
            parent, facts = data[at + 4 : end], (end + 4) & ~3
            index, count, interfaces = three(data, facts)
            # Its name, its role, its description and its states.
            at = (facts + 15 + interfaces) & ~3
            at = ((at + word(data, at)[0] + 8) & ~3) + 4
            at = (at + word(data, at)[0] + 8) & ~3
            at += 4 + word(data, at)[0]
            # A table's children are not counted here.
            if count >= 0:
                self._facts[own] = facts
            if self._paths_under.setdefault(parent, {}).setdefault(index, own) != own:
                self._muddled.add(parent)
            self.size += 1
            if self.size % _ITEMS_PER_TURN == 0:
                await asyncio.sleep(0)

    def nodes(self, paths: list[str]) -> list[Node] | None:
        """None unless every one of them is here."""
        if not all(path.encode() in self._facts for path in paths):
            return None
        try:
            return [self._node(path, self._facts[path.encode()]) for path in paths]
        except MALFORMED as error:
            raise Garbled() from error

    def children(self, parent: Node) -> list[Node] | None:
        """None unless every one of them is here. GTK 3 must be asked, as a stack lists only its page in front."""
        path = parent.path.encode()
        if path not in self._children:
            known = self._paths_under.get(path, {})
            if self._toolkit is not Toolkit.GTK4 or path in self._muddled:
                return None
            if not all(index in known for index in range(parent.count)):
                return None
            self._children[path] = self.nodes([known[index].decode(errors="replace") for index in range(parent.count)])
        return self._children[path]

    def _node(self, path: str, facts: int) -> Node:
        data, _, order = self._reply

        def string(at: int) -> tuple[str, int]:
            """With the offset of the next word."""
            end = at + 4 + unpack_from(order + "I", data, at)[0]
            return data[at + 4 : end].decode(errors="replace"), (end + 4) & ~3

        _, count, interfaces = unpack_from(order + "iiI", data, facts)
        name, at = string((facts + 15 + interfaces) & ~3)
        (role,) = unpack_from(order + "I", data, at)
        description, at = string(at + 4)
        state = state_bits(unpack_from(order + "4xII", data, at))
        return Node(path, role, state, name, count, role_of(self._toolkit, role, state), None, description)
