"""The tree of elements while it is being read."""

import asyncio
from collections.abc import Coroutine, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..parts import Data
from .place import Sight
from .vocabulary import CONTROLS

T = TypeVar("T")

UNLIMITED = 1 << 30
LONGEST_NAME = 4000
_WORDLESS = frozenset({"img", "scrollbar", "separator"})
_USABLE = CONTROLS | {"menu", "list", "listbox"}


@dataclass(slots=True)
class Branch:
    element: Data
    children: list["Branch"] = field(default_factory=list)
    # The limit on elements was reached before its children were all read.
    cut: bool = False

    @property
    def role(self) -> str:
        return str(self.element["role"])

    def descendants(self) -> Iterator["Branch"]:
        """In document order."""
        pending = self.children[::-1]
        while pending:
            branch = pending.pop()
            yield branch
            pending += reversed(branch.children)

    def has(self, state: str) -> bool:
        return state in self.element.get("states", ())

    def words(self) -> str:
        """All that is written inside it."""
        spoken = (child for child in self.children if child.role not in _WORDLESS)
        return " ".join(
            filter(None, (each.element.get("value") or each.element.get("name") or each.words() for each in spoken))
        )

    def label(self) -> str:
        """What is written inside it, outside any control or popup."""
        spoken = (child for child in self.children if child.role not in _WORDLESS and child.role not in _USABLE)
        return " ".join(filter(None, (each.element.get("name") or each.label() for each in spoken)))


def beyond_face(branches: list[Branch]) -> list[Branch]:
    """Takes out what only draws the element that they are in."""
    kept = []
    for branch in branches:
        if branch.role not in _USABLE and not (branch.role == "img" and "name" in branch.element):
            branch.children = beyond_face(branch.children)
            if not branch.children:
                continue
        kept.append(branch)
    return kept


def within(branches: list[Branch], reach: Sight) -> list[Branch]:
    """Takes out what was read from further away than asked."""
    if reach is not Sight.SHOWN:
        return branches
    kept = [branch for branch in branches if not branch.has("offscreen")]
    for branch in kept:
        branch.children = within(branch.children, reach)
    return kept


def flatten(roots: list[Branch], most: int) -> tuple[list[Data], bool]:
    """The protocol's list, and whether it is short of something. A popup that is also in the tree comes once."""
    elements: list[Data] = []
    seen: set[str] = set()
    truncated = False
    pending: list[tuple[Branch, int | None]] = [(root, None) for root in reversed(roots)]
    while pending:
        branch, parent = pending.pop()
        element = branch.element
        if element["handle"] in seen:
            continue
        if len(elements) >= most:
            return elements, True
        seen.add(element["handle"])
        truncated |= branch.cut
        if parent is not None:
            element["parent"] = parent
        pending += ((child, len(elements)) for child in reversed(branch.children))
        elements.append(element)
    return elements, truncated


async def side_by_side(jobs: list[Coroutine[Any, Any, T]]) -> list[T]:
    if len(jobs) <= 1:
        return [await job for job in jobs]
    tasks = list(map(asyncio.create_task, jobs))
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        raise
