"""Focuses, moves, resizes and closes windows by asking the compositor, and waits until that shows."""

from ..failure import Failure
from ..parts import Action, Data, Rect
from .backend import Surface
from .windows import WaylandWindows

_FOCUS_S = 3.0
# An app that asks before it closes, or a size that the app rounds, never reaches the wanted state.
_PATIENCE_S = 2.0
_AFTER_CHANGE_S = 0.3


class Arrangement:
    def __init__(self, windows: WaylandWindows, action: Action) -> None:
        self._windows = windows
        self._action = action
        self._window = action.window.id

    @property
    def _surface(self) -> Surface:
        return self._windows.require(self._window)

    async def perform(self, what: str, bounds: Data) -> None:
        if what == "focus":
            await self.focus()
        elif what == "close":
            before = self._ids()
            await self._ask("close")
            await self._windows.until(lambda: self._ids() != before, _PATIENCE_S)
        elif what in ("move", "resize"):
            await self._place(what, bounds)
        elif what == "restore":
            await self._restore()
        else:
            await self._ask(what)
            await self._windows.until(lambda: self._surface.state == f"{what}d", _PATIENCE_S)

    async def focus(self) -> None:
        await self._ask("focus")
        if not await self._windows.until(self._has_focus, _FOCUS_S):
            raise Failure("activation_failed", "the compositor did not give the window the focus")

    def _has_focus(self) -> bool:
        """The dialog that blocks a window takes the focus in its place. One with no owner blocks its whole app."""
        focused = self._windows.focused()
        blocks = focused is not None and focused.modal and focused.pid == self._surface.pid and focused.owner is None
        blocks |= focused is not None and focused.modal and focused.owner == self._window
        return self._surface.shown and (self._surface.focused or blocks)

    async def _restore(self) -> None:
        before = self._surface
        if before.state != "normal":
            await self._ask("restore")
            await self._windows.until(lambda: self._surface.state != before.state, _PATIENCE_S)
            await self._windows.until(lambda: self._surface.bounds != before.bounds, _AFTER_CHANGE_S)

    async def _place(self, what: str, given: Data) -> None:
        await self._restore()
        before = self._surface.bounds
        wanted = before._replace(**given)
        if not (0 < wanted.width < 2**15 and 0 < wanted.height < 2**15 and max(map(abs, wanted[:2])) < 2**14):
            raise Failure("invalid_argument", "no window can have these bounds", "none")
        if wanted != before:
            await self._ask(what, wanted)
            if await self._windows.until(lambda: self._surface.bounds != before, _PATIENCE_S):
                await self._windows.until(lambda: self._surface.bounds == wanted, _AFTER_CHANGE_S)

    async def _ask(self, what: str, bounds: Rect | None = None) -> None:
        self._action.sending()
        await self._windows.layout.arrange(self._surface, what, bounds or self._surface.bounds)

    def _ids(self) -> set[int]:
        return {each.id for each in self._windows.surfaces()}
