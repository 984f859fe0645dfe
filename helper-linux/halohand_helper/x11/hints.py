"""What apps and the window manager say of a window through its properties."""

from Xlib import Xutil

from ..parts import Rect
from ..rectangles import grown
from .tree import Tree
from .window_manager import WindowManager, recognise

_EVERY_WORKSPACE = 0xFFFFFFFF
_SHELL_TYPES = ("SPLASH", "DESKTOP", "DOCK", "NOTIFICATION")
_NAMING = ("_GTK_APPLICATION_ID", "_KDE_NET_WM_DESKTOP_FILE")


class Hints:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def has_window_manager(self) -> bool:
        # A window manager that was killed leaves its properties on the root.
        check = self._tree.number(self._tree.root, "_NET_SUPPORTING_WM_CHECK")
        return bool(check) and self._tree.number(check or 0, "_NET_SUPPORTING_WM_CHECK") == check

    def window_manager(self) -> WindowManager:
        check = self._tree.number(self._tree.root, "_NET_SUPPORTING_WM_CHECK")
        return recognise(self.title(check) if check else "")

    def title(self, window: int) -> str:
        return self._tree.text(window, "_NET_WM_NAME") or self._tree.text(window, "WM_NAME")

    def names(self, window: int) -> list[str]:
        """Its class, its instance and its application ids."""
        classes = self._tree.text(window, "WM_CLASS").split("\0")[1::-1]
        return [name for name in (*classes, *(self._tree.text(window, name) for name in _NAMING)) if name]

    def bounds(self, window: int) -> Rect:
        return grown(self._tree.rect(window), self._tree.numbers(window, "_GTK_FRAME_EXTENTS"), -1)

    def frame(self, window: int) -> Rect:
        return grown(self.bounds(window), self._tree.numbers(window, "_NET_FRAME_EXTENTS"))

    def is_type(self, window: int, *types: str) -> bool:
        return self._tree.has(window, "_NET_WM_WINDOW_TYPE", *(f"_NET_WM_WINDOW_TYPE_{name}" for name in types))

    def is_in(self, window: int, state: str) -> bool:
        return self._tree.has(window, "_NET_WM_STATE", f"_NET_WM_STATE_{state}")

    def owner(self, window: int) -> int | None:
        owner = self._tree.number(window, "WM_TRANSIENT_FOR")
        return owner if owner not in (0, window, self._tree.root) else None

    def owners(self, window: int) -> set[int]:
        """Its owner, that one's, and so on."""
        found: set[int] = set()
        while (window := self.owner(window) or 0) and window not in found:
            found.add(window)
        return found

    def kind(self, window: int) -> str:
        if self.is_type(window, *_SHELL_TYPES):
            return "shell"
        return "dialog" if self.is_type(window, "DIALOG") or self.owner(window) else "normal"

    def state(self, window: int) -> str:
        # Some window managers also call the windows of other workspaces iconic.
        iconic = self._tree.number(window, "WM_STATE") == Xutil.IconicState and not self.elsewhere(window)
        if iconic or self.is_in(window, "HIDDEN"):
            return "minimized"
        if self.is_in(window, "FULLSCREEN"):
            return "fullscreen"
        maximized = self.is_in(window, "MAXIMIZED_VERT") and self.is_in(window, "MAXIMIZED_HORZ")
        return "maximized" if maximized else "normal"

    def workspace(self, window: int) -> int | None:
        workspace = self._tree.number(window, "_NET_WM_DESKTOP")
        return None if workspace == _EVERY_WORKSPACE else workspace

    def elsewhere(self, window: int) -> bool:
        current = self._tree.number(self._tree.root, "_NET_CURRENT_DESKTOP")
        return current is not None and self.workspace(window) not in (None, current)

    def shown(self, window: int) -> bool:
        return self._tree.viewable(window) and self.state(window) != "minimized" and not self.elsewhere(window)
