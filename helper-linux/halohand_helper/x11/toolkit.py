"""The toolkit behind an X11 window."""

from ..toolkit import CHROMIUM, QT, Toolkit, recognise, toolkit_by_files
from .windows import X11Windows

# For an app on another machine, or one that hides its files. Each of these toolkits keeps such an unseen window.
_BY_TITLE = (("Chromium clipboard", CHROMIUM), ("Qt Selection Owner", QT))


def toolkit_of(windows: X11Windows, window: int) -> Toolkit:
    tree = windows.tree
    siblings = (top for top in tree.children(tree.root) if tree.client(top) == tree.client(window))
    return toolkit_by_files(*windows.owners.of(window)) or recognise(map(windows.hints.title, siblings), _BY_TITLE)
