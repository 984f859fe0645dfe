"""A compositor that has no back end. Wayland itself tells no program where the others' windows are."""

from collections.abc import Callable, Sequence

from ..failure import Failure
from ..parts import Data, Rect
from .backend import Backend, Monitor, Surface
from .wire import Display

_FIX = 'use GNOME, KDE Plasma, Sway, Hyprland or an X11 session, or set "desktop": "private"'


class _Nothing:
    lists_popups = True
    knows_modality = False

    def __init__(self, program: str) -> None:
        self._program = program

    def surfaces(self) -> Sequence[Surface]:
        return ()

    def monitors(self) -> Sequence[Monitor]:
        return ()

    async def catch_up(self) -> None:
        raise Failure("unsupported_capability", f"{self._program} tells of no windows and offers no stop: {_FIX}")

    def listen(self, changed: Callable[[], None]) -> Callable[[], None]:
        return lambda: None

    async def arrange(self, surface: Surface, action: str, bounds: Rect) -> None:
        await self.catch_up()

    async def pointer(self) -> None: ...

    async def missing(self) -> list[Data]:
        return [{"what": f"A compositor that halohand knows, which {self._program} is not", "fix": _FIX}]

    async def permit(self) -> None: ...


def unknown(display: Display, program: str) -> Backend:
    async def close() -> None:
        display.close()

    nothing = _Nothing(program)
    capabilities = {"desktop": f"Wayland ({program}), which is not supported", "input": "refused, as nothing stops it"}
    return Backend(nothing, None, None, None, None, None, None, capabilities, display.lost.wait, close, nothing)
