"""An accessible object as it was a moment ago."""

from dataclasses import dataclass

from .geometry import Extents


@dataclass(slots=True)
class Node:
    path: str
    native_role: int
    state: int
    name: str
    # In the protocol's vocabulary.
    role: str
    extents: Extents | None = None
