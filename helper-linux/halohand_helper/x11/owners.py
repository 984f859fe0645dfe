"""The programs behind X11 windows."""

from ..programs.owners import Programs
from .tree import Tree


class Owners(Programs):
    def __init__(self, tree: Tree) -> None:
        super().__init__()
        self._tree = tree

    def of(self, window: int) -> tuple[int, str]:
        """The pid and start of its process. The pid is negative if that is no process of this machine."""
        pid = self._tree.pid(window)
        start = self.start_of(pid)
        return (pid, start) if pid and start else (-self._tree.client(window), "")
