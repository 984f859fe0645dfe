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
        # By the parent's path and the index, where in the reply each object's path and its other facts are.
        self._offsets: dict[bytes, dict[int, tuple[int, int]]] = {}
        # Parents of two objects with one index, as a stack is of its pages and their widgets, and of an object whose
        # children are not counted here, as a table's are not.
        self._muddled: set[bytes] = set()
        self._children: dict[bytes, list[Node]] = {}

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
            own = (at + word(data, at)[0] + 8) & ~3
            at = (own + word(data, own)[0] + 12) & ~7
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
            siblings = self._offsets.setdefault(parent, {})
            if index in siblings or count < 0:
                self._muddled.add(parent)
            siblings[index] = own, facts
            self.size += 1
            if self.size % _ITEMS_PER_TURN == 0:
                await asyncio.sleep(0)

    def children(self, parent: Node) -> list[Node] | None:
        """None unless every one of them is here."""
        path = parent.path.encode()
        if path not in self._children:
            known = self._offsets.get(path, {})
            if path in self._muddled or not all(index in known for index in range(parent.count)):
                return None
            try:
                self._children[path] = [self._node(*known[index]) for index in range(parent.count)]
            except MALFORMED as error:
                raise Garbled() from error
        return self._children[path]

    def _node(self, own: int, facts: int) -> Node:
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
        return Node(string(own)[0], role, state, name, count, role_of(self._toolkit, role, state), None, description)
