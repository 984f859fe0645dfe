"""Focuses, moves, resizes and closes windows by asking the window manager."""

from collections.abc import Callable

from Xlib import X, Xutil

from ..failure import Failure
from ..parts import Action, Data, Rect
from ..rectangles import grown
from .connection import Connection
from .messages import PAGER, tell_app, tell_window_manager
from .receipt import HUNG_S, received
from .windows import X11Windows

_PATIENCE_S = 1.0
# An app that asks before it closes, or a size that the app rounds, never reaches the wanted state.
_AFTER_CHANGE_S = 0.1


class Arrangement:
    def __init__(self, connection: Connection, windows: X11Windows, action: Action) -> None:
        self._connection = connection
        self._windows = windows
        self._hints = windows.hints
        self._action = action
        self._window = action.window.id

    async def perform(self, what: str, bounds: Data) -> None:
        if what == "focus":
            await self.focus()
        elif what == "close":
            await self._close()
        elif what in ("move", "resize"):
            await self._place(bounds)
        elif not self._hints.has_window_manager():
            raise Failure("unsupported_capability", "this desktop has no window manager", "none")
        elif what == "minimize":
            self._ask("WM_CHANGE_STATE", Xutil.IconicState)
            await self._until(lambda: self._state() == "minimized")
        elif what == "maximize":
            await self._unminimize()
            await self._switch(True, "MAXIMIZED_VERT", "MAXIMIZED_HORZ")
        elif self._state() == "minimized":
            await self._unminimize()
        else:
            await self._loosen()

    async def focus(self) -> None:
        if not self._hints.has_window_manager():
            self._action.sending()
            self._connection.window(self._window).configure(stack_mode=X.Above)
            self._connection.window(self._window).set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        else:
            # Some window managers would fetch the window from its workspace instead of going there.
            if self._hints.elsewhere(self._window):
                self._ask("_NET_CURRENT_DESKTOP", self._hints.workspace(self._window) or 0, self._connection.time())
            self._ask("_NET_ACTIVE_WINDOW", PAGER, self._connection.time())
        if not await self._connection.until(lambda: self._hints.shown(self._window) and self._has_focus(), HUNG_S):
            raise Failure("activation_failed", "the window manager did not give the window the focus")

    def _has_focus(self) -> bool:
        """The dialog that blocks a window takes the focus in its place."""
        focused = self._windows.focused_window()
        if focused is None or focused == self._window:
            return focused is not None
        owner, tree = self._hints.owner(focused), self._windows.tree
        for_whole_app = owner not in self._windows.managed() and tree.client(focused) == tree.client(self._window)
        return (owner == self._window or for_whole_app) and self._hints.is_in(focused, "MODAL")

    async def _close(self) -> None:
        # Asked to close a window that lacks this protocol, a window manager kills the app with its unsaved work.
        if not self._windows.tree.has(self._window, "WM_PROTOCOLS", "WM_DELETE_WINDOW"):
            raise Failure("action_not_supported", "the window cannot be asked to close", "none")
        before = set(self._windows.managed())
        self._action.sending()
        tell_app(self._connection, self._window, "WM_DELETE_WINDOW", self._connection.time())
        await self._until(lambda: set(self._windows.managed()) != before)

    async def _place(self, given: Data) -> None:
        await self._unminimize()
        await self._loosen()
        before = self._bounds()
        wanted = before._replace(**given)
        if not (0 < wanted.width < 2**15 and 0 < wanted.height < 2**15 and max(map(abs, wanted[:2])) < 2**14):
            raise Failure("invalid_argument", "no window can have these bounds", "none")
        if wanted == before:
            return
        surface = grown(wanted, self._windows.tree.numbers(self._window, "_GTK_FRAME_EXTENTS"))
        if self._hints.has_window_manager():
            self._ask("_NET_MOVERESIZE_WINDOW", X.StaticGravity | 0xF << 8 | PAGER << 12, *surface)
        else:
            self._action.sending()
            self._connection.window(self._window).configure(**surface._asdict())
        if await self._until(lambda: self._bounds() != before):
            await self._connection.until(lambda: self._bounds() == wanted, _AFTER_CHANGE_S)

    async def _unminimize(self) -> None:
        if self._state() == "minimized":
            self._ask("_NET_ACTIVE_WINDOW", PAGER, self._connection.time())
            await self._until(lambda: self._hints.shown(self._window))

    async def _loosen(self) -> None:
        await self._switch(False, "FULLSCREEN")
        await self._switch(False, "MAXIMIZED_VERT", "MAXIMIZED_HORZ")

    async def _switch(self, on: bool, *states: str) -> None:
        def done() -> bool:
            return all(self._hints.is_in(self._window, state) == on for state in states)

        if done():
            return
        before = self._bounds()
        atoms = [self._connection.atom(f"_NET_WM_STATE_{state}") for state in states]
        self._ask("_NET_WM_STATE", int(on), *(*atoms, 0)[:2], PAGER)
        if await self._until(done):
            await self._connection.until(lambda: self._bounds() != before, _AFTER_CHANGE_S)
            # An app that draws its own frame now adds or drops its shadows.
            await received(self._connection, self._windows, self._window, _PATIENCE_S)

    def _ask(self, name: str, *data: int) -> None:
        self._action.sending()
        tell_window_manager(self._connection, self._window, name, *data)

    async def _until(self, condition: Callable[[], object]) -> bool:
        return await self._connection.until(condition, _PATIENCE_S)

    def _state(self) -> str:
        return self._hints.state(self._window)

    def _bounds(self) -> Rect:
        return self._hints.bounds(self._window)
