"""Checks that a request's window is still the one that passed the server's gates."""

from collections.abc import Callable

from .failure import Failure
from .parts import Data, Window, Windows
from .processes import is_stopped


class Scopes:
    def __init__(self, windows: Windows, own: Callable[[int], bool]) -> None:
        self._windows = windows
        self.own = own

    def window(self, scope: Data) -> Window:
        window = self.reachable(scope["window"])
        if (window.pid, window.start) != (scope["pid"], scope["start"]):
            raise Failure("window_not_found", "the window now belongs to another process")
        return window

    def reachable(self, window_id: int) -> Window:
        window = self._windows.find(window_id)
        if window is None:
            raise Failure("window_not_found", "the window has closed")
        if self.own(window.pid):
            raise Failure("app_blocked", "the window is halohand's own")
        return window


def require_running(pid: int) -> None:
    """What is sent to a stopped app would wait in its queue, and land whenever it is continued."""
    if is_stopped(pid):
        raise Failure("action_timeout", "the app's process is stopped")
