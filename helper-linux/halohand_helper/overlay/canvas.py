"""Where the halo and the pointer are drawn."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Protocol

from ..parts import Rect

if TYPE_CHECKING:
    from .drawing import Look, Picture


class Figure(Protocol):
    """Pictures that move as one, above all windows. They let clicks through and take no focus."""

    def show(self, what: Hashable, paint: Callable[[], "list[Picture]"], x: int, y: int, covers: list[Rect]) -> None:
        """Paints only when `what` has changed. `covers` are cut out. They and the place are in the screen's units."""

    def hide(self) -> None: ...


class Canvas(Protocol):
    @property
    def lost(self) -> bool: ...

    def figure(self) -> Figure: ...

    def look(self) -> "Look": ...

    def density(self) -> int:
        """A picture's pixels to one unit of the screen."""

    def area(self) -> Rect:
        """Around all monitors."""
