"""The tree of elements while it is being read."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..parts import Data
from .vocabulary import CONTROLS

_WORDLESS = frozenset({"img", "scrollbar", "separator"})


@dataclass(slots=True)
class Branch:
    element: Data
    children: list["Branch"] = field(default_factory=list)
    # The limit on elements was reached before its children were all read.
    cut: bool = False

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
        """What is written inside it."""
        parts = []
        for child in self.children:
            element = child.element
            if element["role"] not in _WORDLESS:
                parts.append(element.get("value") or element.get("name") or child.words())
        return " ".join(filter(None, parts))

    def holds_controls(self) -> bool:
        return any(branch.element["role"] in CONTROLS for branch in self.descendants())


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
