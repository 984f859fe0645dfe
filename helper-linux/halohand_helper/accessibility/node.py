"""An accessible object as it was a moment ago."""

from dataclasses import dataclass

from . import calls
from .connection import Link
from .geometry import Extents
from .native import State, state_bits
from .toolkits import Toolkit
from .vocabulary import role_of


@dataclass(slots=True)
class Node:
    path: str
    native_role: int
    state: int
    name: str
    count: int
    # In the protocol's vocabulary.
    role: str
    extents: Extents | None = None
    # Given when it came at no cost.
    description: str | None = None


def coordinates(toolkit: Toolkit) -> int:
    """GTK 4 does not know where on the screen its windows are."""
    return calls.WINDOW if toolkit is Toolkit.GTK4 else calls.SCREEN


async def probe(
    link: Link, toolkit: Toolkit, paths: list[str], measured: bool, states: list[int] | None = None
) -> list[Node]:
    """Those of the objects that still exist. `states` saves asking for them again."""
    asked = [calls.ROLE, calls.NAME, calls.CHILD_COUNT]
    if measured:
        asked.append(calls.EXTENTS[coordinates(toolkit)])
    if states is None:
        asked.append(calls.STATE)
    replies = await link.ask_each(paths, *asked)
    nodes = []
    for index, path in enumerate(paths):
        own = replies[index * len(asked) : (index + 1) * len(asked)]
        role, state = own[0], state_bits(own[-1]) if states is None else states[index]
        if role is not None and not state & State.DEFUNCT:
            word = role_of(toolkit, role, state)
            nodes.append(Node(path, role, state, own[1] or "", own[2] or 0, word, own[3] if measured else None))
    return nodes
